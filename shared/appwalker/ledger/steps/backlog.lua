-- For each service with open items: how many could start, how many run, and the oldest ticket's age in milliseconds.
local running, sent, since = {}, {}, {}
for _, id in ipairs(redis.call("ZRANGE", key("leases"), 0, -1)) do
  local service = load(id).service
  running[service] = (running[service] or 0) + 1
end
local under_way = redis.call("ZRANGE", key("sent"), 0, -1, "WITHSCORES")
for i = 1, #under_way, 2 do
  local service = load(under_way[i]).service
  sent[service] = (sent[service] or 0) + 1
  since[service] = since[service] or tonumber(under_way[i + 1])
end

local rows = {}
for _, service in ipairs(SERVICES) do
  local open, busy, ready = redis.call("ZCARD", key("open:" .. service)), running[service] or 0, sent[service] or 0
  if open > 0 then
    if service == "actuator" then ready = math.max(0, math.min(open, tonumber(meta.cap)) - busy) end
    rows[#rows + 1] = { service, ready, busy, now - (since[service] or now) }
  end
end
return answer(rows)
