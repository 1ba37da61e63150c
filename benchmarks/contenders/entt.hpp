// EnTT as a contender, where it is installed.
#pragma once

#include "harness/workload.hpp"

#ifdef TESSERA_BENCH_HAS_ENTT

#include <entt/entity/registry.hpp>

#include <cstdint>

/// The contender for a template whose first parameter is EnTT's handle type, followed by any
/// further arguments. Without EnTT the template need not exist.
#define TESSERA_BENCH_ENTT(label, ...) ::bench::entt_contender<__VA_ARGS__>(label)

namespace bench {

enum class wide_handle : std::uint64_t {};

/// Takes the default handle, which is faster, for as many entities as it can name. The row's
/// size must therefore be the most entities that are alive at once.
template <template <class...> class Workload, class... Arguments>
[[nodiscard]] contender entt_contender(const std::string& label) {
    using narrow = Workload<entt::entity, Arguments...>;
    using wide = Workload<wide_handle, Arguments...>;
    contender side = contender_of<narrow>(label);
    side.build = [](std::size_t size) {
        const bool fits = size <= entt::entt_traits<entt::entity>::entity_mask;
        return (fits ? contender_of<narrow>() : contender_of<wide>()).build(size);
    };
    return side;
}

/// EnTT's fastest idiom: look a component's pool up once, outside the loop.
struct by_pool {
    template <class T, class Registry>
    [[nodiscard]] static auto& pool(Registry& registry) {
        return registry.template storage<T>();
    }
};

/// EnTT's usual idiom: name the component in every call, as one does with Tessera.
struct by_registry {
    template <class T, class Registry>
    struct calls {
        using handle = typename Registry::entity_type;
        Registry& registry;

        void emplace(handle entity, T&& value) {
            registry.template emplace<T>(entity, std::move(value));
        }
        void remove(handle entity) { registry.template remove<T>(entity); }
        [[nodiscard]] T& get(handle entity) { return registry.template get<T>(entity); }
    };

    template <class T, class Registry>
    [[nodiscard]] static calls<T, Registry> pool(Registry& registry) {
        return {registry};
    }
};

} // namespace bench

#else

#define TESSERA_BENCH_ENTT(label, ...) (::bench::contender{label})

#endif
