// The component types that the model knows, and the typed calls on them, as tables.
#pragma once

#include "support/components.hpp"

#include <tessera/core.hpp>

#include <optional>
#include <string>
#include <vector>

namespace model {

namespace ts = tessera;

template <class... Ts>
struct types {};

/// All can be copied. Each is a tag or holds an `int value`.
using component_types =
    types<test::health, test::frozen, test::counted, test::burning, test::exact, test::selected,
          test::over_aligned, test::sparse_counted, test::fragile, ts::prefab>;

/// A position in `component_types`.
using kind = std::size_t;

template <class T>
inline constexpr kind kind_of = []<class... Ts>(types<Ts...>) {
    static_assert((std::is_same_v<std::remove_const_t<T>, Ts> || ...));
    kind at = 0;
    static_cast<void>(((std::is_same_v<std::remove_const_t<T>, Ts> || (++at, false)) || ...));
    return at;
}(component_types{});

template <class T>
T make([[maybe_unused]] int value) {
    if constexpr (std::is_empty_v<T>) {
        return {};
    } else {
        return T{value};
    }
}

/// Zero for a tag.
template <class T>
int value_of([[maybe_unused]] const T& component) {
    if constexpr (std::is_empty_v<T>) {
        return 0;
    } else {
        return component.value;
    }
}

/// The calls that take one type.
struct kind_calls {
    std::string_view name;
    bool is_tag;
    ts::component_id (*id)(ts::world&);
    std::optional<int> (*read)(const ts::world&, ts::entity);
    void (*write)(ts::world&, ts::entity, int);
    bool (*enabled)(const ts::world&, ts::entity);
    void (*enable)(ts::world&, ts::entity, bool);
    std::shared_ptr<void> (*box)(int);
};

/// The calls that take several types at once. Each component gets the same value.
struct bundle {
    std::string name;
    std::vector<kind> kinds;
    ts::entity (*create)(ts::world&, int);
    void (*create_many)(ts::world&, std::span<ts::entity>, int);
    void (*add)(ts::world&, ts::entity, int);
    void (*remove)(ts::world&, ts::entity);
};

/// By kind.
const std::vector<kind_calls>& kinds();
/// One for each kind, at its position, and then some mixtures.
const std::vector<bundle>& bundles();

} // namespace model
