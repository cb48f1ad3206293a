-- Take an item. A ticket that is late or comes twice gets nothing; the same token gets the same answer.
local id, token, lease_ms = unpack(ARGV, 2, 4)
-- Work of a priority below zero comes before the time limit starts, and each piece of it may take this long.
local PRELUDE_MS = 300000
local remembered = {}
for i = 5, #ARGV do remembered[ARGV[i]] = true end
if not active() then return answer(false) end
keep_time()

-- A machine takes one message at a time, in the order of registration.
local function before_its_turn(item)
  if not remembered[item.kind] then return false end
  for rank = 0, redis.call("ZRANK", key("open:" .. item.service), id) - 1 do
    local earlier = redis.call("ZRANGE", key("open:" .. item.service), rank, rank)[1]
    if remembered[load(earlier).kind] then return true end
  end
  return false
end

local item = load(id)
if item and item.state == "sent" then
  if before_its_turn(item) then
    withdraw(item)
    save(item, "parked")
    redis.call("ZADD", key("parked:" .. item.service), item.serial, id)
  elseif needs_browser(item) and redis.call("SCARD", key("out")) > tonumber(meta.cap) then
    offer(item) -- the cap was lowered after the ticket went out
  else
    item.token, item.attempt = token, item.attempt + 1
    item.waited = now - redis.call("ZSCORE", key("sent"), id)
    save(item, "running")
    if needs_browser(item) and not meta.began then
      if item.priority < 0 then set("begin_by", now + meta.explore_ms + PRELUDE_MS) else set("began", now) end
    end
    redis.call("ZREM", key("sent"), id)
    redis.call("SREM", key("queued"), id)
    redis.call("ZADD", key("leases"), now + lease_ms, id)
  end
end
settle()

if not held(id, token) then return answer(false) end
return answer({
  meta.job,
  redis.call("HGET", key("bodies"), id),
  item.attempt,
  item.failures,
  item.error,
  redis.call("LLEN", key("journal:" .. item.service)),
  redis.call("LINDEX", key("journal:" .. item.service), -1) or "",
  item.waited or 0,
  item.thinks and 1 or 0,
})
