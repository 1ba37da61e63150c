// What a mirror needs from a graphics API.
#pragma once

#include <concepts>
#include <cstddef>
#include <span>

namespace tessera {

/// Bytes that a shader can read. A buffer need not be movable.
///
/// - `allocate(size)` gives it that size, and may discard what it held.
/// - `write(offset, bytes)` copies into it before returning. The range is inside it, and not empty.
/// - `lost()` says that its contents have gone since `allocate`. Every sync asks.
///
/// The first two return false if they failed.
template <class T>
concept mirror_buffer = requires(T& buffer, std::size_t size, std::span<const std::byte> bytes) {
    { buffer.allocate(size) } -> std::same_as<bool>;
    { buffer.write(size, bytes) } -> std::same_as<bool>;
    { buffer.lost() } -> std::same_as<bool>;
};

/// A graphics API as a mirror sees it: `make_buffer()` returns an empty `mirror_buffer`.
template <class T>
concept mirror_device = requires(T& device) {
    { device.make_buffer() } -> mirror_buffer;
};

} // namespace tessera
