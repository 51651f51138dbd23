-- Enters a result set in the ledger, strikes out the least recently used until both budgets hold,
-- and returns their names. KEYS[1] scores each name by its last use. KEYS[2] holds each one's
-- number of members, and their sum under ''.
local name, members, now, ttl = ARGV[1], tonumber(ARGV[2]), ARGV[3], ARGV[4]
local max_sets, max_members, max_evictions = tonumber(ARGV[5]), tonumber(ARGV[6]), tonumber(ARGV[7])

-- If Redis has evicted one of the two keys, the other is of no use.
if redis.call('EXISTS', KEYS[1], KEYS[2]) == 1 then
  redis.call('UNLINK', KEYS[1], KEYS[2])
end
redis.call('ZADD', KEYS[1], now, name)
local total = redis.call('HINCRBY', KEYS[2], '', members - (redis.call('HGET', KEYS[2], name) or 0))
redis.call('HSET', KEYS[2], name, members)

local evicted = {}
while #evicted < max_evictions and (redis.call('ZCARD', KEYS[1]) > max_sets or total > max_members) do
  local oldest = redis.call('ZPOPMIN', KEYS[1])[1]
  if not oldest then
    break
  end
  total = redis.call('HINCRBY', KEYS[2], '', 0 - (redis.call('HGET', KEYS[2], oldest) or 0))
  redis.call('HDEL', KEYS[2], oldest)
  evicted[#evicted + 1] = oldest
end
redis.call('PEXPIRE', KEYS[1], ttl)
redis.call('PEXPIRE', KEYS[2], ttl)
return evicted
