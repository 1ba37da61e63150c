// A queue whose items keep their numbers.
#pragma once

#if !defined(TESSERA_DETAIL_SINGLE_HEADER)
#include <tessera/base/detail/buffer.hpp>
#endif

namespace tessera::detail::net {

/// Items are numbered from zero in the order of their arrival, and leave in that order.
template <class T>
class fifo {
public:
    explicit fifo(memory_resource& memory) noexcept : items_{memory} {}

    /// The number of the oldest item.
    [[nodiscard]] std::uint64_t first() const noexcept { return first_; }
    /// The number that the next item will get.
    [[nodiscard]] std::uint64_t next() const noexcept { return offset_ + items_.size(); }
    [[nodiscard]] std::uint64_t size() const noexcept { return next() - first_; }
    [[nodiscard]] bool empty() const noexcept { return size() == 0; }

    [[nodiscard]] T& operator[](std::uint64_t number) const noexcept {
        return items_[static_cast<std::size_t>(number - offset_)];
    }
    [[nodiscard]] T& front() const noexcept { return (*this)[first_]; }
    [[nodiscard]] T* begin() const noexcept { return items_.data() + (first_ - offset_); }
    [[nodiscard]] T* end() const noexcept { return items_.end(); }

    void push(T item) { items_.push_back(item); }
    /// Adds `count` unset items, side by side, and returns the first.
    [[nodiscard]] T* extend(std::size_t count) { return items_.extend(count); }

    void drop(std::uint64_t count = 1) noexcept {
        first_ += count;
        const auto kept = static_cast<std::size_t>(size());
        if (count == 0 || first_ - offset_ < kept) { return; }
        std::memmove(items_.data(), begin(), kept * sizeof(T));
        items_.set_size(kept);
        offset_ = first_;
    }

private:
    buffer<T> items_;
    std::uint64_t offset_ = 0; ///< the number of `items_[0]`
    std::uint64_t first_ = 0;
};

} // namespace tessera::detail::net
