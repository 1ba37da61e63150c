// What each archetype costs, in a world where every one holds only four entities.
#include "contenders/iterate.hpp"
#include "contenders/tags.hpp"

namespace bench::many_archetypes_rows {
namespace {

constexpr std::size_t entities_each = 4;

struct fragmented : plain_shape {
    static void decorate(ts::world& world, const std::vector<ts::entity>& handles) {
        for (std::size_t i = 0; i < handles.size(); ++i) {
            add_tags<16>(world, handles[i], i / entities_each);
        }
    }
};

using fragmented_world = tessera_iterate<with_each, fragmented>;

struct fragmented_pass : fragmented_world {
    explicit fragmented_pass(std::size_t archetypes)
        : fragmented_world(archetypes * entities_each) {}
};

/// Fills a world tag by tag, runs a first pass, and destroys the world.
struct whole_life {
    std::size_t archetypes;
    std::size_t found = 0;

    explicit whole_life(std::size_t count) : archetypes{count} {}

    void run() {
        fragmented_pass made{archetypes};
        made.moving.each_batch([&](std::span<position>, std::span<const velocity>) { ++found; });
    }
    void check(result_check& result) const {
        result.expect_equal(found, archetypes * result.runs(), "the number of archetypes");
    }
};

template <class Work>
row per_archetype(const std::string& name) {
    return {.name = "many_archetypes/" + name,
            .size = 4'000,
            .max_size = 40'000,
            .per = "archetype",
            .ours = contender_of<Work>()};
}

const add_rows rows{per_archetype<whole_life>("build_and_destroy"),
                    per_archetype<fragmented_pass>("iterate")};

} // namespace
} // namespace bench::many_archetypes_rows
