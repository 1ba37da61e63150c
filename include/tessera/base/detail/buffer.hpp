// Arrays of plain values. They compile faster than `std::pmr::vector`, and run faster unoptimised.
#pragma once

#include <tessera/base/detail/memory.hpp>
#include <tessera/base/detail/slice.hpp>
#include <tessera/base/entity.hpp>

#include <span>

namespace tessera::detail {

/// The part of a buffer that does not depend on its type, and so is compiled once.
class untyped_buffer {
public:
    untyped_buffer& operator=(untyped_buffer&& other) noexcept {
        swap(other);
        return *this;
    }
    ~untyped_buffer() { reset(); }

    [[nodiscard]] TESSERA_DETAIL_INLINE std::size_t size() const noexcept { return size_; }
    [[nodiscard]] TESSERA_DETAIL_INLINE bool empty() const noexcept { return size_ == 0; }
    [[nodiscard]] TESSERA_DETAIL_INLINE std::size_t capacity() const noexcept { return capacity_; }
    [[nodiscard]] memory_resource& memory() const noexcept { return *memory_; }

    /// After this, `count` more values can be pushed without failing.
    TESSERA_DETAIL_INLINE void make_room(std::size_t count) {
        if (count > capacity_ - size_) [[unlikely]] { grow(count); }
    }

    /// Sets the size, to no more than the capacity.
    TESSERA_DETAIL_INLINE void set_size(std::size_t count) noexcept { size_ = count; }
    TESSERA_DETAIL_INLINE void pop_back() noexcept { --size_; }
    TESSERA_DETAIL_INLINE void clear() noexcept { size_ = 0; }

    /// Sets the capacity, to no less than the size.
    void reallocate(std::size_t capacity);
    void shrink_to_fit();
    /// Empties the buffer and gives its memory back.
    void reset() noexcept;

    /// The two hold one type.
    void swap(untyped_buffer& other) noexcept {
        std::swap(data_, other.data_);
        std::swap(size_, other.size_);
        std::swap(capacity_, other.capacity_);
        std::swap(memory_, other.memory_);
    }

protected:
    untyped_buffer(memory_resource& memory, std::uint32_t stride, std::uint32_t alignment) noexcept
        : memory_{&memory}, stride_{stride}, alignment_{alignment} {}
    untyped_buffer(untyped_buffer&& other) noexcept
        : untyped_buffer{*other.memory_, other.stride_, other.alignment_} {
        swap(other);
    }

    void append_values(const void* values, std::size_t count);

    void* data_ = nullptr;
    std::size_t size_ = 0;

private:
    void grow(std::size_t count);

    std::size_t capacity_ = 0;
    memory_resource* memory_;
    std::uint32_t stride_;
    std::uint32_t alignment_;
};

/// A growing array of trivially copyable values.
template <class T>
class buffer : public untyped_buffer {
public:
    /// A `std::span` for the types that the public calls hand out.
    using view_type = std::conditional_t<std::is_arithmetic_v<T> || std::is_enum_v<T> ||
                                             std::is_same_v<T, entity>,
                                         std::span<T>, slice<T>>;

    explicit buffer(memory_resource& memory) noexcept
        : untyped_buffer{memory, sizeof(T), alignof(T)} {
        static_assert(std::is_trivially_copyable_v<T>);
    }

    [[nodiscard]] TESSERA_DETAIL_INLINE T* data() const noexcept { return static_cast<T*>(data_); }
    [[nodiscard]] TESSERA_DETAIL_INLINE T* begin() const noexcept { return data(); }
    [[nodiscard]] TESSERA_DETAIL_INLINE T* end() const noexcept { return data() + size_; }
    [[nodiscard]] TESSERA_DETAIL_INLINE T& operator[](std::size_t at) const noexcept {
        return data()[at];
    }
    [[nodiscard]] T& back() const noexcept { return data()[size_ - 1]; }
    [[nodiscard]] view_type view() const noexcept { return {data(), size_}; }

    TESSERA_DETAIL_INLINE void push_back(T value) { *extend(1) = value; }

    /// Adds `count` unset values and returns the first.
    TESSERA_DETAIL_INLINE T* extend(std::size_t count) {
        make_room(count);
        size_ += count;
        return end() - count;
    }

    void append(slice<const T> values) { append_values(values.data(), values.size()); }

    /// Moves up the values from `at` on.
    void insert(std::size_t at, T value) {
        for (T* gap = extend(1); gap != data() + at; --gap) { *gap = gap[-1]; }
        data()[at] = value;
    }

    /// Grows to `count` values if it has fewer.
    void pad_to(std::size_t count, T filler) {
        if (count <= size_) { return; }
        for (T* added = extend(count - size_); added != end(); ++added) { *added = filler; }
    }

    /// Keeps the order of the rest.
    template <class Predicate>
    void erase_if(Predicate doomed) {
        std::size_t kept = 0;
        for (T& value : *this) {
            if (!doomed(value)) { data()[kept++] = value; }
        }
        size_ = kept;
    }

    /// Sorts the values from `first` on. Equal ones end in no stated order.
    template <class Less>
    void sort(Less less, std::size_t first = 0) {
        shell_sort(data() + first, size_ - first, less);
    }
};

/// Borrows a buffer's memory for one scope. A nested scope finds it gone and allocates its own, so
/// callbacks can re-enter while the usual case allocates nothing.
template <class T>
class lease : public buffer<T> {
public:
    // NOLINTNEXTLINE(bugprone-use-after-move): the emptied buffer is where the memory goes back
    explicit lease(buffer<T>& spare) noexcept : buffer<T>{std::move(spare)}, spare_{spare} {
        this->clear();
    }
    lease(const lease&) = delete;
    lease& operator=(const lease&) = delete;
    ~lease() {
        if (this->capacity() > spare_.capacity()) { this->swap(spare_); }
    }

private:
    buffer<T>& spare_;
};

} // namespace tessera::detail

#if !defined(TESSERA_COMPILED)
#include <tessera/base/detail/buffer.ipp>
#endif
