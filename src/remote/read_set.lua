-- Runs reads of the sorted set KEYS[3], and returns the shard's head and then their replies.
-- ARGV[2] is how many of the keys must exist. Each read follows: the number of its arguments, its
-- name, and those arguments.
local refused = refusal(tonumber(ARGV[2]))
if refused then
  return refused
end

local replies = { head() }
local at = 3
while at <= #ARGV do
  local last = at + 1 + tonumber(ARGV[at])
  replies[#replies + 1] = redis.call(ARGV[at + 1], KEYS[3], unpack(ARGV, at + 2, last))
  at = last + 1
end
return replies
