-- Record an item's result, register what follows from it, and close it.
local id, token, journal_length, counters, final_status = unpack(ARGV, 2, 6)
local item = held(id, token)
if not item then return answer(0) end

local journal = key("journal:" .. item.service)
local remembered = journal_length ~= ""
if remembered and redis.call("LLEN", journal) ~= tonumber(journal_length) then
  take_back(item)
  settle()
  return answer(0)
end

if remembered then redis.call("RPUSH", journal, id) end
for name, count in pairs(cjson.decode(counters)) do redis.call("HSET", key("progress"), name, count) end
if final_status ~= "" then
  finish(final_status, true)
  return answer(1)
end
close(item, remembered)
keep_time()
register_all(7)
settle()
return answer(1)
