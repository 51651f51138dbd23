-- Brings a shard up to a revision of its definition, unless it is there already.
-- KEYS[3]: log. KEYS[4..]: the keys of the next generation, if there is one.
-- ARGV[2..]: the revision, the next generation, a nonce and the log's budget.
local revision = redis.call('HGET', KEYS[1], 'revision')
if revision and tonumber(revision) >= tonumber(ARGV[2]) then return 0 end
local refused = refusal(3)
if refused then return refused end

redis.call('HSET', KEYS[1], 'revision', ARGV[2], 'generation', ARGV[1])
if tonumber(ARGV[3]) > tonumber(revision) then start_generation(ARGV[3], 4) end
append_log(head(), '', ARGV[4], ARGV[5])
return 1
