-- Returns how many records the shard should hold, how many it does, and its head. KEYS[3]: records.
local refused = refusal(3)
if refused then return refused end

return {redis.call('HGET', KEYS[1], 'count'), redis.call('HLEN', KEYS[3]) - 1, head()}
