// Destroying entities, in random order and all that a query matches.
#include "contenders/destroy.hpp"

namespace bench::destroy_rows {
namespace {

struct tessera_destroy_matched : tessera_destroy<plain_shape> {
    using tessera_destroy::tessera_destroy;

    void run() { ts::query<const position, const velocity>{doomed->world}.destroy_all(); }
};

#ifdef TESSERA_BENCH_HAS_ENTT

template <class Handle>
struct entt_destroy_matched : entt_destroy<Handle, plain_shape> {
    using entt_destroy<Handle, plain_shape>::entt_destroy;

    void run() {
        auto& registry = this->doomed->registry;
        const auto matched = registry.template view<position, velocity>();
        registry.destroy(matched.begin(), matched.end());
    }
};

#endif

const add_rows rows{
    destroy_row<plain_shape>("destroy/random"),
    destroy_row<wide_shape>("destroy/random/wide"),
    destroy_row<string_shape>("destroy/random/string"),
    {.name = "destroy/all_matched",
     .ours = contender_of<tessera_destroy_matched>(),
     .baseline = TESSERA_BENCH_ENTT("EnTT", entt_destroy_matched)},
};

} // namespace
} // namespace bench::destroy_rows
