// State that one system keeps between frames.
#pragma once

#include <tessera/base/detail/utility.hpp>
#include <tessera/query/access_parameter.hpp>

namespace tessera {

class world;

/// A system parameter: a `T` that is value-initialised when the system is added, and that no other
/// system sees.
template <class T>
class local {
public:
    /// Borrows `value`, so that a test can call a system directly.
    explicit local(T& value) noexcept : value_{detail::address_of(value)} {}

    /// The value.
    [[nodiscard]] T& operator*() const noexcept { return *value_; }
    [[nodiscard]] T* operator->() const noexcept { return value_; }

private:
    T* value_;
};

template <class T>
struct system_parameter<local<T>> {
    explicit system_parameter(world& /*source*/) {}
    [[nodiscard]] local<T> get() noexcept { return local<T>{value_}; }

private:
    T value_{};
};

} // namespace tessera
