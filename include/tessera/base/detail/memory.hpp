// Raw memory from a `std::pmr::memory_resource`.
#pragma once

#include <tessera/base/detail/config.hpp>
#include <tessera/base/detail/mutex.hpp>
#include <tessera/base/detail/utility.hpp>

#include <atomic>
#include <cstddef>
#include <cstring>
#include <memory_resource>
#include <new>

namespace tessera::detail {

using memory_resource = std::pmr::memory_resource;

inline constexpr std::size_t cache_line = 64;

[[nodiscard]] constexpr std::size_t round_up(std::size_t size, std::size_t alignment) noexcept {
    return (size + alignment - 1) & ~(alignment - 1);
}

[[nodiscard]] inline bool is_within(const void* address, const void* first,
                                    std::size_t size) noexcept {
    return reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(first) <
           size;
}

/// Memory for an object, which goes back unless it is taken. It is no template, since each type's
/// own guard would be compiled anew.
class object_room : pinned {
public:
    object_room(memory_resource& memory, std::size_t size, std::size_t alignment)
        : place{memory.allocate(size, alignment)}, memory_{memory}, size_{size},
          alignment_{alignment} {}
    ~object_room() {
        if (place != nullptr) { memory_.deallocate(place, size_, alignment_); }
    }

    void* place; ///< null once it is taken

private:
    memory_resource& memory_;
    std::size_t size_;
    std::size_t alignment_;
};

template <class T, class... Args>
[[nodiscard]] T* make(memory_resource& memory, Args&&... args) {
    object_room room{memory, sizeof(T), alignof(T)};
    T* const object = ::new (room.place) T(static_cast<Args&&>(args)...);
    room.place = nullptr;
    return object;
}

/// Undoes `make<T>` for an owner that knows the object only as a `Base`, which may be void.
template <class T, class Base>
void unmake_as(memory_resource& memory, Base* object) noexcept {
    T* const doomed = static_cast<T*>(object);
    doomed->~T();
    memory.deallocate(doomed, sizeof(T), alignof(T));
}

/// Undoes `make` and nulls the pointer, which may be null already.
template <class T>
void unmake(memory_resource& memory, T*& object) noexcept {
    T* const doomed = object;
    object = nullptr;
    if (doomed != nullptr) { detail::unmake_as<T>(memory, doomed); }
}

/// Move assignment for a type whose members have to be destroyed in their usual order.
template <class T>
void rebuild(T& target, T& from) noexcept {
    T taken{std::move(from)};
    target.~T();
    ::new (static_cast<void*>(&target)) T{std::move(taken)};
}

/// `memcpy` for a size known only at run time, without the call when the size is small.
TESSERA_DETAIL_INLINE void copy_bytes(void* to, const void* from, std::size_t size) noexcept {
    auto* out = static_cast<std::byte*>(to);
    const auto* in = static_cast<const std::byte*>(from);
    if (size - 8 <= 8) {
        std::memcpy(out, in, 8);
        std::memcpy(out + size - 8, in + size - 8, 8);
    } else if (size - 4 < 4) {
        std::memcpy(out, in, 4);
        std::memcpy(out + size - 4, in + size - 4, 4);
    } else if (size - 16 <= 16) {
        std::memcpy(out, in, 16);
        std::memcpy(out + size - 16, in + size - 16, 16);
    } else {
        std::memcpy(out, in, size);
    }
}

/// Lets parallel systems allocate from a resource that is not thread-safe.
class serialised_resource final : public memory_resource {
public:
    explicit serialised_resource(memory_resource& upstream) noexcept : upstream_{upstream} {}
    [[nodiscard]] memory_resource& upstream() const noexcept { return upstream_; }

private:
    void* do_allocate(std::size_t size, std::size_t alignment) override {
        const scoped_lock lock{mutex_};
        return upstream_.allocate(size, alignment);
    }
    void do_deallocate(void* block, std::size_t size, std::size_t alignment) override {
        const scoped_lock lock{mutex_};
        upstream_.deallocate(block, size, alignment);
    }
    [[nodiscard]] bool do_is_equal(const memory_resource& other) const noexcept override {
        return this == &other;
    }

    memory_resource& upstream_;
    mutex mutex_;
};

} // namespace tessera::detail
