-- One step of a Scan. KEYS[3]: rows. ARGV[2..]: the first and last chunk to read ('' on the first
-- step), how many chunks, then the prefilter's groups, each a length and its byte strings.
-- Returns the head, the shard's last chunk, the last chunk read, then rows laid end to end.
local refused = refusal(3)
if refused then return refused end

local find, sub = string.find, string.sub

local groups, taken = {}, 4
while taken < #ARGV do
  local size = tonumber(ARGV[taken + 1])
  groups[#groups + 1] = {unpack(ARGV, taken + 2, taken + 1 + size)}
  taken = taken + 1 + size
end

local function passes_later_groups(row)
  for g = 2, #groups do
    local found = false
    for _, needle in ipairs(groups[g]) do
      found = found or find(row, needle, 1, true)
    end
    if not found then return false end
  end
  return true
end

local function add_passing_rows(reply, chunk)
  local added = {}
  for _, needle in ipairs(groups[1]) do
    local next_row = 1
    local hit = find(chunk, needle, 1, true)
    while hit do
      local start
      repeat
        start, next_row = next_row, find(chunk, '\255', next_row + 1, true) or #chunk + 1
      until next_row > hit
      local row = sub(chunk, start, next_row - 1)
      if not added[start] and passes_later_groups(row) then reply[#reply + 1] = row end
      added[start] = true
      hit = next_row <= #chunk and find(chunk, needle, next_row, true)
    end
  end
end

local last = ARGV[3]
if last == '' then last = redis.call('ZRANGE', KEYS[3], -1, -1, 'WITHSCORES')[2] end
local chunks = redis.call('ZRANGE', KEYS[3], ARGV[2], last, 'BYSCORE', 'LIMIT', 0, ARGV[4], 'WITHSCORES')
local reply = {head(), last, chunks[#chunks] or last}
for i = 1, #chunks, 2 do
  if #groups == 0 then reply[#reply + 1] = chunks[i] else add_passing_rows(reply, chunks[i]) end
end
return reply
