-- Keeps the answer ARGV[2] under the name ARGV[1] in the hash KEYS[1], whose field '' counts its
-- bytes. The hash goes whole, ARGV[3] milliseconds after its first answer or at ARGV[4] bytes.
local size = #ARGV[2] + 128
local bytes = redis.call('HINCRBY', KEYS[1], '', size)
if bytes > tonumber(ARGV[4]) then
  redis.call('UNLINK', KEYS[1])
  bytes = redis.call('HINCRBY', KEYS[1], '', size)
end
if bytes == size then redis.call('PEXPIRE', KEYS[1], ARGV[3]) end
redis.call('HSET', KEYS[1], ARGV[1], ARGV[2])
return 1
