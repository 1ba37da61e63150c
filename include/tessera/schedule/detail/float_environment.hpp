// A thread's floating-point modes.
#pragma once

#include <cfenv>

namespace tessera::detail {

/// The rounding mode, and whether tiny numbers are flushed to zero: MXCSR and the x87 control word
/// on x86, and FPCR on ARM64.
class float_environment {
public:
    /// That of this thread.
    float_environment() noexcept {
        std::fegetenv(&saved_);
#if defined(__MINGW32__) && defined(__SSE__)
        __asm__ __volatile__("stmxcsr %0" : "=m"(sse_modes_));
#endif
    }

    /// Gives it to this thread.
    void install() const noexcept {
        std::fesetenv(&saved_);
#if defined(__MINGW32__) && defined(__SSE__)
        __asm__ __volatile__("ldmxcsr %0" : : "m"(sse_modes_));
#endif
    }

private:
    std::fenv_t saved_{};
    [[maybe_unused]] unsigned sse_modes_ = 0; ///< which MinGW's `fesetenv` does not bring back
};

} // namespace tessera::detail
