// A shader property, and the component or projection that fills it.
#pragma once

#include <tessera/base/detail/arena.hpp>
#include <tessera/mirror/detail/batch_table.hpp>
#include <tessera/mirror/update_mode.hpp>
#include <tessera/world/watch.hpp>

namespace tessera {

/// An array that a shader reads, with one element for each entity.
struct shader_property {
    /// An identifier, and the name of the buffer in the shader.
    std::string_view name{};
    /// The bytes from one element to the next in the shader. The value must have that size.
    std::size_t stride = 0;
    /// When it is uploaded, and so how the shader indexes it.
    update_mode mode = update_mode::reactive;
};

/// What a shader calls the pointer buffer, an array of 32-bit unsigned numbers.
inline constexpr std::string_view pointer_buffer_name = "pointers";

namespace detail {

/// The fact whose stamps make a property that is laid out by chunk stale. Additions count for a
/// static one because removing a component and adding it again may leave an entity in its old row.
[[nodiscard]] constexpr stamp_kind stamp_kind_of(update_mode mode) noexcept {
    return mode == update_mode::reactive ? stamp_written : stamp_added;
}

/// Reads a property's values out of a column.
struct property_source {
    component_id id;
    bool is_column; ///< the column's bytes are the values
    void* projection;
    watcher* watching = nullptr; ///< null for an each-update property
    /// Writes one value for each of `rows`, and zeroes for one that is not a row.
    void (*gather)(const void* projection, const column& values, std::span<const short_index> rows,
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
            [](const void* erased, const column& values, std::span<const short_index> rows,
               std::byte* out) {
                std::byte* const data = values.data;
                for (const short_index row : rows) {
                    if (row < most_rows) [[likely]] {
                        const value& result = project(*static_cast<const Projection*>(erased),
                                                      *value_at<const T>(data, row));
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

[[nodiscard]] inline bool is_identifier(std::string_view name) noexcept {
    constexpr std::string_view allowed =
        "0123456789_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    return !name.empty() && name.front() > '9' &&
           name.find_first_not_of(allowed) == std::string_view::npos;
}

/// The properties of one mirror, in the order they were bound.
class property_table : pinned {
public:
    static constexpr std::size_t absent = ~std::size_t{0};

    explicit property_table(memory_resource& memory) noexcept
        : properties_{memory}, sources_{memory}, names_{memory} {}
    ~property_table() {
        for (property_source& each : sources_) { dispose(each); }
    }

    [[nodiscard]] std::span<const shader_property> all() const noexcept {
        return properties_.view();
    }
    [[nodiscard]] const property_source& source(std::size_t at) const noexcept {
        return sources_[at];
    }
    /// Whether any property is laid out by chunk.
    [[nodiscard]] bool need_slots() const noexcept { return has_chunk_layout && need_slots_; }

    /// Refuses a name that is not there.
    [[nodiscard]] std::size_t position_of(std::string_view name) const {
        const std::size_t at = find(name);
        if (at == absent) {
            fail({"the mirror has no property \"", name, "\""}, "Pass a name that bind was given.");
        }
        return at;
    }

    /// Refuses a property that a shader could not read as `size` bytes of `type`.
    void check_fits(const shader_property& wanted, std::string_view type, std::size_t size) const {
        if (!is_identifier(wanted.name) || wanted.name == pointer_buffer_name ||
            find(wanted.name) != absent) {
            fail({"a property cannot be named \"", wanted.name, "\""},
                 "Use an identifier, other than \"pointers\", that this mirror does not have yet.");
        }
        if (size != wanted.stride || size % 4 != 0) {
            fail({"property \"", wanted.name, "\" has a stride of ", wanted.stride,
                  " bytes, and its value, ", type, ", has ", size},
                 "Both must be the shader's array stride, a multiple of 4 (16 for a vec3). Pad the "
                 "type, or bind a projection.");
        }
    }

    /// Takes over the source, even if it fails.
    void add(world_state& state, const shader_property& added, property_source source) {
        scope_guard undo{[&] { dispose(source); }};
        const update_mode mode = effective_mode(added.mode);
        if (has_chunk_layout && mode != update_mode::each_update) {
            source.watching = make<watcher>(state.memory, state, source.id, stamp_kind_of(mode));
        }
        properties_.make_room(1);
        sources_.make_room(1);
        char* const name = static_cast<char*>(names_.allocate(added.name.size() + 1, 1));
        name[added.name.copy(name, added.name.size())] = '\0';
        undo.dismiss();
        sources_.push_back(source);
        properties_.push_back({{name, added.name.size()}, added.stride, mode});
        need_slots_ = need_slots_ || mode != update_mode::each_update;
    }

private:
    void dispose(property_source& source) noexcept {
        unmake(sources_.memory(), source.watching);
        source.dispose(source.projection, sources_.memory());
    }

    [[nodiscard]] std::size_t find(std::string_view name) const noexcept {
        for (std::size_t at = 0; at < properties_.size(); ++at) {
            if (properties_[at].name == name) { return at; }
        }
        return absent;
    }

    buffer<shader_property> properties_;
    buffer<property_source> sources_;
    arena names_;
    bool need_slots_ = false;
};

} // namespace detail
} // namespace tessera
