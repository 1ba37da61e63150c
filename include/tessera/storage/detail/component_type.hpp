// A component type with the type erased: its name, layout and lifetime functions.
#pragma once

#include <tessera/base/detail/memory.hpp>
#include <tessera/base/detail/slice.hpp>
#include <tessera/base/failure.hpp>
#include <tessera/storage/bundle.hpp>
#include <tessera/storage/component_traits.hpp>
#include <tessera/storage/detail/copyable.hpp>
#include <tessera/storage/detail/type_identity.hpp>
#include <tessera/storage/references.hpp>

#include <span>

namespace tessera {
class world;
} // namespace tessera

namespace tessera::detail {

struct typed_value {
    const component_type* type;
    void* value;
};
/// May move from the values, which last until it returns.
using needs_visitor = function_ref<void(slice<const typed_value>)>;

/// A null function means that bytes will do. Each function gets its type first, so that one
/// defined at run time can reach its own context.
struct component_type {
    std::string_view name;
    std::uint64_t hash = 0;       ///< the same in every file of one binary
    const char* module = nullptr; ///< which binary described it; null if no C++ type did
    std::uint32_t size = 0;       ///< zero for a tag
    std::uint32_t alignment = 1;
    bool sparse = false;
    bool exact_changes = false;
    bool copyable = true;
    bool nothrow_move = true;
    bool hides_entity = false;
    bool has_references_trait = false; ///< otherwise `references` goes by the fields

    void (*move)(const component_type&, void* to, void* from) = nullptr;
    void (*copy)(const component_type&, void* to, const void* from) = nullptr;
    /// Moves, then destroys the originals. Null for sparse types, whose values never move.
    void (*relocate)(const component_type&, void* to, void* from,
                     std::size_t count) noexcept = nullptr;
    void (*destroy)(const component_type&, void* first, std::size_t count) noexcept = nullptr;
    /// Move-assigns. Set only where `move` may throw, so that a value cannot be rebuilt in place.
    void (*assign)(const component_type&, void* to, void* from) = nullptr;

    /// Null if the type shows no handles.
    reference_walker references = nullptr;
    /// Observes the type's removal in every world, after every subscriber.
    void (*on_remove)(world&, std::span<const entity>) = nullptr;
    /// Builds the components that this one needs. Null if there are none.
    void (*needs)(needs_visitor) = nullptr;
    /// What a higher layer keeps about the type.
    const void* relation_info = nullptr;

