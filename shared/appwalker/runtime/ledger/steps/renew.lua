-- Extend a lease, and tell its holder whether to go on.
local id, token, lease_ms = unpack(ARGV, 2, 4)
local item = held(id, token)
if not item then return answer("lost") end

redis.call("ZADD", key("leases"), now + lease_ms, id)
return answer(called_off(item) and "cancelled" or "held")
