// Arrays of plain values. They compile faster than `std::pmr::vector`, and run faster unoptimised.
#pragma once

#include <tessera/base/detail/memory.hpp>

#include <span>

namespace tessera::detail {

/// A growing array of trivially copyable values.
template <class T>
class buffer {
public:
    explicit buffer(memory_resource& memory) noexcept : memory_{&memory} {}
    buffer(buffer&& other) noexcept : memory_{other.memory_} { swap(other); }
    buffer& operator=(buffer&& other) noexcept {
        swap(other);
        return *this;
    }
    ~buffer() {
        if (data_ != nullptr) { free_array(*memory_, data_, capacity_); }
    }

    [[nodiscard]] TESSERA_DETAIL_INLINE std::size_t size() const noexcept { return size_; }
    [[nodiscard]] TESSERA_DETAIL_INLINE bool empty() const noexcept { return size_ == 0; }
    [[nodiscard]] TESSERA_DETAIL_INLINE std::size_t capacity() const noexcept { return capacity_; }
    [[nodiscard]] TESSERA_DETAIL_INLINE T* data() const noexcept { return data_; }
    [[nodiscard]] TESSERA_DETAIL_INLINE T* begin() const noexcept { return data_; }
    [[nodiscard]] TESSERA_DETAIL_INLINE T* end() const noexcept { return data_ + size_; }
    [[nodiscard]] TESSERA_DETAIL_INLINE T& operator[](std::size_t at) const noexcept {
        return data_[at];
    }
    [[nodiscard]] T& back() const noexcept { return data_[size_ - 1]; }
    [[nodiscard]] std::span<T> view() const noexcept { return {data_, size_}; }
    [[nodiscard]] memory_resource& memory() const noexcept { return *memory_; }

    /// After this, `count` more values can be pushed without failing.
    TESSERA_DETAIL_INLINE void make_room(std::size_t count) {
        if (count > capacity_ - size_) [[unlikely]] {
            reallocate(larger(size_ + count, capacity_ * 2));
        }
    }
    TESSERA_DETAIL_INLINE void push_back(T value) {
        make_room(1);
        data_[size_++] = value;
    }
    /// Adds `count` unset values and returns the first.
    TESSERA_DETAIL_INLINE T* extend(std::size_t count) {
        make_room(count);
        size_ += count;
        return data_ + size_ - count;
    }
    void append(std::span<const T> values) {
        T* out = extend(values.size());
        for (const T& value : values) { *out++ = value; }
    }
    /// Grows to `count` values if it has fewer.
    void pad_to(std::size_t count, T filler) {
        if (count > size_) { make_room(count - size_); }
        while (size_ < count) { data_[size_++] = filler; }
    }

    /// Sets the size, to no more than the capacity.
    TESSERA_DETAIL_INLINE void set_size(std::size_t count) noexcept { size_ = count; }
    void pop_back() noexcept { --size_; }
    void clear() noexcept { size_ = 0; }

    /// Keeps the order of the rest.
    template <class Predicate>
    void erase_if(Predicate doomed) {
        std::size_t kept = 0;
        for (T& value : *this) {
            if (!doomed(value)) { data_[kept++] = value; }
        }
        size_ = kept;
    }

    void shrink_to_fit() {
        if (size_ < capacity_) { reallocate(size_); }
    }
    /// Empties the buffer and gives its memory back.
    void reset() noexcept { buffer{*memory_}.swap(*this); }

    void swap(buffer& other) noexcept {
        std::swap(data_, other.data_);
        std::swap(size_, other.size_);
        std::swap(capacity_, other.capacity_);
        std::swap(memory_, other.memory_);
    }

    /// Sets the capacity, to no less than the size.
    TESSERA_DETAIL_COLD void reallocate(std::size_t capacity) {
        static_assert(std::is_trivially_copyable_v<T>);
        T* data = capacity == 0 ? nullptr : allocate_array<T>(*memory_, capacity);
        if (data != nullptr && size_ != 0) {
            std::memcpy(static_cast<void*>(data), static_cast<void*>(data_), size_ * sizeof(T));
        }
        free_array(*memory_, data_, capacity_);
        data_ = data;
        capacity_ = capacity;
    }

private:
    T* data_ = nullptr;
    std::size_t size_ = 0;
    std::size_t capacity_ = 0;
    memory_resource* memory_;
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
