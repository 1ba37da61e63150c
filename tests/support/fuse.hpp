// Picks which of a run of steps fails.
#pragma once

#include <atomic>
#include <cstddef>

namespace test {

/// It blows once, and then lets every step pass again.
class fuse {
public:
    /// Lets `steps` steps pass and fails the next.
    void blow_after(std::size_t steps) noexcept {
        left_ = static_cast<std::ptrdiff_t>(steps);
        blown_ = false;
    }
    /// Returns whether it blew since `blow_after`.
    bool disarm() noexcept {
        left_ = -1;
        return blown_.exchange(false);
    }

    /// Counts one step, and says whether that one has to fail.
    [[nodiscard]] bool blows() noexcept {
        if (left_ < 0) { return false; }
        if (left_-- != 0) { return false; }
        blown_ = true;
        return true;
    }

private:
    std::atomic<std::ptrdiff_t> left_{-1};
    std::atomic<bool> blown_{false};
};

} // namespace test
