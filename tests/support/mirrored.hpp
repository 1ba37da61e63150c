// Reads a mirror's host buffers as a shader would. It does not need Catch2.
#pragma once

#include <tessera/mirror/render_batch.hpp>

#include <cstring>
#include <stdexcept>

namespace test {

template <class T>
[[nodiscard]] T element_of(std::span<const std::byte> bytes, std::size_t index) {
    if (index >= bytes.size() / sizeof(T)) { throw std::out_of_range{"read past a buffer's end"}; }
    T value;
    std::memcpy(static_cast<void*>(&value), bytes.data() + index * sizeof(T), sizeof(T));
    return value;
}

/// What an instance finds in a property, through the pointer buffer if its mode says so.
template <class T, class Buffer>
[[nodiscard]] T shader_reads(const tessera::render_batch<Buffer>& batch,
                             const tessera::shader_property& property, std::uint32_t instance) {
    const std::uint32_t index =
        property.mode == tessera::update_mode::each_update
            ? instance
            : element_of<std::uint32_t>(batch.pointers()->bytes(), instance);
    return element_of<T>(batch.buffer(property.name).bytes(), index);
}

} // namespace test
