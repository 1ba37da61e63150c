// A world's resource as a system parameter.
#pragma once

#include <tessera/schedule/detail/resource_link.hpp>

namespace tessera {

/// A system parameter: the world's `T`, which must be set by the time the system runs. Unless `T`
/// is const, each run counts as a write.
template <class T>
class resource {
public:
    /// Borrows `value`, so that a test can call a system directly.
    explicit resource(T& value) noexcept : value_{detail::address_of(value)} {}

    /// The value.
    [[nodiscard]] TESSERA_DETAIL_INLINE T& operator*() const noexcept { return *value_; }
    /// Reaches a member of the resource.
    [[nodiscard]] TESSERA_DETAIL_INLINE T* operator->() const noexcept { return value_; }

private:
    T* value_;
};

template <class T>
struct system_parameter<resource<T>> {
    using access = access_set<detail::reaching<detail::access_kind::resource, T>>;
    static constexpr bool splittable = std::is_const_v<T>;

    explicit system_parameter(world& source)
        : link_{source, detail::type_of<std::remove_const_t<T>>} {}
    [[nodiscard]] resource<T> get() const {
        return resource<T>{*static_cast<T*>(link_.reach(!std::is_const_v<T>))};
    }

    /// Stamps again, since another parameter may have taken the first stamp as seen.
    void finish() const noexcept {
        if constexpr (!std::is_const_v<T>) { link_.stamp(); }
    }
    void discard() const noexcept { finish(); }

private:
    detail::resource_link link_;
};

} // namespace tessera
