// A mutex that does not cost every user <mutex>.
#pragma once

#include <tessera/base/detail/utility.hpp>

#include <cstddef>

namespace tessera::detail {

/// A `std::mutex`, so a thread that has to wait sleeps.
class mutex : pinned {
public:
    mutex() noexcept;
    ~mutex();

    void lock() noexcept;
    void unlock() noexcept;

private:
    alignas(8) std::byte storage_[80];
};

/// Holds a mutex for one scope.
class scoped_lock : pinned {
public:
    explicit scoped_lock(mutex& wanted) noexcept : held_{wanted} { held_.lock(); }
    ~scoped_lock() { held_.unlock(); }

private:
    mutex& held_;
};

} // namespace tessera::detail

#if !defined(TESSERA_COMPILED)
#include <tessera/base/detail/mutex.ipp>
#endif
