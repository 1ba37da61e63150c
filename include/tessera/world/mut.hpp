// Access to a component that counts as a write only when it is one.
#pragma once

#include <tessera/world/detail/write_site.hpp>

namespace tessera {

/// Stands wherever `T&` does: as a term of a query, as a parameter of a system, and in `get` and
/// `try_get`. Reading through it, copying it and passing it on leave no stamp, so nothing that
/// watches `T` wakes until `write` is called. To a schedule it is always a writer. Like a
/// reference, it lasts until the next structural change.
template <class T>
class mut {
    static_assert(!std::is_const_v<T> && !std::is_reference_v<T>,
                  "tessera: mut takes a plain component type; to read only, use const T");

public:
    /// Refers to nothing, as one from `try_get` or `maybe` does if there is no component.
    mut() = default;
    /// Borrows a value that is in no world, so that a test can call a system directly.
    explicit mut(T& value) noexcept : value_{detail::address_of(value)} {}

    /// Whether it refers to a component.
    TESSERA_DETAIL_INLINE explicit operator bool() const noexcept { return value_ != nullptr; }

    /// The component, to read.
    [[nodiscard]] TESSERA_DETAIL_INLINE const T& operator*() const noexcept { return *value_; }
    /// The component, to read.
    [[nodiscard]] TESSERA_DETAIL_INLINE const T* operator->() const noexcept { return value_; }

    /// The component, to change. It counts as written from this call on.
    TESSERA_DETAIL_INLINE T& write() const noexcept { // NOLINT(modernize-use-nodiscard)
        site_.note(row_);
        return *value_;
    }

private:
    friend struct detail::write_site;

    TESSERA_DETAIL_INLINE mut(T* value, detail::write_site site, detail::row_index row) noexcept
        : value_{value}, site_{site}, row_{row} {}

    T* value_ = nullptr;
    detail::write_site site_;
    detail::row_index row_ = 0;
};

template <class T>
struct component_traits<mut<T>> {
    static_assert(!detail::any_mut<mut<T>>,
                  "tessera: a mut is a way to reach a component, and is not one; use T here");
};

} // namespace tessera
