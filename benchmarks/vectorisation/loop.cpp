// A loop that the compiler must vectorise. With CONTROL its body is a call that cannot be, so
// whatever the compiler still reports belongs to the library's other loops.
#include <tessera/core.hpp>

#include <cstddef>
#include <span>

struct position {
    float x, y, z;
};

struct velocity {
    float x, y, z;
};

#ifdef CONTROL
void advance(position& place, const velocity& speed);
#else
static void advance(position& place, const velocity& speed) {
    place.x += speed.x * 0.5F;
    place.y += speed.y * 0.5F;
    place.z += speed.z * 0.5F;
}
#endif

void move_all(tessera::query<position, const velocity>& moving) {
#ifdef LOOP_each_batch
    moving.each_batch([](std::span<position> places, std::span<const velocity> speeds) {
        for (std::size_t i = 0; i < places.size(); ++i) { advance(places[i], speeds[i]); }
    });
#else
    moving.each([](position& place, const velocity& speed) { advance(place, speed); });
#endif
}
