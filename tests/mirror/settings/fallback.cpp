// Built once for each set of compiled-out modes. It does without Catch2, to compile quickly.
#include "support/mirrored.hpp"

#include <tessera/adapters/opengl.hpp>
#include <tessera/mirror.hpp>

#include <cstdio>

namespace {

namespace ts = tessera;
using enum ts::update_mode;

constexpr ts::update_mode wanted[] = {reactive, static_data, each_update};
constexpr ts::update_mode expected[] = {EXPECTED_MODES};

int failures = 0;

void check(bool holds, const char* what) {
    if (holds) { return; }
    std::fprintf(stderr, "failed: %s\n", what);
    ++failures;
}

void check_fallback(ts::update_mode asked, ts::update_mode mode) {
    check(ts::effective_mode(asked) == mode, "effective_mode gives the fallback");
    check(ts::detail::is_compiled_in(asked) == (asked == mode), "only a missing mode falls back");

    ts::world world;
    ts::host_device device;
    ts::mirror<ts::host_device, const int> mirror{world, device};
    check(mirror.bind<int>({"numbers", 4, asked}) == mode, "bind returns the fallback");
    const ts::shader_property property = mirror.properties()[0];
    check(property.mode == mode, "the property has the fallback");
    const bool shader_is_indirect =
        ts::glsl_prelude(mirror.properties()).find("pointers") != std::string::npos;
    check(shader_is_indirect == (mode != each_update), "the shader is told the layout");

    // With the first row hidden, the two layouts differ.
    world.enable(world.create(ts::render_id{}, 1), false);
    const ts::entity shown = world.create(ts::render_id{}, 2);
    const auto read = [&] { return test::shader_reads<int>(mirror.batches()[0], property, 0); };
    mirror.sync();
    check(read() == 2, "the buffer has the fallback's layout");
    check((mirror.batches()[0].pointers() != nullptr) == shader_is_indirect,
          "pointers exist if needed");
    check(mirror.sync().bytes == (mode == each_update ? 4U : 0U),
          "a still frame follows the fallback");

    world.get<int>(shown) = 3;
    mirror.sync();
    check(read() == (mode == static_data ? 2 : 3), "a write follows the fallback");
    const auto& record = ts::detail::state_of(world).components[world.id_of<int>()];
    check((record.watchers[ts::detail::stamp_written] != 0) == (mode != each_update),
          "each-update stamps no writes");
}

} // namespace

int main() {
    for (std::size_t i = 0; i < 3; ++i) { check_fallback(wanted[i], expected[i]); }
    return failures;
}
