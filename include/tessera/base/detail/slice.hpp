// A view of an array of one of the library's own types.
#pragma once

#include <tessera/base/detail/config.hpp>

#include <cstddef>
#include <span>
#include <type_traits>

namespace tessera::detail {

/// The part of `std::span` that the library uses. Each instance of that drags in the range
/// concepts, and with dozens of element types this was an eighth of the time to compile a small
/// program.
template <class T>
class slice {
public:
    slice() = default;
    TESSERA_DETAIL_INLINE constexpr slice(T* first, std::size_t count) noexcept
        : data_{first}, size_{count} {}
    template <std::size_t Count>
    constexpr slice(T (&all)[Count]) noexcept : data_{all}, size_{Count} {}
    template <class Range>
        requires requires(Range& all, T*& first) { first = all.data(); }
    TESSERA_DETAIL_INLINE constexpr slice(Range&& all) noexcept
        : data_{all.data()}, size_{all.size()} {}

    [[nodiscard]] TESSERA_DETAIL_INLINE constexpr T* data() const noexcept { return data_; }
    [[nodiscard]] TESSERA_DETAIL_INLINE constexpr std::size_t size() const noexcept {
        return size_;
    }
    [[nodiscard]] TESSERA_DETAIL_INLINE constexpr bool empty() const noexcept { return size_ == 0; }
    [[nodiscard]] TESSERA_DETAIL_INLINE constexpr T* begin() const noexcept { return data_; }
    [[nodiscard]] TESSERA_DETAIL_INLINE constexpr T* end() const noexcept { return data_ + size_; }
    [[nodiscard]] TESSERA_DETAIL_INLINE constexpr T& operator[](std::size_t at) const noexcept {
        return data_[at];
    }
    [[nodiscard]] constexpr T& front() const noexcept { return *data_; }
    [[nodiscard]] constexpr T& back() const noexcept { return data_[size_ - 1]; }

    [[nodiscard]] constexpr slice first(std::size_t count) const noexcept { return {data_, count}; }
    [[nodiscard]] constexpr slice subspan(std::size_t from) const noexcept {
        return {data_ + from, size_ - from};
    }
    [[nodiscard]] constexpr slice subspan(std::size_t from, std::size_t count) const noexcept {
        return {data_ + from, count};
    }

private:
    T* data_ = nullptr;
    std::size_t size_ = 0;
};

} // namespace tessera::detail
