// The description of a component that no C++ type stands behind.
#pragma once

#include <tessera/storage/detail/store.hpp>

namespace tessera {

/// Describes a component at run time. With no functions, its values are plain bytes.
struct component_definition {
    std::string_view name{};   ///< copied; unique in the world
    std::size_t size = 0;      ///< a multiple of the alignment; zero for a tag
    std::size_t alignment = 1; ///< a power of two
    tessera::storage storage = tessera::storage::table; ///< as in `component_traits`
    bool exact_changes = false;                         ///< as in `component_traits`

    /// Passed to each function. It outlives every value, those in snapshots too.
    void* context = nullptr;
    /// Builds a value in `to` from the one in `from`, which is destroyed later.
    void (*move)(void* context, void* to, void* from) noexcept = nullptr;
    /// Builds a copy in `to`. A component that has `move` and lacks this cannot be copied.
    void (*copy)(void* context, void* to, const void* from) = nullptr;
    /// Ends a value, which may have been moved from. It needs `move`.
    void (*destroy)(void* context, void* value) noexcept = nullptr;
    /// Builds a default value in `to`. A restore calls it for a table component that the snapshot
    /// excludes, and so does reading by field. Without it, a component that has no `move` gets
    /// zeros.
    void (*construct)(void* context, void* to) = nullptr;

    /// Its fields, each made by `ts::field<T>(name, offset)`, for `schema::add_fields`. The handles
    /// in them are remapped as in a C++ type. They are copied, names and all.
    std::span<const field_info> fields{};
};

namespace detail {

inline constexpr std::size_t most_runtime_size = std::size_t{1} << 30U;
inline constexpr std::size_t most_runtime_alignment = 4096;

/// Every `component_type` with no module is one of these.
struct runtime_type : component_type {
    component_definition definition;
    const char* definer; ///< the binary that holds the functions

    /// It borrows the definition's name.
    explicit runtime_type(const component_definition& given,
                          const char* binary = &module_anchor) noexcept;

    [[nodiscard]] static const component_definition& of(const component_type& type) noexcept {
        return static_cast<const runtime_type&>(type).definition;
    }

private:
    static void* nth(const component_type& type, void* first, std::size_t index) noexcept {
        return static_cast<std::byte*>(first) + index * type.size;
    }
    static void move_one(const component_type& type, void* to, void* from) {
        of(type).move(of(type).context, to, from);
    }
    static void copy_one(const component_type& type, void* to, const void* from) {
        of(type).copy(of(type).context, to, from);
    }
    static void visit_fields(const component_type& type, void* value, reference_visitor visit);
    static void relocate_each(const component_type& type, void* to, void* from,
                              std::size_t count) noexcept;
    static void destroy_each(const component_type& type, void* first, std::size_t count) noexcept {
        for (std::size_t i = 0; i < count; ++i) {
            of(type).destroy(of(type).context, nth(type, first, i));
        }
    }
};

[[nodiscard]] inline std::string_view keep_text(arena& memory, std::string_view text) {
    auto* const kept = static_cast<char*>(memory.allocate(text.size(), 1));
    return {kept, text.copy(kept, text.size())};
}

/// Whether a description dies with its world or snapshot: it was made at run time, or was copied
/// out of a plug-in. A copy counts as a binary of its own, so it matches C++ types by identity.
[[nodiscard]] inline bool is_kept(const component_type& type) noexcept {
    return type.module == nullptr || type.module == type.name.data();
}

template <class Description>
Description& keep_copy(arena& memory, const Description& type) {
    auto& kept = *::new (memory.allocate(sizeof type, alignof(Description))) Description{type};
    kept.name = keep_text(memory, type.name);
    return kept;
}

/// A copy of a description, name and all, that lasts as long as `memory`.
const component_type& keep_description(arena& memory, const component_type& type);

/// The id of a kept description from elsewhere, which is copied here if need be.
component_id define_like(store& data, const component_type& type);

} // namespace detail
} // namespace tessera

#if !defined(TESSERA_COMPILED)
#include <tessera/storage/detail/runtime_type.ipp>
#endif
