-- Edits the result set KEYS[3] if its sentinel is ARGV[2], or starts it afresh if that is ''.
-- Returns whether its sentinel is now ARGV[3].
--   ARGV[4]  a position that the log KEYS[4] must hold, or ''
--   ARGV[5]  the TTL, in milliseconds
--   ARGV[6]  how many members to remove; those follow, and then ZADD's arguments
local refused = refusal(2)
if refused then
  return refused
end

local sentinel = redis.call('ZRANGE', KEYS[3], 0, 0)[1]
if sentinel == ARGV[3] then
  return 1
end
if ARGV[2] ~= '' and sentinel ~= ARGV[2] then
  return 0
end
if ARGV[4] ~= '' and ARGV[4] ~= head() and #redis.call('XRANGE', KEYS[4], ARGV[4], ARGV[4]) == 0 then
  return 0
end

-- A full Redis refuses a script only at its first write, so that one must be an addition. It also
-- hides the sentinel, so the set is never served if the script fails half-way.
redis.call('ZADD', KEYS[3], 0, '')
if ARGV[2] == '' then
  redis.call('UNLINK', KEYS[3])
  redis.call('ZADD', KEYS[3], 0, '')
end
redis.call('PEXPIRE', KEYS[3], ARGV[5])

local last_removal = 6 + tonumber(ARGV[6])
if last_removal > 6 then
  redis.call('ZREM', KEYS[3], unpack(ARGV, 7, last_removal))
end
redis.call('ZADD', KEYS[3], 0, ARGV[3], unpack(ARGV, last_removal + 1))
redis.call('ZREM', KEYS[3], '', ARGV[2])
return 1
