-- Makes every write that is still on its way to this shard fail, and returns the head.
local refused = refusal(2)
if refused then return refused end

redis.call('HINCRBY', KEYS[1], 'fence', 1)
return head()
