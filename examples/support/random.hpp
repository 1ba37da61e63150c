// Random numbers that are the same with every standard library, unlike <random>'s distributions.
#pragma once

#include <cstdint>

namespace example {

/// SplitMix64. Neighbouring seeds give unrelated sequences, so each entity can have its own.
class random {
public:
    explicit random(std::uint64_t seed) : state_{seed} {}

    /// Uniform, from `low` to `high`.
    float between(float low, float high) {
        std::uint64_t bits = state_ += 0x9E3779B97F4A7C15U;
        bits = (bits ^ (bits >> 30U)) * 0xBF58476D1CE4E5B9U;
        bits = (bits ^ (bits >> 27U)) * 0x94D049BB133111EBU;
        return low + (high - low) * static_cast<float>(bits >> 40U) * 0x1p-24F;
    }

private:
    std::uint64_t state_;
};

} // namespace example
