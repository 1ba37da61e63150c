// Saving and loading by field, against the same types saved as their bytes.
#include "contenders/components.hpp"
#include "harness/workload.hpp"

#include <tessera/fields.hpp>

namespace bench::field_rows {
namespace {

namespace ts = tessera;

enum class stance : std::uint8_t { idle, guard, charge };

/// It has padding to clear, and a bool that a load by field checks.
struct soldier {
    int key = 0;
    stance mood = stance::idle;
    bool is_veteran = false;
    ts::entity leader;
};

template <bool ByField>
struct saved_army {
    explicit saved_army(std::size_t size) : handles(size) {
        if constexpr (ByField) {
            types.add_fields<position>("position").add_fields<velocity>("velocity");
            types.add_fields<soldier>("soldier");
        } else {
            types.add<position>("position").add<velocity>("velocity").add<soldier>("soldier");
        }
        world.create_with(handles, [](std::size_t i) {
            return std::tuple{position_at(i), velocity::from_key(key_at(i)),
                              soldier{key_at(i), stance::guard, i % 2 == 0, {}}};
        });
        file = ts::save(world, types);
    }

    void load() { is_loaded = static_cast<bool>(ts::load(world, types, file)); }

    void check_contents(result_check& result) const {
        std::size_t right = 0;
        for (std::size_t i = 0; is_loaded && i < handles.size(); ++i) {
            const auto& each = world.get<const soldier>(handles[i]);
            const bool is_right = each.key == key_at(i) && each.is_veteran == (i % 2 == 0) &&
                                  world.get<const position>(handles[i]).x == position_at(i).x;
            right += is_right ? 1U : 0U;
        }
        result.expect_equal(right, handles.size(), "the number of entities that came back");
    }

    ts::schema types;
    ts::world world;
    std::vector<ts::entity> handles;
    std::vector<std::byte> file;
    bool is_loaded = false;
};

template <bool ByField>
struct saving : saved_army<ByField> {
    using saved_army<ByField>::saved_army;

    void run() { this->file = ts::save(this->world, this->types); }
    void check(result_check& result) {
        this->world.clear();
        this->load();
        this->check_contents(result);
    }
};

template <bool ByField>
struct loading : saved_army<ByField> {
    using saved_army<ByField>::saved_army;

    void prepare() { this->world.clear(); }
    void run() { this->load(); }
    void check(result_check& result) { this->check_contents(result); }
};

template <template <bool> class Work>
row against_bytes(const char* name) {
    return {.name = name,
            .max_size = 2'000'000,
            .target = 1.2,
            .ours = contender_of<Work<true>>(),
            .baseline = contender_of<Work<false>>("by bytes")};
}

const add_rows rows{
    against_bytes<saving>("fields/save"),
    against_bytes<loading>("fields/load"),
};

} // namespace
} // namespace bench::field_rows
