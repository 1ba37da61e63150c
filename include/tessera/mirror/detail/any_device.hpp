// A device and its buffers, with their types erased.
#pragma once

#include <tessera/base/detail/memory.hpp>
#include <tessera/mirror/device.hpp>

namespace tessera::detail {

template <class Device>
using buffer_of = decltype(std::declval<Device&>().make_buffer());

struct any_device {
    void* device;
    void* (*create)(void* device, memory_resource& memory);
    void (*destroy)(memory_resource& memory, void* target) noexcept;
    bool (*allocate)(void* target, std::size_t size);
    bool (*write)(void* target, std::size_t offset, std::span<const std::byte> bytes);
    bool (*lost)(void* target);
};

/// Cuts an allocation down to what a kind of buffer can hold. Such a buffer fails a write past its
/// end, so a batch fails only when its values do not fit, and not when its spare room does not.
template <class Buffer>
struct size_limit {
    [[nodiscard]] static std::size_t apply(const Buffer& /*target*/, std::size_t size) noexcept {
        return size;
    }
};

template <class Buffer>
struct held_buffer {
    template <class Device>
    explicit held_buffer(Device* device) : value(device->make_buffer()) {}
    [[nodiscard]] static Buffer& in(void* target) noexcept {
        return static_cast<held_buffer*>(target)->value;
    }

    Buffer value;
};

template <class Device>
[[nodiscard]] any_device erase_device(Device& device) noexcept {
    using held = held_buffer<buffer_of<Device>>;
    return {
        .device = address_of(device),
        .create = [](void* erased, memory_resource& memory) -> void* {
            return make<held>(memory, static_cast<Device*>(erased));
        },
        .destroy = unmake_as<held>,
        .allocate =
            [](void* target, std::size_t size) {
                auto& typed = held::in(target);
                return typed.allocate(size_limit<buffer_of<Device>>::apply(typed, size));
            },
        .write =
            [](void* target, std::size_t offset, std::span<const std::byte> bytes) {
                return held::in(target).write(offset, bytes);
            },
        .lost = [](void* target) { return held::in(target).lost(); },
    };
}

} // namespace tessera::detail
