// Counting the calls that are using an object, so that it cannot go away under them.
#pragma once

#include <tessera/base/failure.hpp>

#include <atomic>
#include <utility>

namespace tessera::detail {

/// `object` is as "a query", and `action` as "destroyed".
inline void require_idle(std::uint32_t uses, const char* object, const char* action) {
    if (uses != 0) [[unlikely]] {
        fail({object, " was ", action, " while it was in use"},
             "Keep it where it is until its call has returned, or its loop has ended.");
    }
}

/// Adds one to a count while it, or a copy of it, lives.
class counted_use {
public:
    counted_use() = default;
    /// A null count is left alone.
    TESSERA_DETAIL_INLINE explicit counted_use(std::atomic<std::uint32_t>* count) noexcept
        : count_{count} {
        if (count_ != nullptr) { count_->fetch_add(1, std::memory_order_relaxed); }
    }
    TESSERA_DETAIL_INLINE counted_use(const counted_use& other) noexcept
        : counted_use{other.count_} {}
    TESSERA_DETAIL_INLINE counted_use(counted_use&& other) noexcept : count_{other.count_} {
        other.count_ = nullptr;
    }
    TESSERA_DETAIL_INLINE counted_use& operator=(counted_use other) noexcept {
        std::swap(count_, other.count_);
        return *this;
    }
    TESSERA_DETAIL_INLINE ~counted_use() { unlock(); }

    /// Ends this use early.
    TESSERA_DETAIL_INLINE void unlock() noexcept {
        if (count_ != nullptr) { count_->fetch_sub(1, std::memory_order_relaxed); }
        count_ = nullptr;
    }

private:
    std::atomic<std::uint32_t>* count_ = nullptr;
};

} // namespace tessera::detail
