-- Creates the empty rows KEYS[rows] of a generation, and its views, which are the keys after it.
-- The shard notes them itself, because a restore can make the catalog forget an alter.
local function start_generation(number, rows)
  local started = redis.call('HGET', KEYS[1], 'started') or ''
  redis.call('HSET', KEYS[1], 'started', started .. number .. ' ' .. #KEYS - rows .. ' ',
             'built', 0, 'backfilled', 0)
  redis.call('ZADD', KEYS[rows], -1, '')
  for i = rows + 1, #KEYS do redis.call('ZADD', KEYS[i], 0, '') end
end

