// What a mirror costs with many render ids, and what it gives back.
#include "fixture.hpp"

#include <algorithm>

namespace mirror_tests {

TEST_CASE("batches are listed by id, in whatever order their ids arrive and return") {
    scene s;
    std::mt19937 random{7};
    for (int round = 0; round < 4; ++round) {
        for (int i = 0; i < 300; ++i) {
            s.spawn(static_cast<std::uint32_t>(random() % 1000 << 20U));
        }
        for (const ts::entity e : s.all) {
            if (random() % 3 == 0 && s.world.alive(e)) { s.world.destroy(e); }
        }
        s.sync();
        CHECK(std::ranges::is_sorted(s.mirror.batches(), {}, &test_mirror::batch::id));
    }
}

TEST_CASE("shrink_to_fit gives back all the memory that syncs took") {
    scene s;
    s.spawn_many(5000, 200);

    test_mirror second{s.world, s.device};
    second.bind<position>({.name = "positions", .stride = 8});
    const std::size_t before = s.memory.bytes_in_use();
    second.sync();
    CHECK(s.memory.bytes_in_use() > before + 100'000);
    second.shrink_to_fit();
    CHECK(s.memory.bytes_in_use() < before + 256); // its query now remembers one archetype
}

} // namespace mirror_tests
