// Hands out ranges of something that lives elsewhere.
#pragma once

#include <tessera/base/detail/buffer.hpp>

namespace tessera::detail {

/// First fit. Freed neighbours merge.
class range_allocator {
public:
    static constexpr std::size_t no_room = ~std::size_t{0};

    explicit range_allocator(memory_resource& memory) noexcept : gaps_{memory} {}

    /// Forgets every range, and frees all of `[0, size)`.
    void reset(std::size_t size) {
        gaps_.clear();
        taken_ = 0;
        if (size != 0) { gaps_.push_back({0, size}); }
    }

    /// The start of a range of `size`, which is not zero, or `no_room`.
    [[nodiscard]] std::size_t take(std::size_t size) {
        gaps_.make_room(taken_ + 2 - gaps_.size()); // so that giving back cannot fail
        for (gap& each : gaps_) {
            if (each.last - each.first < size) { continue; }
            const std::size_t first = std::exchange(each.first, each.first + size);
            if (each.first == each.last) { erase(each); }
            ++taken_;
            return first;
        }
        return no_room;
    }

    void give_back(std::size_t first, std::size_t size) noexcept {
        --taken_;
        gap* next = gaps_.begin();
        while (next != gaps_.end() && next->first < first) { ++next; }
        const bool joins_next = next != gaps_.end() && next->first == first + size;
        if (next != gaps_.begin() && next[-1].last == first) {
            next[-1].last = joins_next ? next->last : first + size;
            if (joins_next) { erase(*next); }
        } else if (joins_next) {
            next->first = first;
        } else {
            std::memmove(next + 1, next, bytes_from(next));
            *next = {first, first + size};
            gaps_.set_size(gaps_.size() + 1);
        }
    }

private:
    struct gap {
        std::size_t first;
        std::size_t last;
    };

    [[nodiscard]] std::size_t bytes_from(const gap* first) const noexcept {
        return static_cast<std::size_t>(gaps_.end() - first) * sizeof(gap);
    }
    void erase(gap& doomed) noexcept {
        std::memmove(&doomed, &doomed + 1, bytes_from(&doomed + 1));
        gaps_.pop_back();
    }

    buffer<gap> gaps_; ///< ascending
    std::size_t taken_ = 0;
};

} // namespace tessera::detail
