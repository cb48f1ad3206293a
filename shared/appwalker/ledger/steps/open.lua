-- Start a walk, unless its id is taken.
local job, mode, started_at, explore_ms, replay_ms, cap, browser_queue, login = unpack(ARGV, 2, 9)
if meta.status then return answer(0) end

set("job", job)
set("mode", mode)
set("status", "running")
set("started_at", started_at)
set("explore_until", now + explore_ms)
set("replay_until", now + replay_ms)
set("cap", cap)
set("highest_cap", cap)
set("browser_queue", browser_queue)
if login ~= "" then redis.call("SET", key("login"), login) end
redis.call("SADD", RUNNING, walk_id)
register_all(10)
settle()
return answer(1)
