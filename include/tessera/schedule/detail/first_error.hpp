// Keeps the same one of several exceptions, whichever thread throws first.
#pragma once

#include <tessera/base/detail/utility.hpp>

#include <exception>
#include <mutex>

namespace tessera::detail {

/// Of the exceptions that numbered pieces of work throw, it keeps that of the lowest number.
class first_error {
public:
    explicit operator bool() const noexcept { return error_ != nullptr; }

    /// Calls `action` with the lock, which guards this object, released. False if it threw.
    bool attempt(std::unique_lock<std::mutex>& lock, [[maybe_unused]] std::uint32_t position,
                 function_ref<void()> action) noexcept {
        lock.unlock();
#if defined(__cpp_exceptions)
        try {
            action();
        } catch (...) {
            lock.lock();
            if (!error_ || position < position_) {
                error_ = std::current_exception();
                position_ = position;
            }
            return false;
        }
#else
        action();
#endif
        lock.lock();
        return true;
    }

    /// Rethrows the exception, if there is one, and forgets it.
    void rethrow() {
        if (error_) { std::rethrow_exception(std::exchange(error_, nullptr)); }
    }

private:
    std::exception_ptr error_;
    [[maybe_unused]] std::uint32_t position_ = 0;
};

} // namespace tessera::detail
