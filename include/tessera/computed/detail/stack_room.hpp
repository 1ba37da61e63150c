// Keeps a chain of functions that read each other from overflowing the stack.
//
// A captured computed refreshes inside the function that reads it, so no loop can stand in for that
// recursion, and its frames are as large as the user's function and the build make them.
#pragma once

#include <tessera/base/detail/thread_context.hpp>
#include <tessera/base/detail/utility.hpp>
#include <tessera/schedule/detail/float_environment.hpp>

#include <exception>
#include <thread>

namespace tessera::detail {

/// How much of this thread's stack nested refreshes may use.
class stack_room {
public:
    /// Half of the 1 MiB that Windows gives a thread.
    static constexpr std::size_t on_caller = std::size_t{512} << 10U;
    /// Half of the least that a platform gives a new thread.
    static constexpr std::size_t on_new_thread = std::size_t{64} << 10U;

    /// It starts here.
    explicit stack_room(std::size_t size) noexcept : start_{here()}, size_{size} {}

    [[nodiscard]] bool is_spent() const noexcept {
        const std::uintptr_t now = here();
        return larger(now, start_) - smaller(now, start_) > size_;
    }

private:
    [[nodiscard]] static std::uintptr_t here() noexcept {
#if defined(__GNUC__)
        return reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
#else
        const volatile char local = 0;
        return reinterpret_cast<std::uintptr_t>(&local);
#endif
    }

    std::uintptr_t start_;
    std::size_t size_;
};

/// Runs `work` on a new thread while this one waits, and throws what it throws.
TESSERA_DETAIL_COLD void run_on_new_stack(function_ref<void()> work) {
    const float_environment modes;
    std::exception_ptr error;
    std::thread{[&, system = current_system] {
        modes.install();
        current_system = system;
#if defined(__cpp_exceptions)
        try {
            work();
        } catch (...) { error = std::current_exception(); }
#else
        work();
#endif
    }}.join();
    if (error) { std::rethrow_exception(error); }
}

} // namespace tessera::detail
