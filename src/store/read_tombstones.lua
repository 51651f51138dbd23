-- Returns the tombstone of each id in ARGV[2..].
local refused = refusal(2)
if refused then return refused end

local now, tombstones = seconds_now(), {}
for i = 2, #ARGV do tombstones[i - 1] = tombstone_of(ARGV[i], now) end
return tombstones
