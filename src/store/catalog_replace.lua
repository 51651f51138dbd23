-- Sets the field ARGV[1] of the catalog to ARGV[3] if it holds ARGV[2]; '' stands for no field.
-- Returns whether it now holds ARGV[3], so that sending it twice is harmless.
local entry = redis.call('HGET', KEYS[1], ARGV[1]) or ''
if entry ~= ARGV[2] then return entry == ARGV[3] and 1 or 0 end

-- Deleting first lets a drop through on a full Redis.
redis.call('HDEL', KEYS[1], ARGV[1])
if ARGV[3] ~= '' then redis.call('HSET', KEYS[1], ARGV[1], ARGV[3]) end
return 1
