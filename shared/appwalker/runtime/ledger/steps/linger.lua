-- Keep a walk whose time is up waiting a moment longer for its browsers. Answers 0 where it was halted otherwise.
if not active() or (meta.halted and meta.halted ~= "time_limit") then return answer(0) end

set("lingered", now)
return answer(1)
