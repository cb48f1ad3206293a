-- Answer 1 to the first call with a name. What a lost attempt won passes to the item's next attempt.
local id, token, name, call = unpack(ARGV, 2, 5)
if not held(id, token) then return answer(0) end

local record = redis.call("HGET", key("board"), "first:" .. name)
if record then
  local winner = cjson.decode(record)
  if winner.id ~= id or (winner.token == token and winner.call ~= call) then return answer(0) end
end
redis.call("HSET", key("board"), "first:" .. name, cjson.encode({ id = id, token = token, call = call }))
return answer(1)
