-- Appends to the feed KEYS[1], a stream whose ids count up by one. Its newest entry holds its format
-- and its cap. ARGV: the format, the value, the cap or '', and the default cap.
-- Returns the format that the feed has, and appends nothing if that is newer.
local newest = redis.call('XREVRANGE', KEYS[1], '+', '-', 'COUNT', 1)[1]
local number, cap
if newest then
  if tonumber(newest[2][2]) > tonumber(ARGV[1]) then return newest[2][2] end
  number, cap = string.match(newest[1], '^%d+') + 1, newest[2][4]
else
  -- Starting from the time keeps a dropped feed's cursors behind all of a new one's entries.
  local time = redis.call('TIME')
  number, cap = time[1] * 1000000 + time[2], ARGV[4]
end
if ARGV[3] ~= '' then cap = ARGV[3] end
redis.call('XADD', KEYS[1], 'MAXLEN', cap, string.format('%.0f', number),
           'format', ARGV[1], 'cap', cap, 'value', ARGV[2])
return ARGV[1]
