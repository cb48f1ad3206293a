-- Give an item back undone. With an error, the attempt counts against it.
local id, token, error = unpack(ARGV, 2, 4)
local item = held(id, token)
if not item then return answer(0) end

take_back(item, error ~= "" and error)
settle()
return answer(1)
