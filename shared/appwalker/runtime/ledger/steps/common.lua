-- Put before every step. KEYS[1] is the walk's prefix, `appwalker:walk:ID:`; ARGV[1] is its id.
--
-- appwalker:running     set      ids of the walks that have not finished
--
-- Under the prefix:
-- meta                  hash     job, mode, status, times, browser cap, what was called off and why
-- items                 hash     item id -> its record; a closed item stays, so that it is never registered again
-- bodies                hash     item id -> its message, while the item is open or in a journal
-- open:SERVICE          zset     open items, in the order of registration
-- waiting               zset     browser items that have no ticket yet, by priority and then age
-- out                   set      browser items that are sent or running
-- queued                set      those of them that are sent
-- parked:SERVICE        zset     remembered items that were claimed before their turn
-- sent                  zset     items whose ticket is under way, by the time of sending
-- leases                zset     running items, by the time at which the lease ends
-- asleep                zset     reviews that wait for a verdict, by the time at which they look again
-- journal:SERVICE       list     ids of the items that the service's machine has taken
-- board                 hash     what the walk's workers share
-- login                 string   the walk's login, encrypted
-- salvage               string   the message that broke the walk
-- opening               string   set between the walk's listing in the store and its start here
-- progress              hash     the machines' counters
-- results               hash     item id -> a message for the client
-- done                  list     gets one element when the walk finishes; waiters block on it
--
-- An item goes waiting -> sent -> running -> closed, and may go back to waiting, parked or sent.
-- A step answers {result, tickets}; the caller hands the tickets to dramatiq.

local RUNNING = "appwalker:running"
local SERVICES = { "frontier", "actuator", "diagnostics", "deduper", "emitter" }
local KEEP_UNSTORED_S = 3600
local WAITERS_WAKE_WITHIN_S = 2
-- The browser queue is first come, first served. With few tickets in it for each walk, walks take turns.
local QUEUED_PER_WALK = 2
-- A walk with many browsers frees them faster than two tickets at a time could fill them.
local RUNNING_PER_QUEUED = 8

local walk_id = ARGV[1]
local clock = redis.call("TIME")
local now = clock[1] * 1000 + math.floor(clock[2] / 1000)
local tickets = {}

local function key(name) return KEYS[1] .. name end
local function answer(result) return { result, tickets } end

-- Fields are read as they are needed, since the job may be large.
local meta = setmetatable({}, {
  __index = function(known, field)
    local value = redis.call("HGET", key("meta"), field) or nil
    rawset(known, field, value)
    return value
  end,
})

local function set(field, value)
  meta[field] = value
  redis.call("HSET", key("meta"), field, value)
end

local function active() return meta.status == "running" and not meta.error end
local function next_serial() return redis.call("HINCRBY", key("meta"), "serial", 1) end

local function load(id)
  local record = redis.call("HGET", key("items"), id)
  return record and cjson.decode(record)
end

local function save(item, state)
  item.state = state
  redis.call("HSET", key("items"), item.id, cjson.encode(item))
end

-- The item, if the claim with this token still holds it.
local function held(id, token)
  local item = load(id)
  return item and item.state == "running" and item.token == token and item
end

-- An item that `thinks` waits for a model. It has a queue of its own, and counts against no cap on browsers.
local function needs_browser(item) return item.service == "actuator" and not item.thinks end

local function queue_of(item)
  local queue = item.service == "actuator" and meta.browser_queue or item.service
  return item.thinks and queue .. "-model" or queue
end

