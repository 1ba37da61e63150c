// One section of a packet: a stream of bits for numbers, and one of bytes for values.
#pragma once

#include <tessera/replicate/detail/envelope.hpp>

namespace tessera::detail::net {

/// Puts small numbers of either sign first: 0, -1, 1, -2, 2.
[[nodiscard]] constexpr std::uint64_t fold_sign(std::int64_t value) noexcept {
    return static_cast<std::uint64_t>(value) << 1U ^ static_cast<std::uint64_t>(value >> 63U);
}
[[nodiscard]] constexpr std::int64_t unfold_sign(std::uint64_t folded) noexcept {
    return static_cast<std::int64_t>(folded >> 1U ^ (0 - (folded & 1U)));
}

[[nodiscard]] constexpr unsigned width_of(std::uint64_t value) noexcept {
    return static_cast<unsigned>(64 - std::countl_zero(value));
}
[[nodiscard]] constexpr std::uint64_t low_bits(std::uint64_t value, unsigned count) noexcept {
    return value & ((std::uint64_t{1} << count) - 1);
}

/// Every number in a stream is below two to this power.
inline constexpr unsigned most_number_bits = 60;

class section_writer {
public:
    /// A place to go back to.
    struct position {
        std::size_t words = 0;
        std::size_t bytes = 0;
        std::uint64_t waiting = 0;
        unsigned waiting_bits = 0;
    };

    explicit section_writer(memory_resource& memory) noexcept : words_{memory}, bytes_{memory} {}

    [[nodiscard]] position here() const noexcept {
        return {words_.size(), bytes_.size(), waiting_, waiting_bits_};
    }
    void go_back(const position& to) noexcept {
        words_.set_size(to.words);
        bytes_.set_size(to.bytes);
        waiting_ = to.waiting;
        waiting_bits_ = to.waiting_bits;
    }

    /// `value` has no more than `count` bits, and `count` is below 64.
    TESSERA_DETAIL_INLINE void write_bits(std::uint64_t value, unsigned count) {
        waiting_ |= value << waiting_bits_;
        waiting_bits_ += count;
        if (waiting_bits_ >= 64) {
            words_.push_back(waiting_);
            waiting_bits_ -= 64;
            waiting_ = value >> (count - waiting_bits_);
        }
    }
    /// An exponential Golomb code, which is shortest for values below two to the power of `order`.
    TESSERA_DETAIL_INLINE void write_number(std::uint64_t value, unsigned order = 0) {
        const std::uint64_t shifted = value + (std::uint64_t{1} << order);
        const unsigned digits = width_of(shifted >> 1U);
        write_bits(std::uint64_t{1} << (digits - order), digits - order + 1);
        write_bits(low_bits(shifted, digits), digits);
    }
    TESSERA_DETAIL_INLINE void write_bytes(byte_span bytes) {
        if (!bytes.empty()) { copy_bytes(bytes_.extend(bytes.size()), bytes.data(), bytes.size()); }
    }

    /// What `append_to` would add, after `more_bits`.
    [[nodiscard]] std::size_t size(unsigned more_bits = 0) const noexcept {
        const auto with_length = [](std::size_t size) {
            return (width_of(size | 1U) + 6) / 7 + size;
        };
        return with_length(bit_bytes(more_bits)) + with_length(bytes_.size());
    }

    void append_to(byte_writer& out) const {
        for (std::size_t length : {bit_bytes(0), bytes_.size()}) {
            for (; length >= 0x80; length >>= 7U) {
                out.write(static_cast<std::uint8_t>(length | 0x80U));
            }
            out.write(static_cast<std::uint8_t>(length));
        }
        out.write_bytes(std::as_bytes(words_.view()));
        write_integer(out, waiting_, (waiting_bits_ + 7) / 8);
        out.write_bytes(bytes_.view());
    }

private:
    [[nodiscard]] std::size_t bit_bytes(unsigned more_bits) const noexcept {
        return words_.size() * 8 + (waiting_bits_ + more_bits + 7) / 8;
    }

    buffer<std::uint64_t> words_;
    buffer<std::byte> bytes_;
    std::uint64_t waiting_ = 0; ///< the bits that do not yet fill a word
    unsigned waiting_bits_ = 0;
};

/// A read past the end gives zeros or nothing, and marks the reader as failed.
class section_reader {
public:
    /// Takes the next section from `in`.
    explicit section_reader(byte_reader& in) noexcept : bytes_{{}} {
        const std::uint64_t bit_bytes = read_length(in);
        const std::uint64_t value_bytes = read_length(in);
        bits_ = in.read_bytes(bit_bytes);
        bytes_ = byte_reader{in.read_bytes(value_bytes)};
        if (in.failed()) { fail(); }
    }

    [[nodiscard]] std::uint64_t read_bits(unsigned count) noexcept {
        if (count > bits_.size() * 8 - at_) { fail(); }
        std::uint64_t value = 0;
        for (unsigned got = 0; got < count && !failed();) {
            const auto skipped = static_cast<unsigned>(at_ % 8);
            const unsigned taken = smaller(8 - skipped, count - got);
            value |= low_bits(static_cast<std::uint64_t>(bits_[at_ / 8]) >> skipped, taken) << got;
            got += taken;
            at_ += taken;
        }
        return value;
    }
    [[nodiscard]] std::uint64_t read_number(unsigned order = 0) noexcept {
        unsigned digits = order;
        while (!failed() && read_bits(1) == 0) {
            if (++digits > most_number_bits) { fail(); }
        }
        if (failed()) { return 0; }
        return (std::uint64_t{1} << digits | read_bits(digits)) - (std::uint64_t{1} << order);
    }
    [[nodiscard]] byte_span read_bytes(std::uint64_t count) noexcept {
        return bytes_.read_bytes(count);
    }

    void fail() noexcept { bytes_.fail(); }
    [[nodiscard]] bool failed() const noexcept { return bytes_.failed(); }
    [[nodiscard]] bool is_used_up() const noexcept {
        return !failed() && bytes_.remaining() == 0 && (at_ + 7) / 8 == bits_.size();
    }

private:
    static std::uint64_t read_length(byte_reader& in) noexcept {
        std::uint64_t length = 0;
        for (unsigned shift = 0; shift < 63; shift += 7) {
            const auto group = in.read<std::uint8_t>();
            length |= low_bits(group, 7) << shift;
            if (group < 0x80) { return length; }
        }
        in.fail();
        return 0;
    }

    byte_span bits_;
    std::size_t at_ = 0; ///< in bits
    byte_reader bytes_;
};

} // namespace tessera::detail::net
