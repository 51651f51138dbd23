-- Starts every script that logs. KEYS[3] is the shard's log.

-- What follows the stream id in a position: the shard's tier, or nothing.
local function tier_of(position)
  return string.match(position, ' .*') or ''
end

-- Adds an entry after the position `previous`, and keeps the last `budget` bytes and that entry.
-- The shard keeps its tier unless another is given.
local function append_log(previous, body, nonce, budget, tier)
  local entry_overhead = 64
  local offset = tonumber(string.match(previous, '^%d+')) + #body + entry_overhead
  local position = string.format('%.0f', offset) .. '-' .. nonce
  local oldest = string.format('%.0f', math.max(0, offset - tonumber(budget)))
  redis.call('XADD', KEYS[3], 'MINID', oldest, position,
             'previous', previous, 'changes', body, 'generation', ARGV[1])
  redis.call('SET', KEYS[2], position .. (tier or tier_of(previous)))
end

