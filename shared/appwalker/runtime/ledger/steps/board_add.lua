-- Add to a shared counter, and answer its new value.
if not active() then return answer(0) end
return answer(redis.call("HINCRBY", key("board"), "count:" .. ARGV[2], ARGV[3]))
