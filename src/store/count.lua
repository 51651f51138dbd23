-- Returns how many records the shard should hold, and how many it does. KEYS[3]: records.
local refused = refusal(3)
if refused then return refused end

return {redis.call('HGET', KEYS[1], 'count'), redis.call('HLEN', KEYS[3]) - 1}
