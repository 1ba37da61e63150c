// The single-entity operations again, in a world with a hundred more component types.
#include "contenders/add_remove.hpp"
#include "contenders/destroy.hpp"
#include "contenders/get.hpp"

#include <utility>

namespace bench {
namespace {

constexpr std::size_t type_count = 100;

template <std::size_t Index>
struct extra {
    int value;
};

template <std::size_t Index>
void add_extra(ts::world& world, ts::entity entity) {
    world.add(entity, extra<Index>{1});
}

/// Each entity has one of the extra types, and neighbours have different ones.
struct many_types : plain_shape {
    static void decorate(ts::world& world, const std::vector<ts::entity>& handles) {
        constexpr auto adders = []<std::size_t... Index>(std::index_sequence<Index...>) {
            return std::array{&add_extra<Index>...};
        }(std::make_index_sequence<type_count>{});
        for (std::size_t i = 0; i < handles.size(); ++i) {
            adders[i % type_count](world, handles[i]);
        }
    }

#ifdef TESSERA_BENCH_HAS_ENTT
    /// Named pools of one type behave as pools of many types do, and compile far sooner.
    template <class Handle>
    static void decorate(entt::basic_registry<Handle>& registry,
                         const std::vector<Handle>& handles) {
        for (std::size_t i = 0; i < handles.size(); ++i) {
            const auto name = static_cast<entt::id_type>(i % type_count);
            registry.template storage<extra<0>>(name).emplace(handles[i], 1);
        }
    }
#endif
};

const add_rows rows{
    get_row<many_types>("many_types/get", 0.9),
    destroy_row<many_types>("many_types/destroy"),
    add_remove_row<tessera_add_remove<many_types>, many_types>("many_types/add_remove", 2.0),
};

} // namespace
} // namespace bench
