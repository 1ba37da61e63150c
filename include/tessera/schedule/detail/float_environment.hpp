// A thread's floating-point modes.
#pragma once

#include <cfenv>

namespace tessera::detail {

/// The rounding mode, and whether tiny numbers are flushed to zero: MXCSR and the x87 control word
/// on x86, and FPCR on ARM64.
class float_environment {
public:
    /// That of this thread.
    float_environment() noexcept { std::fegetenv(&saved_); }

    /// Gives it to this thread.
    void install() const noexcept { std::fesetenv(&saved_); }

private:
    std::fenv_t saved_{};
};

} // namespace tessera::detail
