// Memory for many short-lived values that never move.
#pragma once

#include <tessera/base/detail/buffer.hpp>

namespace tessera::detail {

/// Hands out memory in order and takes it all back at once, keeping its pages for the next round.
class arena {
public:
    explicit arena(memory_resource& memory) noexcept : pages_{memory} {}
    arena(arena&& other) noexcept : pages_{other.pages_.memory()} { swap(other); }
    arena& operator=(arena&& other) noexcept {
        swap(other);
        return *this;
    }
    ~arena() { reset(); }

    /// `size` is at least one.
    [[nodiscard]] TESSERA_DETAIL_INLINE void* allocate(std::size_t size, std::size_t alignment) {
        while (true) {
            const std::size_t padding =
                (0 - reinterpret_cast<std::uintptr_t>(next_)) & (alignment - 1);
            if (padding + size <= static_cast<std::size_t>(end_ - next_)) [[likely]] {
                next_ += padding + size;
                return next_ - size;
            }
            open_page(size + alignment);
        }
    }

    [[nodiscard]] std::size_t bytes() const noexcept {
        std::size_t total = 0;
        for (const page& each : pages_) { total += each.size; }
        return total;
    }

    void rewind() noexcept {
        next_ = end_ = nullptr;
        opened_ = 0;
    }

    /// Rewinds and gives the pages back.
    void reset() noexcept {
        for (const page& each : pages_) {
            pages_.memory().deallocate(each.data, each.size, alignof(std::max_align_t));
        }
        pages_.reset();
        rewind();
    }

private:
    struct page {
        std::byte* data;
        std::size_t size;
    };

    TESSERA_DETAIL_COLD void open_page(std::size_t least) {
        if (opened_ == pages_.size()) {
            const std::size_t size =
                larger(least, std::size_t{256} << smaller<std::size_t>(opened_, 8));
            pages_.make_room(1);
            void* data = pages_.memory().allocate(size, alignof(std::max_align_t));
            pages_.push_back({static_cast<std::byte*>(data), size});
        }
        next_ = pages_[opened_].data;
        end_ = next_ + pages_[opened_++].size;
    }

    void swap(arena& other) noexcept {
        pages_.swap(other.pages_);
        std::swap(next_, other.next_);
        std::swap(end_, other.end_);
        std::swap(opened_, other.opened_);
    }

    std::byte* next_ = nullptr;
    std::byte* end_ = nullptr;
    std::size_t opened_ = 0;
    buffer<page> pages_;
};

} // namespace tessera::detail
