// Keeps a `std::mutex` in the bytes of a `detail::mutex`.
#pragma once

#include <tessera/base/detail/mutex.hpp>

#include <mutex>
#include <new>

namespace tessera::detail {

inline std::mutex& mutex_in(void* storage) noexcept {
    return *std::launder(static_cast<std::mutex*>(storage));
}

TESSERA_DETAIL_BODY mutex::mutex() noexcept {
    static_assert(sizeof(std::mutex) <= sizeof storage_ && alignof(std::mutex) <= alignof(mutex));
    ::new (static_cast<void*>(storage_)) std::mutex;
}
TESSERA_DETAIL_BODY mutex::~mutex() { mutex_in(storage_).~mutex(); }

TESSERA_DETAIL_BODY void mutex::lock() noexcept { mutex_in(storage_).lock(); }
TESSERA_DETAIL_BODY void mutex::unlock() noexcept { mutex_in(storage_).unlock(); }

} // namespace tessera::detail
