-- Reads the feed KEYS[1]. ARGV: 'offset', 'after' or 'before'; the offset or the pivot; the limit.
-- Returns the feed's size and, unless that is 0, its format, its newest number and the entries.
local newest = redis.call('XREVRANGE', KEYS[1], '+', '-', 'COUNT', 1)[1]
if not newest then return {0} end

local number = string.match(newest[1], '^%d+')
local entries
if ARGV[3] == '0' then
  entries = {}
elseif ARGV[1] == 'before' then
  entries = redis.call('XRANGE', KEYS[1], '(' .. ARGV[2] .. '-0', '+', 'COUNT', ARGV[3])
else
  local from = ARGV[1] == 'after' and ARGV[2] - 1 or number - ARGV[2]
  entries = redis.call('XREVRANGE', KEYS[1], string.format('%.0f', math.max(0, from)), '-',
                       'COUNT', ARGV[3])
end
return {redis.call('XLEN', KEYS[1]), newest[2][2], number, entries}
