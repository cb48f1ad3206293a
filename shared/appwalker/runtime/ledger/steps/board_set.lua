-- Share a value. A finished walk takes none, since nothing would remove it.
if active() then redis.call("HSET", key("board"), "value:" .. ARGV[2], ARGV[3]) end
return answer(1)
