// The component, or the projection of one, that fills a shader property.
#pragma once

#include <tessera/mirror/detail/batch_state.hpp>
#include <tessera/world/world.hpp>

namespace tessera::detail {

/// Reads a property's values out of a column.
struct property_source {
    component_id id;
    bool is_column; ///< the column's bytes are the values
    void* projection;
    /// Writes one value for each of `rows`, and zeroes for one that is not a row.
    void (*gather)(const void* projection, column_ref values, std::span<const short_index> rows,
                   std::byte* out);
    void (*dispose)(void* projection, memory_resource& memory) noexcept;
};

struct whole_component {
    template <class T>
    const T& operator()(const T& value) const noexcept {
        return value; // NOLINT(bugprone-return-const-ref-from-parameter): it lies in a column
    }
};

template <class T, class Projection>
TESSERA_DETAIL_INLINE decltype(auto) project(const Projection& projection, const T& value) {
    if constexpr (std::is_member_object_pointer_v<Projection>) {
        return (value.*projection);
    } else if constexpr (std::is_member_function_pointer_v<Projection>) {
        return (value.*projection)();
    } else {
        return projection(value);
    }
}

template <class T, class Projection>
using projected = std::remove_cvref_t<std::invoke_result_t<const Projection&, const T&>>;

template <class T, class Projection>
[[nodiscard]] property_source make_source(world_state& state, Projection projection) {
    using value = projected<T, Projection>;
    return {
        .id = id_of(state, type_of<T>),
        .is_column = std::is_same_v<Projection, whole_component> && !is_sparse<T>,
        .projection = make<Projection>(state.memory, std::move(projection)),
        .gather =
            [](const void* erased, column_ref values, std::span<const short_index> rows,
               std::byte* out) {
                const typed_column<const T> typed = values.as<const T>();
                for (const short_index row : rows) {
                    if (row < most_rows) [[likely]] {
                        const value& result =
                            project(*static_cast<const Projection*>(erased), typed[row]);
                        std::memcpy(out, address_of(result), sizeof(value));
                    } else {
                        std::memset(out, 0, sizeof(value));
                    }
                    out += sizeof(value);
                }
            },
        .dispose =
            [](void* erased, memory_resource& from) noexcept {
                auto* typed = static_cast<Projection*>(erased);
                unmake(from, typed);
            },
    };
}

} // namespace tessera::detail
