-- For each service with open items: how many wait, how many run, and the longest wait in milliseconds.
local running = {}
for _, id in ipairs(redis.call("ZRANGE", key("leases"), 0, -1)) do
  local service = load(id).service
  running[service] = (running[service] or 0) + 1
end

local rows = {}
for _, service in ipairs(SERVICES) do
  local open, busy, since = redis.call("ZCARD", key("open:" .. service)), running[service] or 0, now
  for _, id in ipairs(redis.call("ZRANGE", key("open:" .. service), 0, busy)) do
    local item = load(id)
    if item.state ~= "running" then since = math.min(since, item.since) end
  end
  if open > 0 then rows[#rows + 1] = { service, open - busy, busy, now - since } end
end
return answer(rows)
