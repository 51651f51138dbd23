-- Starts every script that logs. KEYS[3] is the shard's log.

-- Adds an entry after the position `previous`, and keeps the last `budget` bytes and that entry.
local function append_log(previous, body, nonce, budget)
  local entry_overhead = 64
  local offset = tonumber(string.match(previous, '^%d+')) + #body + entry_overhead
  local position = string.format('%.0f', offset) .. '-' .. nonce
  local oldest = string.format('%.0f', math.max(0, offset - tonumber(budget)))
  redis.call('XADD', KEYS[3], 'MINID', oldest, position,
             'previous', previous, 'changes', body, 'generation', ARGV[1])
  redis.call('SET', KEYS[2], position)
end

