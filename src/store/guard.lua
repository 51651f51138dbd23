-- Starts every shard script. KEYS[1] is the shard's state, KEYS[2] its head, and ARGV[1] the
-- caller's generation.

-- Returns an error reply for the script to return, unless its first `required` keys exist and the
-- shard still keeps the caller's generation.
local function refusal(required)
  if redis.call('EXISTS', unpack(KEYS, 1, required)) ~= required then
    for i = 1, required do
      if redis.call('EXISTS', KEYS[i]) == 0 then
        return redis.error_reply('MISMATCH the key ' .. KEYS[i] .. ' is missing')
      end
    end
  end
  if tonumber(redis.call('HGET', KEYS[1], 'generation')) > tonumber(ARGV[1]) then
    return redis.error_reply('MISMATCH the schema has changed')
  end
end

local function head()
  return redis.call('GET', KEYS[2])
end

