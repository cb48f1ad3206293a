-- Apply the time limit and recover what was lost. Answers 1 for a broken walk that is not yet finished.
local expire_leases, broker_prefix = ARGV[2] == "1", ARGV[3]
local TICKET_WRITTEN_WITHIN_MS = 1000
local CANCELLED_RETURNS_WITHIN_MS = 3000

if meta.status ~= "running" then
  redis.call("SREM", RUNNING, walk_id)
  return answer(0)
end
if meta.error then return answer(1) end
keep_time()
wake(now)

-- A walk that no browser ever took must not end as if it had found nothing.
if not meta.began and now >= tonumber(meta.begin_by) then
  local tester = cjson.decode(meta.job).vm_name
  for _, service in ipairs(SERVICES) do
    if redis.call("EXISTS", key("open:" .. service)) == 1 then
      local who = service == "actuator" and type(tester) == "string" and "tester " .. tester or service
      if service == "actuator" then set("end_reason", "no_browser") end
      break_walk("The walk waited its whole time limit, and no " .. who .. " took it up.")
      return answer(1)
    end
  end
end

if expire_leases then
  for _, id in ipairs(redis.call("ZRANGEBYSCORE", key("leases"), 0, now)) do
    take_back(load(id), "its worker was lost")
  end
end

-- A ticket that the broker still holds is only waiting for a free worker.
for _, id in ipairs(redis.call("ZRANGEBYSCORE", key("sent"), 0, now - TICKET_WRITTEN_WITHIN_MS)) do
  local item = load(id)
  if redis.call("HEXISTS", broker_prefix .. queue_of(item) .. ".msgs", item.delivery) == 0 then send(item) end
end

-- A tester that is stuck or gone does not hold up the report.
local off_since = meta[meta.cleaned_by and "off:clean_up" or "off:replay"]
if off_since and now >= math.max(off_since, meta.lingered or 0) + CANCELLED_RETURNS_WITHIN_MS then
  for _, id in ipairs(redis.call("SMEMBERS", key("out"))) do close(load(id)) end
end

settle()
return answer(meta.error and 1 or 0)
