-- Marks the next generation as built if every record has its row there. Returns whether it is.
-- ARGV[2..]: the revision and the next generation.
local refused = refusal(2)
if refused then return refused end

local state = redis.call('HMGET', KEYS[1], 'revision', 'count', 'backfilled')
if state[1] ~= ARGV[2] then return redis.error_reply('MISMATCH the schema has changed') end
if state[2] ~= state[3] then return 0 end
redis.call('HSET', KEYS[1], 'built', ARGV[3])
return 1
