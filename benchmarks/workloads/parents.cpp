// Reading and changing an entity's parent, against reading, adding and removing a component.
#include "contenders/add_remove.hpp"
#include "contenders/get.hpp"

#include <tessera/scene.hpp>

namespace bench::parents_rows {
namespace {

/// Each entity of the population is a child. A parent has four, and is no child itself.
struct families : tessera_population<plain_shape> {
    std::vector<ts::entity> parents;
    ts::hierarchy tree{world};

    explicit families(std::size_t size) : tessera_population{size}, parents(size / 4 + 2) {
        for (ts::entity& each : parents) { each = world.create(position{}); }
        assign(0);
    }

    [[nodiscard]] ts::entity parent_at(std::size_t child, std::size_t shift) const {
        return parents[child / 4 + shift];
    }
    void assign(std::size_t shift) {
        for (std::size_t i = 0; i < handles.size(); ++i) {
            ts::set_parent(world, handles[i], parent_at(i, shift));
        }
    }
};

struct read_parents : families {
    using families::families;

    std::vector<ts::entity> order = shuffled(handles);
    std::size_t sum = 0;

    void run() {
        std::size_t found = 0;
        for (const ts::entity each : order) { found += tree.parent(each).index(); }
        sum += found;
    }
    void check(result_check& result) {
        std::size_t one_run = 0;
        for (std::size_t i = 0; i < handles.size(); ++i) { one_run += parent_at(i, 0).index(); }
        result.expect_equal(sum, one_run * result.runs(), "the sum of the parents");
    }
};

/// Each run gives every child to the next parent, or back.
struct change_parents : families {
    using families::families;

    std::size_t shift = 0;

    void run() { assign(shift ^= 1U); }
    void check(result_check& result) {
        const auto has_moved = [&](std::size_t i) {
            return tree.parent(handles[i]) == parent_at(i, result.runs() % 2);
        };
        result.expect_equal(count_indexes(handles.size(), has_moved), handles.size(),
                            "the number of children with the right parent");
    }
};

const add_rows rows{
    {.name = "scene/parent",
     .max_size = 2'000'000,
     .target = 1.5,
     .ours = contender_of<read_parents>(),
     .baseline = contender_of<tessera_get<plain_shape>>("our get")},
    {.name = "scene/set_parent",
     .max_size = 2'000'000,
     .target = 1,
     .ours = contender_of<change_parents>(),
     .baseline = contender_of<round_trip<tessera_add_remove<plain_shape>>>("our add and remove")},
};

} // namespace
} // namespace bench::parents_rows
