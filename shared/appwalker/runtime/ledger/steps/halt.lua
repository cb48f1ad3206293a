-- Call off all browser work. The first reason stands, unless it was only the time limit.
local reason = ARGV[2]
if not active() then return answer(0) end

if not meta.halted or meta.halted == "time_limit" then set("halted", reason) end
call_off("expand")
call_off("replay")
call_off("clean_up")
wake_now()
settle()
return answer(1)
