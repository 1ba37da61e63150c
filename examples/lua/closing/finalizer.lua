-- The finalizer of a global runs while the interpreter closes.
ecs.component("engine", {"fuel"})
local rocket = ecs.spawn {engine = {fuel = 1}}

farewell = setmetatable({}, {__gc = function()
    print(pcall(ecs.component, "wreck", {"age"}))
    print(pcall(ecs.spawn, {engine = {fuel = 2}}))
    print(pcall(ecs.system, "late", {write = {"engine"}}, function() end))
    print(pcall(ecs.remove, rocket, "engine"))
end})