local function send(item)
  item.delivery = walk_id .. ":" .. item.id .. ":" .. next_serial()
  save(item, "sent")
  redis.call("ZADD", key("sent"), now, item.id)
  if needs_browser(item) then redis.call("SADD", key("queued"), item.id) end
  tickets[#tickets + 1] = { queue_of(item), item.service, item.id, item.delivery, tostring(item.failures) }
end

local function withdraw(item)
  for _, name in ipairs({ "out", "queued" }) do redis.call("SREM", key(name), item.id) end
  for _, name in ipairs({ "waiting", "sent", "leases" }) do redis.call("ZREM", key(name), item.id) end
end

local function offer(item)
  withdraw(item)
  if not needs_browser(item) then return send(item) end
  save(item, "waiting")
  redis.call("ZADD", key("waiting"), item.priority * 1e9 + item.serial, item.id)
end

local function close(item, keep_body)
  withdraw(item)
  save({ id = item.id }, "closed")
  redis.call("ZREM", key("open:" .. item.service), item.id)
  if not keep_body then redis.call("HDEL", key("bodies"), item.id) end
  local next_in_turn = redis.call("ZPOPMIN", key("parked:" .. item.service))[1]
  if next_in_turn then send(load(next_in_turn)) end
end

-- The kind of work that it is called off with.
local function ends_with(item) return item.ends or item.kind end

local function called_off(item) return meta["off:" .. ends_with(item)] ~= nil end

-- The time limit is the reason for ending only where it cost some exploration.
local function note_loss(item)
  if item.kind == "expand" and not meta.halted then set("halted", "time_limit") end
end

local register

-- The deduper takes sightings in the order of their expansions, and later ones may have gone ahead of this one.
local function drop(item)
  close(item)
  local seq = meta.halted == "time_limit" and string.match(item.id, "^expand:(%d+)$")
  if seq then register("sighted:" .. seq, "sighted", "deduper", 0, '{"kind":"sighted","seq":' .. seq .. "}") end
end

local function call_off(kind)
  if meta["off:" .. kind] then return end
  set("off:" .. kind, now)
  for _, service in ipairs(SERVICES) do
    for _, id in ipairs(redis.call("ZRANGE", key("open:" .. service), 0, -1)) do
      local item = load(id)
      if ends_with(item) == kind then
        note_loss(item)
        if item.state ~= "running" then drop(item) end
      end
    end
  end
end

-- The time limit runs from the moment that a browser first takes up the walk.
local function keep_time()
  if not meta.began then return end
  if now - meta.began >= tonumber(meta.explore_ms) then call_off("expand") end
  if now - meta.began >= tonumber(meta.replay_ms) then call_off("replay") end
  if meta.cleaned_by and now >= tonumber(meta.cleaned_by) then call_off("clean_up") end
end

-- End an attempt that gave no result. It counts against the item where there is an error.
local function take_back(item, error)
  if called_off(item) then return drop(item) end
  if error then item.failures, item.error = item.failures + 1, error end
  offer(item)
end

local function wake(due_by)
  local ids = redis.call("ZRANGEBYSCORE", key("asleep"), 0, due_by)
  for _, id in ipairs(ids) do
    redis.call("ZREM", key("asleep"), id)
    offer(load(id))
  end
  return #ids
end

-- A review that is under way may have missed the news, so the next one does not go to sleep.
local function wake_now()
  if wake("+inf") == 0 then set("woken", 1) end
end

-- A review's priority is how long it sleeps, in milliseconds.
local function put_to_sleep(item)
  if not meta.began then set("began", now) end
  save(item, "asleep")
  redis.call("ZADD", key("asleep"), now + item.priority, item.id)
end

-- Expectations follow exploration, and have a time limit of their own. A walk that was stopped stays so.
local function begin_checks()
  set("checking", 1)
  if meta.halted and meta.halted ~= "time_limit" then return end
  for _, field in ipairs({ "off:expand", "off:replay" }) do
    meta[field] = nil
    redis.call("HDEL", key("meta"), field)
  end
  set("began", now)
  set("replay_ms", meta.checks_ms + meta.replay_ms - meta.explore_ms)
  set("explore_ms", meta.checks_ms)
end

-- The address is `RECIPIENT/ENDS/THINKS`: what it is called off with, and whether it waits for a model.
function register(id, kind, address, priority, body)
  local recipient, ends, thinks = string.match(address, "^(%a+)/?(%a*)/?(%a*)$")
  if recipient == "client" then return redis.call("HSETNX", key("results"), id, body) end
  if meta.mode == "replay" and recipient == "frontier" then return end
  if redis.call("HEXISTS", key("items"), id) == 1 then return end
  local item = { id = id, kind = kind, service = recipient, priority = tonumber(priority) }
  if ends ~= "" then item.ends = ends end
  if thinks ~= "" then item.thinks = true end
  if (kind == "expect" or kind == "read_spec") and not meta.checking then begin_checks() end
  if kind == "clean_up" then set("cleaned_by", now + meta.clean_up_ms) end
  if called_off(item) then return note_loss(item) end
  item.serial, item.attempt, item.failures, item.error = next_serial(), 0, 0, ""
  redis.call("HSET", key("bodies"), id, body)
  redis.call("ZADD", key("open:" .. recipient), item.serial, id)
  if kind == "review" and redis.call("HDEL", key("meta"), "woken") == 0 and item.priority > 0 then
    return put_to_sleep(item)
  end
  offer(item)
end

-- The arguments from `first` on are messages, five arguments each.
local function register_all(first)
  for i = first, #ARGV, 5 do register(unpack(ARGV, i, i + 4)) end
end

local function drop_work()
  local names = { "items", "bodies", "waiting", "out", "queued", "sent", "leases", "asleep", "board", "login" }
  for _, name in ipairs(names) do redis.call("UNLINK", key(name)) end
  for _, service in ipairs(SERVICES) do
    redis.call("UNLINK", key("open:" .. service), key("parked:" .. service), key("journal:" .. service))
  end
end

-- A sweeper then stores what there is of the walk, and finishes it.
local function break_walk(error)
  set("error", error)
  drop_work()
end

-- The ledger keeps nothing of a walk that is `stored`. A replay or a broken walk may have no other record,
-- and a tester asks whether a walk was stopped before it shows the page that the walk was on.
local function finish(status, stored)
  set("status", status)
  drop_work()
  redis.call("SREM", RUNNING, walk_id)
  redis.call("RPUSH", key("done"), 1)
  redis.call("EXPIRE", key("done"), stored and WAITERS_WAKE_WITHIN_S or KEEP_UNSTORED_S)
  local kept_s = (not stored or meta.halted == "stopped") and KEEP_UNSTORED_S or 0
  for _, name in ipairs({ "meta", "progress", "results", "salvage" }) do
    redis.call("EXPIRE", key(name), kept_s)
  end
end

-- After any change: let browser work out up to the cap, and move on if nothing is open.
local function settle()
  local out, queued = redis.call("SCARD", key("out")), redis.call("SCARD", key("queued"))
  local may_queue = QUEUED_PER_WALK + math.floor((out - queued) / RUNNING_PER_QUEUED)
  for _ = 1, math.min(meta.cap - out, may_queue - queued) do
    local id = redis.call("ZPOPMIN", key("waiting"))[1]
    if not id then break end
    redis.call("SADD", key("out"), id)
    send(load(id))
  end
  for _, service in ipairs(SERVICES) do
    if redis.call("EXISTS", key("open:" .. service)) == 1 then return end
  end
  if meta.mode == "replay" then return finish("completed") end
  if load("recall") and not load("lull") then return register("lull", "lull", "deduper", 0, '{"kind":"lull"}') end
  if meta.cleaned_by and not load("cleaned_up") then
    return register("cleaned_up", "cleaned_up", "frontier", 0, '{"kind":"cleaned_up"}')
  end
  local id = meta.checking and "drained:checks" or "drained"
  if load(id) then return break_walk("The services ran out of work before the walk was published.") end
  local drained = { kind = "drained", started_at = meta.started_at, halted = meta.halted }
  register(id, "drained", "frontier", 0, cjson.encode(drained))
end
