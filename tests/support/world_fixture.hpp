// A world that is checked when its test ends.
#pragma once

#include "support/components.hpp"
#include "support/counting_resource.hpp"
#include "support/refusal.hpp"

#include "support/consistency.hpp"
#include <tessera/world/world.hpp>

#include <vector>

namespace test {

using entities = std::vector<tessera::entity>;

/// The first rule of storage that the world breaks; empty if none.
inline std::string fault_in(const tessera::world& world) {
    return std::string{
        tessera::detail::consistency_check{tessera::detail::state_of(world)}.fault()};
}

/// For `TEST_CASE_METHOD`. The world has to end consistent and unlocked, and leave nothing behind.
struct world_fixture {
    world_fixture() = default;
    world_fixture(const world_fixture&) = delete;
    world_fixture& operator=(const world_fixture&) = delete;
    ~world_fixture() {
        CHECK(fault_in(world) == "");
        CHECK(tessera::detail::state_of(world).is_free());
        world = tessera::world{};
        CHECK(living_values == 0);
    }

    /// Entities whose `health` counts up from zero.
    entities create_numbered(std::size_t count) {
        entities made(count);
        world.create_with(made, [](std::size_t i) { return health{static_cast<int>(i)}; });
        return made;
    }

    counting_resource memory;
    tessera::world world{&memory};
};

/// Enough entities to fill two chunks and start a third.
inline constexpr std::size_t several_chunks = 2 * tessera::detail::most_rows + 100;

} // namespace test

template <>
struct Catch::StringMaker<tessera::entity> {
    static std::string convert(tessera::entity e) {
        return std::to_string(e.index()) + 'v' + std::to_string(e.generation());
    }
};
