-- Reads records. KEYS[3]: records. ARGV[2..]: ids.
-- Returns the head, the state's revision, fence and placed bytes, then the record of each id.
-- Large records make it stop early, for the caller to ask for the rest.
local refused = refusal(3)
if refused then return refused end

local group, enough_bytes = 16, 512 * 1024
local reply = redis.call('HMGET', KEYS[1], 'revision', 'fence', 'placed')
table.insert(reply, 1, head())
local size, bytes = #reply, 0
for first = 2, #ARGV, group do
  local records = redis.call('HMGET', KEYS[3], unpack(ARGV, first, math.min(first + group - 1, #ARGV)))
  for i = 1, #records do
    local record = records[i]
    reply[size + i] = record
    if record then bytes = bytes + #record end
  end
  size = size + #records
  if bytes >= enough_bytes then break end
end
return reply
