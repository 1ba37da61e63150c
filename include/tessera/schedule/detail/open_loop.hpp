// A parallel loop whose pieces are on offer to other threads.
#pragma once

#include <tessera/base/detail/thread_context.hpp>
#include <tessera/schedule/detail/first_error.hpp>
#include <tessera/schedule/detail/float_environment.hpp>

namespace tessera::detail {

/// It lives on the stack of the thread that called the loop. The dispatcher's mutex guards it.
struct open_loop {
    function_ref<void(std::uint32_t)> body;
    std::uint32_t pieces = 0;
    open_loop* next = nullptr;

    std::uint32_t claimed = 0;
    std::uint32_t running = 0;
    first_error error{};
    const named_system* system = current_system;
    float_environment modes{};

    [[nodiscard]] bool has_work() const noexcept { return claimed < pieces && !error; }

    /// Runs a piece as the calling thread would: in its system, with its floating-point modes.
    void run(std::uint32_t piece) const {
        const float_environment own;
        const scope_guard back{[&, outer = std::exchange(current_system, system)] {
            current_system = outer;
            own.install();
        }};
        modes.install();
        body(piece);
    }
};

} // namespace tessera::detail
