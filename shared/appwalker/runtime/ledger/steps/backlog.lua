-- For each service with open items: how many could start, how many run, the oldest ticket's age in milliseconds,
-- and how many wait for a model. Those count in none of the other figures, since no more workers would help them.
local running, sent, since, thinking = {}, {}, {}, {}
local function count(counts, item)
  if item.thinks then counts = thinking end
  counts[item.service] = (counts[item.service] or 0) + 1
end

for _, id in ipairs(redis.call("ZRANGE", key("leases"), 0, -1)) do count(running, load(id)) end
local under_way = redis.call("ZRANGE", key("sent"), 0, -1, "WITHSCORES")
for i = 1, #under_way, 2 do
  local item = load(under_way[i])
  count(sent, item)
  if not item.thinks then since[item.service] = since[item.service] or tonumber(under_way[i + 1]) end
end

local rows = {}
for _, service in ipairs(SERVICES) do
  local open, busy, ready = redis.call("ZCARD", key("open:" .. service)), running[service] or 0, sent[service] or 0
  if open > 0 then
    local thinks = thinking[service] or 0
    if service == "actuator" then ready = math.max(0, math.min(open - thinks, tonumber(meta.cap)) - busy) end
    rows[#rows + 1] = { service, ready, busy, now - (since[service] or now), thinks }
  end
end
return answer(rows)
