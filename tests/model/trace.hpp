// A run of the model as plain bytes, so that it can be seeded, fuzzed, shrunk and replayed.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <random>
#include <utility>
#include <vector>

namespace model {

/// The choices of one operation. The first step of a trace sets the run up instead.
using step = std::array<std::uint8_t, 12>;
using trace = std::vector<step>;

/// Draws choices from a step. Zero bytes give zeros, so make zero the simplest choice.
class choices {
public:
    explicit choices(const step& bytes = {}) : bytes_{bytes} {}

    std::size_t below(std::size_t limit) {
        std::size_t drawn = next();
        if (limit > 256) { drawn = drawn << 8U | next(); }
        return drawn % limit;
    }

private:
    /// Past the end of the step, it stirs what came before.
    std::size_t next() {
        const std::uint8_t byte = bytes_[used_ % bytes_.size()];
        stirred_ = (stirred_ + byte) * 2654435761U;
        return used_++ < bytes_.size() ? byte : stirred_ >> 24U;
    }

    step bytes_;
    std::size_t used_ = 0;
    std::uint32_t stirred_ = 0;
};

inline trace random_trace(std::uint32_t seed, std::size_t length) {
    std::mt19937 random{seed};
    trace steps(length);
    for (step& each : steps) {
        for (std::uint8_t& byte : each) { byte = static_cast<std::uint8_t>(random()); }
    }
    return steps;
}

/// Drops steps and zeroes choices for as long as the trace still fails.
inline trace shrink(trace steps, const std::function<bool(const trace&)>& fails) {
    for (bool shrunk = true; std::exchange(shrunk, false);) {
        const auto accept = [&](const trace& candidate) {
            if (candidate == steps || !fails(candidate)) { return false; }
            steps = candidate;
            return shrunk = true;
        };
        for (std::size_t width = steps.size() / 2; width != 0; width /= 2) {
            for (std::size_t at = 1; at + width <= steps.size();) {
                trace shorter = steps;
                const auto first = shorter.begin() + static_cast<std::ptrdiff_t>(at);
                shorter.erase(first, first + static_cast<std::ptrdiff_t>(width));
                if (!accept(shorter)) { at += width; }
            }
        }
        for (std::size_t at = 0; at < steps.size() * step{}.size(); ++at) {
            trace simpler = steps;
            simpler[at / step{}.size()][at % step{}.size()] = 0;
            accept(simpler);
        }
    }
    return steps;
}

} // namespace model
