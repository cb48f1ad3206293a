-- A verdict has come: the walk's review need not sleep any longer.
if not active() then return answer(0) end

wake_now()
return answer(1)