    type_identity identity{};
};

inline void move_value(const component_type& type, void* to, void* from) {
    if (type.move != nullptr) {
        type.move(type, to, from);
    } else if (type.size != 0) {
        copy_bytes(to, from, type.size);
    }
}

/// The type must be copyable.
inline void copy_value(const component_type& type, void* to, const void* from) {
    if (type.copy != nullptr) {
        type.copy(type, to, from);
    } else if (type.size != 0) {
        copy_bytes(to, from, type.size);
    }
}

TESSERA_DETAIL_INLINE void destroy_values(const component_type& type, void* first,
                                          std::size_t count = 1) noexcept {
    if (type.destroy != nullptr) { type.destroy(type, first, count); }
}

/// Whether two binaries have each described one C++ type, whatever layouts they gave it.
[[nodiscard]] inline sameness compare_across_binaries(const component_type& a,
                                                      const component_type& b) noexcept {
    return a.identity.digest.family == b.identity.digest.family && a.module != b.module
               ? compare_types(a.identity, a.name, b.identity, b.name)
               : sameness::different;
}

/// An order that depends neither on ids nor on the compiler.
[[nodiscard]] inline bool comes_before(const component_type& a, const component_type& b) noexcept {
    return comes_before(a.identity, a.name, b.identity, b.name);
}

[[nodiscard]] inline bool have_same_layout(const component_type& a,
                                           const component_type& b) noexcept {
    return a.size == b.size && a.alignment == b.alignment && a.sparse == b.sparse;
}

/// Within one binary a type has one description, so its address decides. Between binaries its
/// identity does.
[[nodiscard]] inline bool is_same_type(const component_type& a, const component_type& b) noexcept {
    return &a == &b || (compare_across_binaries(a, b) == sameness::same && have_same_layout(a, b));
}

/// For two types that `is_same_type` keeps apart: refuses them unless they are surely two.
TESSERA_DETAIL_COLD void require_told_apart(const component_type& a, const component_type& b) {
    const sameness found = compare_across_binaries(a, b);
    if (found == sameness::same && !have_same_layout(a, b)) {
        fail({"two binaries disagree on the size, alignment or storage of ", b.name},
             "Build both from the same definition of the type and of its component_traits. If they "
             "are two types, give each a component_traits<T>::name.");
    }
    if (found == sameness::unknown && have_same_layout(a, b)) {
        fail({"one binary's ", a.name, " may or may not be another's ", b.name},
             "Name the type in component_traits<T>::name, or build both binaries with RTTI.");
    }
}

template <class T>
concept storable =
    std::is_object_v<T> && !std::is_array_v<T> && std::is_same_v<T, std::remove_cv_t<T>> &&
    std::is_move_constructible_v<T> && std::is_destructible_v<T>;

template <class T>
inline constexpr bool is_tag =
    std::is_empty_v<T> && std::is_trivially_copyable_v<T> && sizeof(T) == 1;

template <class T>
inline constexpr bool is_sparse = [] {
    if constexpr (requires { component_traits<T>::storage; }) {
        return component_traits<T>::storage == storage::sparse;
    } else {
        return !std::is_nothrow_move_constructible_v<T>;
    }
}();

/// No trait can tell that a declared copy constructor does not compile. The compiler's error about
/// one shows the name of this function, with the type.
template <class T>
void if_copying_fails_set_copyable_to_false_in_component_traits(const component_type& /*type*/,
                                                                void* to, const void* from) {
    ::new (to) T(*static_cast<const T*>(from));
}

template <class T>
struct lifetime_of {
    static void move(const component_type& /*type*/, void* to, void* from) {
        ::new (to) T(std::move(*static_cast<T*>(from)));
    }
    static void relocate(const component_type& type, void* to, void* from,
                         std::size_t count) noexcept {
        for (std::size_t i = 0; i < count; ++i) {
            move(type, static_cast<T*>(to) + i, static_cast<T*>(from) + i);
            static_cast<T*>(from)[i].~T();
        }
    }
    static void destroy(const component_type& /*type*/, void* first, std::size_t count) noexcept {
        for (std::size_t i = 0; i < count; ++i) { static_cast<T*>(first)[i].~T(); }
    }
    static void assign(const component_type& /*type*/, void* to, void* from) {
        *static_cast<T*>(to) = std::move(*static_cast<T*>(from));
    }
};

/// A link, or the ends of a list of links.
template <class T>
concept link_part = requires { component_traits<T>::relation_info; };

/// It keeps its entity out of ordinary queries.
template <class T>
concept hiding = requires { requires component_traits<T>::hides_entity; };

template <class T>
concept has_needs = requires { component_traits<T>::needs(); };

template <class T>
void visit_needs(needs_visitor visit);

template <class T>
[[nodiscard]] constexpr auto needs_function_of() noexcept -> void (*)(needs_visitor) {
    if constexpr (has_needs<T>) {
        return &visit_needs<T>;
    } else {
        constexpr bool is_value = requires { component_traits<T>::needs; };
        constexpr bool is_type = requires { typename component_traits<T>::needs; };
        static_assert(!is_value && !is_type,
                      "tessera: declare it as static auto needs() { return ts::bundle{...}; }");
        return nullptr;
    }
}

template <class T>
inline constexpr std::uint64_t type_hash = digest_with_traits<T>().hash;

template <class T>
constexpr component_type describe() noexcept {
    static_assert(storable<T>, "tessera: a component or resource is a movable object type; wrap an "
                               "array or an immovable value in a struct or a std::unique_ptr");
    static_assert(!is_bundle<T>, "tessera: a bundle is not stored, so name its parts here");
    component_type type{.name = component_name<T>(),
                        .hash = type_hash<T>,
                        .module = &module_anchor,
                        .size = is_tag<T> ? 0 : std::uint32_t{sizeof(T)},
                        .alignment = alignof(T),
                        .sparse = is_sparse<T>,
                        .copyable = is_copyable<T>(),
                        .nothrow_move = std::is_nothrow_move_constructible_v<T>,
                        .hides_entity = hiding<T>,
                        .identity = identity_of<T>()};
    if constexpr (requires { component_traits<T>::exact_changes; }) {
        type.exact_changes = component_traits<T>::exact_changes;
    }
    type.references = reference_walker_of<T>();
    type.has_references_trait = has_references_trait<T>;
    type.needs = needs_function_of<T>();
    if constexpr (requires { component_traits<T>::on_remove; }) {
        type.on_remove = &component_traits<T>::on_remove;
    }
    if constexpr (link_part<T>) { type.relation_info = component_traits<T>::relation_info; }
    if constexpr (storable<T> && !std::is_trivially_copyable_v<T>) {
        type.move = &lifetime_of<T>::move;
        if constexpr (is_copyable<T>()) {
            type.copy = &if_copying_fails_set_copyable_to_false_in_component_traits<T>;
        }
        if constexpr (!is_sparse<T>) { type.relocate = &lifetime_of<T>::relocate; }
        if constexpr (!std::is_trivially_destructible_v<T>) {
            type.destroy = &lifetime_of<T>::destroy;
        }
        if constexpr (!std::is_nothrow_move_constructible_v<T> && std::is_move_assignable_v<T>) {
            type.assign = &lifetime_of<T>::assign;
        }
    }
    return type;
}

template <class T>
TESSERA_DETAIL_PER_MODULE inline constexpr component_type type_of = describe<T>();

template <class T>
void visit_needs(needs_visitor visit) {
    auto needed = component_traits<T>::needs();
    detail::with_parts(
        [&]<class... Parts>(Parts&... parts) {
            const typed_value all[] = {{&type_of<Parts>, detail::address_of(parts)}..., {}};
            visit({all, sizeof...(Parts)});
        },
        needed);
}

} // namespace tessera::detail
