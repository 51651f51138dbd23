-- Applies one ShardBatch, whole or not at all. Returns 1, or 0 if something that the batch was
-- worked out from has changed. A script cannot roll back, so every check precedes every change.
--
-- KEYS[3]: log. KEYS[4]: records. Then, for each generation, its rows and its views.
-- ARGV is read in order; a list is its length and then its items.
local refused = refusal(#KEYS)
if refused then return refused end

local taken = 1
local function take()
  taken = taken + 1
  return ARGV[taken]
end

-- Returns the indexes of the list's first and last item.
local function take_list()
  local size = tonumber(take())
  taken = taken + size
  return taken - size + 1, taken
end

-- unpack fails near 8,000 values. The step is even, so pairs stay together.
local function call_with_list(command, key)
  local first, last = take_list()
  for from = first, last, 1000 do
    redis.call(command, key, unpack(ARGV, from, math.min(from + 999, last)))
  end
end

local function records_are_as_read(previous)
  local read_at, versions = take(), take()
  local first, last = take_list()
  if read_at == previous then return true end
  -- After a move, an id that is missing now as then may have been archived in between.
  if tier_of(read_at) ~= tier_of(previous) then return false end
  if first > last then return true end
  for i, record in ipairs(redis.call('HMGET', KEYS[4], unpack(ARGV, first, last))) do
    local version = record and string.sub(record, 1, 8) or '\0\0\0\0\0\0\0\0'
    if version ~= string.sub(versions, 8 * i - 7, 8 * i) then return false end
  end
  return true
end

-- ARGV[first..last] are ids, each followed by the tombstone that was read.
local function tombstones_are_as_read(first, last)
  local now = seconds_now()
  for i = first, last, 2 do
    if tombstone_of(ARGV[i], now) ~= ARGV[i + 1] then return false end
  end
  return true
end

-- Cuts out the rows that start as listed, and appends others. Returns how many it found to cut.
local function edit_chunk(key)
  local number, appended = take(), take()
  local chunk = redis.call('ZRANGE', key, number, number, 'BYSCORE')[1]
  if chunk then redis.call('ZREMRANGEBYSCORE', key, number, number) else chunk = '' end
  local first, last = take_list()
  local cut = 0
  for i = first, last do
    local from = string.find(chunk, ARGV[i], 1, true)
    if from then
      local next_row = string.find(chunk, '\255', from + 1, true) or #chunk + 1
      chunk = string.sub(chunk, 1, from - 1) .. string.sub(chunk, next_row)
      cut = cut + 1
    end
  end
  chunk = chunk == '' and appended or chunk .. appended
  if chunk ~= '' then redis.call('ZADD', key, number, chunk) end
  return cut
end

local state = redis.call('HMGET', KEYS[1], 'revision', 'fence')
if state[1] ~= take() or state[2] ~= take() then return 0 end
local previous = head()
if not records_are_as_read(previous) then return 0 end
local is_versioned = take() == '1'
if is_versioned and not tombstones_are_as_read(take_list()) then return 0 end

-- A full Redis judges a script by its first change: it refuses HSET, and lets HDEL through.
call_with_list('HSET', KEYS[4])
call_with_list('HDEL', KEYS[4])
redis.call('HINCRBY', KEYS[1], 'count', take())
redis.call('HINCRBY', KEYS[1], 'placed', take())
local first_tombstone, last_tombstone = take_list()
if is_versioned then remember(first_tombstone, last_tombstone) end

local key = 5
while key <= #KEYS do
  local is_next, added, chunks, views = take() == '1', tonumber(take()), tonumber(take()), tonumber(take())
  for _ = 1, chunks do added = added - edit_chunk(KEYS[key]) end
  if is_next then redis.call('HINCRBY', KEYS[1], 'backfilled', added) end
  for view = key + 1, key + views do
    call_with_list('ZREM', KEYS[view])
    call_with_list('ZADD', KEYS[view])
  end
  key = key + 1 + views
end

local body, nonce, budget, new_tier = take(), take(), take(), take()
if new_tier then redis.call('HSET', KEYS[4], '\255', new_tier) end
if body ~= '' or first_tombstone <= last_tombstone or new_tier then
  append_log(previous, body, nonce, budget, new_tier)
end
return 1
