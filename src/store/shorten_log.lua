-- Keeps the last ARGV[3] bytes of the log KEYS[3], after an empty entry with the nonce ARGV[2].
local refused = refusal(3)
if refused then return refused end

append_log(head(), '', ARGV[2], ARGV[3])
return 1
