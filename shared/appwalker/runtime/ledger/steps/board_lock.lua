-- Take a lock, which lasts no longer than its holder's claim. Answers 1 if taken, 0 if busy, -1 if the claim is lost.
local id, token, name = unpack(ARGV, 2, 4)
if not held(id, token) then return answer(-1) end

local record = redis.call("HGET", key("board"), "lock:" .. name)
if record then
  local holder = cjson.decode(record)
  if holder.token ~= token and held(holder.id, holder.token) then return answer(0) end
end
redis.call("HSET", key("board"), "lock:" .. name, cjson.encode({ id = id, token = token }))
return answer(1)
