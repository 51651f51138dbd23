-- Makes the lock KEYS[1] belong to the token ARGV[1] for ARGV[2] milliseconds, or frees it if that
-- is 0. Returns 0, and changes nothing, if it belongs to another.
local owner = redis.call('GET', KEYS[1])
if owner and owner ~= ARGV[1] then
  return 0
end
if ARGV[2] == '0' then
  redis.call('UNLINK', KEYS[1])
else
  redis.call('SET', KEYS[1], ARGV[1], 'PX', ARGV[2])
end
return 1
