-- Makes a shard consistent with whatever records it has, for a new collection or a repair.
-- KEYS[3]: log. KEYS[4]: records. KEYS[5..]: the keys of the current generation, then of the next.
-- ARGV[2..]: the revision, the format, a nonce, the log's budget, and where the keys of the
-- generation to start empty begin.
if tonumber(redis.call('HGET', KEYS[1], 'initialized') or 0) >= tonumber(ARGV[2]) then return 0 end

local is_intact = refusal(4) == nil
local records = redis.call('HLEN', KEYS[4]) - redis.call('HEXISTS', KEYS[4], '\255')
is_intact = is_intact and tonumber(redis.call('HGET', KEYS[1], 'count')) == records

local tier = redis.call('HGET', KEYS[4], '\255') or tier_of(head() or '')
redis.call('HSET', KEYS[4], '\255', tier)
redis.call('HSET', KEYS[1], 'format', ARGV[3], 'revision', ARGV[2], 'generation', ARGV[1],
           'initialized', ARGV[2], 'count', records)
for _, counter in ipairs({'fence', 'placed', 'allocated'}) do
  redis.call('HINCRBY', KEYS[1], counter, 0)
end

-- What was derived from a damaged shard must not answer, in Redis or in a follower.
if not is_intact then redis.call('UNLINK', KEYS[2], KEYS[3], unpack(KEYS, 5)) end

local rows = tonumber(ARGV[6])
redis.call('UNLINK', unpack(KEYS, rows))
start_generation(ARGV[2], rows)
append_log(head() or '0-0', '', ARGV[4], ARGV[5], tier)
return 1
