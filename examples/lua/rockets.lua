-- Engines exist only here. Heights and speeds are C++ types, found by name.
ecs.component("engine", {"thrust", "fuel"})

for size = 1, 3 do
    ecs.spawn {
        ["rocket::height"] = {},
        ["rocket::speed"] = {},
        engine = {thrust = 20 + 5 * size, fuel = size},
    }
end

ecs.system("burn", {write = {"engine", "rocket::speed"}, read = {"rocket::height"}},
    function(entity, engine, speed, height)
        speed.upwards = speed.upwards + engine.thrust
        engine.fuel = engine.fuel - 1
        if engine.fuel == 0 then
            print(("an engine burns out at %.0f m"):format(height.metres))
            ecs.remove(entity, "engine")
        end
    end)

-- A mistake in a script is an ordinary Lua error.
print(pcall(ecs.component, "engine", {"power"}))
