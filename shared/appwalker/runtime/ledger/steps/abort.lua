-- Break the walk, because of an item that nothing can stand in for.
local id, token, error = unpack(ARGV, 2, 4)
if not held(id, token) then return answer(0) end

redis.call("SET", key("salvage"), redis.call("HGET", key("bodies"), id))
break_walk(error)
return answer(1)
