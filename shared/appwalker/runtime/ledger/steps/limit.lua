-- Change how many browsers may work on the walk, up to the number that it was opened with.
if not active() then return answer(0) end

set("cap", math.max(1, math.min(tonumber(ARGV[2]), tonumber(meta.highest_cap))))
settle()
return answer(1)
