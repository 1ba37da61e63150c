// What a step costs, with the noise of its timings left out.
#pragma once

#include <tessera/base/detail/utility.hpp>

#include <chrono>

namespace tessera::detail {

/// It settles on the quickest of the first few runs. After that it stands still until the quickest
/// of the last few is four times more or less, so neither a stall nor jitter moves it.
class steady_cost {
public:
    using duration = std::chrono::nanoseconds;

    explicit steady_cost(duration guess) noexcept : value_{guess} {}

    [[nodiscard]] duration get() const noexcept { return value_; }

    void record(duration took) noexcept {
        recent_[runs_++ % window] = took;
        duration least = took;
        for (std::size_t at = 0; at < window && at < runs_; ++at) {
            least = smaller(least, recent_[at]);
        }
        if (runs_ <= window || least >= value_ * 4 || least * 4 <= value_) { value_ = least; }
    }

private:
    static constexpr std::size_t window = 4;

    duration value_;
    duration recent_[window] = {};
    std::uint64_t runs_ = 0;
};

} // namespace tessera::detail
