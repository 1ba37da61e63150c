// What a component's save and load functions write to and read from.
#pragma once

#include <tessera/base/detail/buffer.hpp>
#include <tessera/base/entity.hpp>
#include <tessera/base/failure.hpp>
#include <tessera/snapshot/detail/plain_bytes.hpp>

#include <bit>

namespace tessera {

class byte_writer;

namespace detail {
[[nodiscard]] inline std::span<std::byte> patchable_bytes(byte_writer& of) noexcept;
} // namespace detail

/// Collects the bytes of saved values.
class byte_writer {
public:
    /// An empty writer, which keeps its bytes in `memory`.
    explicit byte_writer(std::pmr::memory_resource* memory = std::pmr::get_default_resource())
        : bytes_{*memory} {}

    /// Writes a trivially copyable value as it lies in memory, with zeros for its padding.
    template <class T>
    void write(const T& value) {
        detail::require_plain_bytes<T>();
        write_bytes(std::as_bytes(std::span<const T, 1>{detail::address_of(value), 1}));
        detail::clear_padding(bytes_.view().last(sizeof(T)), detail::value_bits<T>());
    }
    /// Writes the number of elements that follow, in four bytes.
    void write_count(std::size_t count) {
        if (count >= 0xFFFFFFFFU) {
            detail::fail({"a count of ", count, " is too large for a save file"},
                         "Split the value into parts of less than 4 GiB.");
        }
        const auto narrow = static_cast<std::uint32_t>(count);
        write_bytes({reinterpret_cast<const std::byte*>(&narrow), sizeof narrow});
    }
    /// Writes a count and that many characters.
    void write_string(std::string_view text) {
        write_count(text.size());
        write_bytes(std::as_bytes(std::span{text}));
    }
    /// Writes bytes with no count.
    void write_bytes(std::span<const std::byte> bytes) {
        if (!bytes.empty()) {
            std::memcpy(bytes_.extend(bytes.size()), bytes.data(), bytes.size());
        }
    }

    /// All that has been written.
    [[nodiscard]] std::span<const std::byte> bytes() const noexcept { return bytes_.view(); }
    /// Forgets what has been written, and keeps the memory.
    void clear() noexcept { bytes_.clear(); }

private:
    friend std::span<std::byte> detail::patchable_bytes(byte_writer& of) noexcept;

    detail::buffer<std::byte> bytes_;
};

inline std::span<std::byte> detail::patchable_bytes(byte_writer& of) noexcept {
    return of.bytes_.view();
}

/// Reads what a `byte_writer` wrote. A read past the end gives zeros or nothing and marks the
/// reader as failed, so a load function need not check each one.
class byte_reader {
public:
    /// A reader at the start of `bytes`, which it borrows.
    explicit byte_reader(std::span<const std::byte> bytes) noexcept : rest_{bytes} {}

    /// Reads a trivially copyable value.
    template <class T>
    [[nodiscard]] T read() noexcept {
        detail::require_plain_bytes<T>();
        struct {
            std::byte bytes[sizeof(T)];
        } raw{};
        if (const auto bytes = read_bytes(sizeof(T)); !bytes.empty()) {
            std::memcpy(raw.bytes, bytes.data(), sizeof(T));
        }
        if constexpr (std::is_same_v<T, bool>) {
            if (raw.bytes[0] > std::byte{1}) { fail(); }
            return raw.bytes[0] == std::byte{1};
        } else {
            return std::bit_cast<T>(raw);
        }
    }
    /// Reads a count, and fails unless that many elements of `least_bytes` each could follow. So
    /// it is safe to allocate for the result.
    [[nodiscard]] std::size_t read_count(std::size_t least_bytes = 1) noexcept {
        const std::size_t count = read<std::uint32_t>();
        if (least_bytes != 0 && count > rest_.size() / least_bytes) { fail(); }
        return failed_ ? 0 : count;
    }
    /// Reads what `write_string` wrote. The text is a view of the reader's bytes.
    [[nodiscard]] std::string_view read_string() noexcept {
        return detail::as_text(read_bytes(read_count()));
    }
    /// Reads the next `count` bytes, as a view of the reader's own.
    std::span<const std::byte> read_bytes(std::uint64_t count) noexcept {
        if (count > rest_.size()) { fail(); }
        const auto taken = failed_ ? 0 : static_cast<std::size_t>(count);
        return std::exchange(rest_, rest_.subspan(taken)).first(taken);
    }

    /// How many bytes are left.
    [[nodiscard]] std::size_t remaining() const noexcept { return rest_.size(); }
    /// Rejects the value that is being read, and with it the file.
    void fail() noexcept {
        failed_ = true;
        rest_ = {};
    }
    /// Whether a read went past the end, or `fail` was called.
    [[nodiscard]] bool failed() const noexcept { return failed_; }

private:
    std::span<const std::byte> rest_;
    bool failed_ = false;
};

} // namespace tessera
