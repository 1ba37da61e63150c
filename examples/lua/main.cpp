// A Lua script defines a component, spawns entities and runs a system beside two C++ systems.
// needs: lua
#include "script.hpp"

#include <fmt/format.h>

namespace ts = tessera;

namespace rocket {

struct height {
    double metres = 0;
};
struct speed {
    double upwards = 0;
};

void fall(speed& own) { own.upwards -= 10; }
void climb(height& at, const speed& own) { at.metres = std::max(0.0, at.metres + own.upwards); }

} // namespace rocket

int main(int count, char** arguments) {
    ts::world world;
    ts::schedule frame{world};
    script lua{world, frame};
    lua.expose<rocket::height>({"metres"});
    lua.expose<rocket::speed>({"upwards"});

    try {
        frame.add("fall", rocket::fall);
        lua.run_file(count > 1 ? arguments[1] : EXAMPLE_DIR "/rockets.lua");
        frame.add("climb", rocket::climb);

        ts::thread_pool pool{2};
        const ts::query<const rocket::height> heights{world};
        for (int second = 1; second <= 5; ++second) {
            frame.run(pool);
            double highest = 0;
            heights.each([&](const rocket::height& at) { highest = std::max(highest, at.metres); });
            fmt::print("after {} s the highest of {} rockets is at {:.0f} m\n", second,
                       heights.count(), highest);
        }
    } catch (const script_error& error) {
        fmt::print(stderr, "{}\n", error.what());
        return 1;
    }
}
