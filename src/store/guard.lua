-- Starts every shard script. KEYS[1] is the shard's state, KEYS[2] its head, and ARGV[1] the
-- caller's generation.

-- Returns an error reply for the script to return, unless its first `required` keys exist and the
-- shard holds the whole of the caller's generation.
local function refusal(required)
  if redis.call('EXISTS', unpack(KEYS, 1, required)) ~= required then
    for i = 1, required do
      if redis.call('EXISTS', KEYS[i]) == 0 then
        return redis.error_reply('MISMATCH the key ' .. KEYS[i] .. ' is missing')
      end
    end
  end
  local held = redis.call('HMGET', KEYS[1], 'generation', 'built')
  if held[1] ~= ARGV[1] and held[2] ~= ARGV[1] then
    return redis.error_reply('MISMATCH the shard of ' .. KEYS[1] .. ' has another schema')
  end
end

local function head()
  return redis.call('GET', KEYS[2])
end

