-- Finish a broken walk, once its record is stored.
if meta.status ~= "running" or not meta.error then return answer(0) end

finish("error")
return answer(1)
