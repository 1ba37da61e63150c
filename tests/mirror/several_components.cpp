#include "mirror/fixture.hpp"

namespace mirror_tests {

TEST_CASE("a property that is computed from several components follows a write to any of them") {
    ts::world world;
    flaky_device device;
    ts::mirror<flaky_device, const position, const test::burning> mirror{world, device};
    int blend = 1;
    const auto mix = [&](const test::burning& fire, const position& at) {
        return at.x + fire.value * blend;
    };
    mirror.bind<test::burning, position>({.name = "kept", .stride = 4}, mix);
    mirror.bind<test::burning, position>({"fresh", 4, update_mode::each_update}, mix);
    std::vector<ts::entity> all(200);
    world.create_with(all, [](std::size_t i) {
        return std::tuple{render_id{}, position{static_cast<int>(i), 0}, test::burning{1000}};
    });
    world.create(render_id{}, position{});
    const auto read = [&](std::size_t property, std::uint32_t instance) {
        return test::shader_reads<int>(mirror.batches()[0], mirror.properties()[property],
                                       instance);
    };
    mirror.sync();
    CHECK(read(0, 199) == 1199);

    world.get<position>(all[3]).x = 7;
    CHECK(mirror.sync().reactive_bytes == 64 * sizeof(int));
    world.get<test::burning>(all[199]).value = 2000;
    CHECK(mirror.sync().reactive_bytes == 8 * sizeof(int));
    CHECK(read(0, 3) == 1007);
    CHECK(read(0, 199) == 2199);

    blend = 2;
    CHECK(mirror.sync().reactive_bytes == 0);
    CHECK(read(1, 199) == 4199);
}

} // namespace mirror_tests
