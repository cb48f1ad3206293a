-- Drop what is left of a finished walk.
if meta.status == "running" then return answer(0) end

redis.call("UNLINK", key("meta"), key("progress"), key("results"), key("done"))
return answer(1)
