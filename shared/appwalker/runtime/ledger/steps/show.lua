-- Keep the frontier's snapshot for watchers, unless a later one is there. It goes with the board.
local position, snapshot = tonumber(ARGV[2]), ARGV[3]
if not active() or position < tonumber(meta.shown or 0) then return answer(0) end
set("shown", position)
redis.call("HSET", key("board"), "snapshot", snapshot)
return answer(1)
