// State that one system keeps between frames.
#pragma once

#include <tessera/base/detail/utility.hpp>
#include <tessera/query/access_parameter.hpp>
#include <tessera/storage/detail/handles.hpp>
#include <tessera/world/world.hpp>

namespace tessera {

/// A system parameter: a `T` that is value-initialised when the system is added, and that no other
/// system sees.
template <class T>
class local {
public:
    /// Borrows `value`, so that a test can call a system directly.
    explicit local(T& value) noexcept : value_{detail::address_of(value)} {}

    /// The value.
    [[nodiscard]] T& operator*() const noexcept { return *value_; }
    /// Reaches a member of the value.
    [[nodiscard]] T* operator->() const noexcept { return value_; }

private:
    T* value_;
};

template <class T>
struct system_parameter<local<T>> : private detail::pinned {
    explicit system_parameter([[maybe_unused]] world& source) {
        if constexpr (detail::has_handles<T>) {
            on_resolved_ = detail::state_of(source).resolved.subscribe(
                [this](reference_visitor resolve) { detail::for_each_handle(value_, resolve); });
        }
    }
    [[nodiscard]] local<T> get() noexcept { return local<T>{value_}; }

private:
    T value_{};
    subscription on_resolved_;
};

} // namespace tessera
