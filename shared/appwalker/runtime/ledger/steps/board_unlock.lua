-- Release a lock, if this claim holds it.
local token, name = ARGV[3], ARGV[4]
local record = redis.call("HGET", key("board"), "lock:" .. name)
if record and cjson.decode(record).token == token then redis.call("HDEL", key("board"), "lock:" .. name) end
return answer(1)
