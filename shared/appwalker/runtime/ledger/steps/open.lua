-- Start a walk, unless its id is taken.
local job, mode, started_at, wait_ms, explore_ms, replay_ms, clean_up_ms, checks_ms, cap, browser_queue, login =
  unpack(ARGV, 2, 12)
if meta.status then return answer(0) end

set("job", job)
set("mode", mode)
set("status", "running")
set("started_at", started_at)
set("begin_by", now + wait_ms)
set("explore_ms", explore_ms)
set("replay_ms", replay_ms)
set("clean_up_ms", clean_up_ms)
set("checks_ms", checks_ms)
set("cap", cap)
set("highest_cap", cap)
set("browser_queue", browser_queue)
if login ~= "" then redis.call("SET", key("login"), login) end
redis.call("SADD", RUNNING, walk_id)
register_all(13)
settle()
return answer(1)
