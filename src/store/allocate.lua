-- Reserves ARGV[2] microseconds that no one else has had, none in the past, and returns the first.
local refused = refusal(2)
if refused then return refused end

local time = redis.call('TIME')
local first = math.max(time[1] * 1000000 + time[2], redis.call('HGET', KEYS[1], 'allocated') + 1)
redis.call('HSET', KEYS[1], 'allocated', string.format('%.0f', first + ARGV[2] - 1))
return first
