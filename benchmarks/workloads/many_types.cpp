// The single-entity operations again, in a world with many more component types.
#include "contenders/add_remove.hpp"
#include "contenders/destroy.hpp"
#include "contenders/get.hpp"

#include <tessera/runtime.hpp>

namespace bench::many_types_rows {
namespace {

/// Each entity has one of the extra types, and neighbours have different ones. Both sides name them
/// at run time: they are stored as C++ types are, and compile far sooner.
template <std::size_t Count>
struct many_types : plain_shape {
    static void decorate(ts::world& world, const std::vector<ts::entity>& handles) {
        std::vector<ts::component_id> ids;
        while (ids.size() < Count) {
            const std::string name = "extra " + std::to_string(ids.size());
            ids.push_back(ts::define_component(
                world, {.name = name, .size = sizeof(int), .alignment = alignof(int)}));
        }
        int value = 1;
        for (std::size_t i = 0; i < handles.size(); ++i) {
            world.add_by_id(handles[i], std::array{ts::component_value{ids[i % Count], &value}});
        }
    }

#ifdef TESSERA_BENCH_HAS_ENTT
    template <class Handle>
    static void decorate(entt::basic_registry<Handle>& registry,
                         const std::vector<Handle>& handles) {
        for (std::size_t i = 0; i < handles.size(); ++i) {
            const auto name = static_cast<entt::id_type>(i % Count);
            registry.template storage<int>(name).emplace(handles[i], 1);
        }
    }
#endif
};

template <std::size_t Count>
add_rows with_types() {
    using types = many_types<Count>;
    const std::string group = "many_types/" + std::to_string(Count);
    // EnTT asks every pool about each entity that it destroys, so a larger world takes minutes.
    row destroying = destroy_row<types>(group + "/destroy");
    destroying.size = 10'000;
    destroying.max_size = 100'000;
    return {get_row<types>(group + "/get", 0.9), destroying,
            add_remove_row<tessera_add_remove<types>, types>(group + "/add_remove", 5.0),
            add_remove_row<tessera_commands<types>, types>(group + "/commands", 3.0)};
}

const add_rows hundred = with_types<100>();
const add_rows thousand = with_types<1'000>();

} // namespace
} // namespace bench::many_types_rows
