// The component, or the function of one or several, that fills a shader property.
#pragma once

#include <tessera/mirror/detail/batch_state.hpp>
#include <tessera/world/world.hpp>

namespace tessera::detail {

/// Reads a property's values out of a chunk.
struct property_source {
    slice<const component_id> ids; ///< what the values are made from
    bool is_column;                ///< there is one, and its column's bytes are the values
    void* projection;
    /// Writes one value for each of `rows`, and zeroes for one that is not a row.
    void (*gather)(const void* projection, chunk_ref home, std::span<const short_index> rows,
                   std::byte* out);
    void (*dispose)(memory_resource& memory, void* projection) noexcept;
};

struct whole_component {
    template <class T>
    const T& operator()(const T& value) const noexcept {
        return value; // NOLINT(bugprone-return-const-ref-from-parameter): it lies in a column
    }
};

template <class Projection, class T, class... More>
TESSERA_DETAIL_INLINE decltype(auto) project(const Projection& projection, const T& value,
                                             const More&... more) {
    if constexpr (std::is_member_object_pointer_v<Projection>) {
        return (value.*projection);
    } else if constexpr (std::is_member_function_pointer_v<Projection>) {
        return (value.*projection)(more...);
    } else {
        return projection(value, more...);
    }
}

template <class Projection, class... Ts>
using projected = std::remove_cvref_t<std::invoke_result_t<const Projection&, const Ts&...>>;

/// A projection, and the ids of the components that it takes.
template <class Projection, class... Ts>
struct bound_projection {
    bound_projection(world_state& state, Projection given)
        : projection(std::move(given)), ids{id_of(state, type_of<Ts>)...} {}

    template <std::size_t... Is>
    void gather(chunk_ref home, std::span<const short_index> rows, std::byte* out,
                std::index_sequence<Is...> /*positions*/) const {
        using value = projected<Projection, Ts...>;
        const std::tuple columns{home.find(ids[Is]).template as<const Ts>()...};
        for (const short_index row : rows) {
            if (row < most_rows) [[likely]] {
                const value& result = project(projection, std::get<Is>(columns)[row]...);
                std::memcpy(out, address_of(result), sizeof(value));
            } else {
                std::memset(out, 0, sizeof(value));
            }
            out += sizeof(value);
        }
    }

    Projection projection;
    component_id ids[sizeof...(Ts)];
};

template <class... Ts, class Projection>
[[nodiscard]] property_source make_source(world_state& state, Projection projection) {
    using bound = bound_projection<Projection, Ts...>;
    bound* const made = make<bound>(state.memory, state, std::move(projection));
    return {
        .ids = {made->ids, sizeof...(Ts)},
        .is_column = std::is_same_v<Projection, whole_component> && (!is_sparse<Ts> && ...),
        .projection = made,
        .gather =
            [](const void* erased, chunk_ref home, std::span<const short_index> rows,
               std::byte* out) {
                static_cast<const bound*>(erased)->gather(home, rows, out,
                                                          std::index_sequence_for<Ts...>{});
            },
        .dispose = unmake_as<bound>,
    };
}

} // namespace tessera::detail
