-- Starts every script that reads or leaves tombstones. They are fields of the shard's state, which
-- always exists and has no TTL, so neither eviction nor a moving slot can hide one:
--   deleted:ID    when it expires, a colon, and the tombstone
--   deletes:N     when the N-th batch of them expires, and their ids
--   remembered, forgotten    the last N that was added, and the last that was cleared away

local function seconds_now()
  return tonumber(redis.call('TIME')[1])
end

-- Empty if there is none.
local function tombstone_of(id, now)
  local field = redis.call('HGET', KEYS[1], 'deleted:' .. id)
  if not field then return '' end
  local expiry, tombstone = string.match(field, '^(%d+):(.*)$')
  return tonumber(expiry) > now and tombstone or ''
end

local function forget_oldest_batch(now)
  local number = (redis.call('HGET', KEYS[1], 'forgotten') or 0) + 1
  local field = string.format('deletes:%.0f', number)
  local batch = redis.call('HGET', KEYS[1], field)
  if not batch then return 0 end
  local expiry, ids = cmsgpack.unpack(batch)
  if expiry > now then return 0 end
  for _, id in ipairs(ids) do
    if tombstone_of(id, now) == '' then redis.call('HDEL', KEYS[1], 'deleted:' .. id) end
  end
  redis.call('HDEL', KEYS[1], field)
  redis.call('HINCRBY', KEYS[1], 'forgotten', 1)
  return #ids
end

-- ARGV[first..last] are ids, each followed by its tombstone. It clears away more expired ones
-- than it adds, so a shard never holds more than on its busiest day.
local function remember(first, last)
  local now, day, ids = seconds_now(), 24 * 60 * 60, {}
  for i = first, last, 2 do
    ids[#ids + 1] = ARGV[i]
    redis.call('HSET', KEYS[1], 'deleted:' .. ARGV[i], string.format('%.0f:', now + day) .. ARGV[i + 1])
  end
  if #ids > 0 then
    local number = redis.call('HINCRBY', KEYS[1], 'remembered', 1)
    redis.call('HSET', KEYS[1], string.format('deletes:%.0f', number), cmsgpack.pack(now + day, ids))
  end
  local cleared = 0
  repeat
    local more = forget_oldest_batch(now)
    cleared = cleared + more
  until more == 0 or cleared > #ids
end
