// Mirror buffers in memory that the CPU can write: the heap, or a mapping of GPU memory.
#pragma once

#include <tessera/base/failure.hpp>
#include <tessera/mirror/detail/range_allocator.hpp>
#include <tessera/mirror/device.hpp>

#include <bit>

namespace tessera {

class host_device;

/// A `mirror_buffer` of plain bytes. It must not outlive its device.
class host_buffer : detail::pinned {
public:
    ~host_buffer() { release(); }

    /// Gives the buffer a size, and discards what it held. False if the device's mapping has no
    /// room.
    [[nodiscard]] bool allocate(std::size_t size);
    /// Copies bytes in at an offset. False if they pass the end, or the buffer is lost.
    [[nodiscard]] bool write(std::size_t offset, std::span<const std::byte> bytes) noexcept {
        if (offset > size_ || bytes.size() > size_ - offset || lost()) { return false; }
        if (!bytes.empty()) { std::memcpy(data_ + offset, bytes.data(), bytes.size()); }
        return true;
    }
    /// Whether the device was remapped since `allocate`.
    [[nodiscard]] bool lost() const noexcept;

    /// The whole buffer. The next sync may move it.
    [[nodiscard]] std::span<const std::byte> bytes() const noexcept { return {data_, size_}; }
    /// Where the buffer starts in the device's mapping; zero on the heap.
    [[nodiscard]] std::size_t offset() const noexcept { return offset_; }

private:
    friend host_device;

    explicit host_buffer(host_device& device) noexcept : device_{device} {}
    void release() noexcept;

    host_device& device_;
    std::byte* data_ = nullptr;
    std::size_t size_ = 0;
    std::size_t offset_ = 0;
    std::uint64_t mapping_ = 0;
};

/// A `mirror_device` whose buffers are written with `memcpy`, and never read. One thread uses it at
/// a time.
class host_device : detail::pinned {
public:
    /// A device whose buffers are allocated from `memory`.
    explicit host_device(
        std::pmr::memory_resource* memory = std::pmr::get_default_resource()) noexcept
        : memory_{*memory}, ranges_{*memory} {}

    /// A device whose buffers are parts of `mapping`, at offsets that are multiples of `alignment`.
    explicit host_device(std::span<std::byte> mapping, std::size_t alignment = 256,
                         std::pmr::memory_resource* memory = std::pmr::get_default_resource())
        : memory_{*memory}, ranges_{*memory}, alignment_{alignment} {
        if (!std::has_single_bit(alignment)) {
            detail::fail({"a host_device was given an alignment of ", alignment},
                         "Pass a power of two.");
        }
        remap(mapping);
    }

    /// Moves to another mapping, because the last was too small or has gone. Every buffer is lost,
    /// so the next sync fills the new one.
    void remap(std::span<std::byte> mapping) {
        ranges_.reset(mapping.size());
        base_ = mapping.data();
        ++mapping_;
    }

    /// Makes a buffer of no bytes, for `allocate` to size.
    [[nodiscard]] host_buffer make_buffer() noexcept { return host_buffer{*this}; }

private:
    friend host_buffer;

    detail::memory_resource& memory_;
    detail::range_allocator ranges_;
    std::size_t alignment_ = detail::cache_line;
    std::byte* base_ = nullptr;
    std::uint64_t mapping_ = 0; ///< counts mappings; zero is the heap
};

inline bool host_buffer::lost() const noexcept { return mapping_ != device_.mapping_; }

} // namespace tessera

#if !defined(TESSERA_COMPILED)
#include <tessera/mirror/detail/host_device.ipp>
#endif
