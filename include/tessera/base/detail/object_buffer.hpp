// An array of values of any movable type. It stands in for `std::pmr::vector` where each of a
// user's types gets an instance, since that compiles some eighty functions for every one.
#pragma once

#include <tessera/base/detail/buffer.hpp>

namespace tessera::detail {

/// A `buffer` that builds and destroys its values. If a move throws while it grows, it keeps them
/// all, but some may have been moved from.
template <class T>
class object_buffer : untyped_buffer {
public:
    explicit object_buffer(memory_resource& memory) noexcept
        : untyped_buffer{memory, sizeof(T), alignof(T)} {}
    object_buffer(object_buffer&& other) noexcept = default;
    ~object_buffer() { clear(); }

    using untyped_buffer::capacity;
    using untyped_buffer::empty;
    using untyped_buffer::memory;
    using untyped_buffer::size;

    [[nodiscard]] TESSERA_DETAIL_INLINE T* data() const noexcept { return static_cast<T*>(data_); }
    [[nodiscard]] TESSERA_DETAIL_INLINE T* begin() const noexcept { return data(); }
    [[nodiscard]] TESSERA_DETAIL_INLINE T* end() const noexcept { return data() + size_; }
    [[nodiscard]] TESSERA_DETAIL_INLINE T& operator[](std::size_t at) const noexcept {
        return data()[at];
    }
    [[nodiscard]] TESSERA_DETAIL_INLINE T& back() const noexcept { return data()[size_ - 1]; }

    /// Gives it exactly this capacity, if it has less.
    TESSERA_DETAIL_NOINLINE void reserve(std::size_t count) {
        if (count <= capacity()) { return; }
        object_buffer fresh{memory()};
        fresh.reallocate(count);
        fresh.append_moved(begin(), end());
        swap(fresh);
    }

    /// No argument may be one of its own values.
    template <class... Args>
    TESSERA_DETAIL_INLINE void emplace_back(Args&&... args) {
        make_room(1);
        ::new (static_cast<void*>(end())) T(static_cast<Args&&>(args)...);
        ++size_;
    }
    TESSERA_DETAIL_INLINE void push_back(T&& value) { emplace_back(static_cast<T&&>(value)); }

    void append_moved(T* first, T* last) {
        make_room(static_cast<std::size_t>(last - first));
        T* out = end();
        const scope_guard count{[&] { size_ = static_cast<std::size_t>(out - data()); }};
        for (; first != last; ++first, ++out) {
            ::new (static_cast<void*>(out)) T(static_cast<T&&>(*first));
        }
    }

    /// Destroys the values from `count` on.
    void shrink_to(std::size_t count) noexcept {
        for (T* doomed = data() + count; doomed != end(); ++doomed) { doomed->~T(); }
        size_ = count;
    }
    TESSERA_DETAIL_INLINE void pop_back() noexcept { shrink_to(size_ - 1); }
    TESSERA_DETAIL_INLINE void clear() noexcept { shrink_to(0); }

    /// Keeps the order of the rest.
    template <class Predicate>
    void erase_if(Predicate doomed) {
        T* kept = begin();
        for (T* each = begin(); each != end(); ++each) {
            if (doomed(*each)) { continue; }
            if (kept != each) { *kept = static_cast<T&&>(*each); }
            ++kept;
        }
        shrink_to(static_cast<std::size_t>(kept - begin()));
    }

    void swap(object_buffer& other) noexcept { untyped_buffer::swap(other); }

private:
    TESSERA_DETAIL_INLINE void make_room(std::size_t count) {
        if (count > capacity() - size_) [[unlikely]] {
            reserve(larger(size_ + count, capacity() * 2));
        }
    }
};

} // namespace tessera::detail
