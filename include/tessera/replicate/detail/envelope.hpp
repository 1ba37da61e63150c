// What surrounds the contents of a packet or an acknowledgement. docs/wire-format.md defines it.
#pragma once

#include <tessera/replicate/packet_result.hpp>

#if !defined(TESSERA_DETAIL_SINGLE_HEADER)
#include <tessera/snapshot/bytes.hpp>
#include <tessera/snapshot/detail/hash.hpp>
#endif

#include <vector>

namespace tessera::detail::net {

/// Counts the states of its world that a replicator has recorded. Zero is before the first.
using tick = std::uint64_t;
using byte_span = std::span<const std::byte>;

inline constexpr std::uint8_t format_version = 1;
/// The width of a tick and of a packet's number.
inline constexpr std::size_t counter_bytes = 5;

enum class message_kind : std::uint8_t {
    opening_packet, ///< it builds on no acknowledgement, so it can start a connection
    packet,
    acknowledgement,
};

/// The end of a message. It holds all that differs between peers which get the same contents, so
/// that those are hashed once.
struct trailer {
    static constexpr std::size_t size = 1 + 4 + 4 + counter_bytes + 8; ///< with the checksum

    message_kind kind = message_kind::packet;
    std::uint32_t schema = 0;
    peer connection{};
    std::uint64_t number = 0;
};

inline void write_integer(byte_writer& out, std::uint64_t value, std::size_t width) {
    out.write_bytes(std::as_bytes(std::span{&value, 1}).first(width));
}

[[nodiscard]] inline std::uint64_t read_integer(byte_reader& in, std::size_t width) noexcept {
    std::uint64_t value = 0;
    if (const byte_span bytes = in.read_bytes(width); !bytes.empty()) {
        std::memcpy(&value, bytes.data(), width);
    }
    return value;
}

/// Makes a message of `start`, which `hash` has been given already, of `rest`, and of a trailer.
inline void seal(std::vector<std::byte>& message, byte_writer& rest, const trailer& end,
                 byte_span start = {}, stream_hash hash = {}) {
    rest.write(end.kind);
    rest.write(end.schema);
    rest.write(end.connection);
    write_integer(rest, end.number, counter_bytes);
    hash.add(rest.bytes());
    rest.write(hash.value());

    const std::size_t size = start.size() + rest.bytes().size();
    message.clear();
    if (size > message.capacity()) { message.reserve(larger(size, 2 * message.capacity())); }
    message.assign(start.begin(), start.end());
    message.resize(size);
    std::memcpy(message.data() + start.size(), rest.bytes().data(), rest.bytes().size());
}

[[nodiscard]] inline packet_result damaged(std::string_view cause) {
    return {packet_error::damaged, "The message is damaged: " + std::string{cause} + '.'};
}

/// A message whose checksum, version and schema are right.
struct opened_message {
    byte_span contents; ///< between the version and the trailer
    trailer end;
};

[[nodiscard]] inline packet_result open_message(byte_span message, std::uint32_t schema,
                                                opened_message& out) {
    if (message.size() < 1 + trailer::size) { return damaged("it is too short"); }
    if (byte_reader{message.last(8)}.read<std::uint64_t>() !=
        hash_bytes(message.first(message.size() - 8))) {
        return damaged("its checksum is wrong");
    }
    byte_reader in{message};
    if (const auto version = in.read<std::uint8_t>(); version != format_version) {
        return {packet_error::other_format,
                "The message is in version " + std::to_string(version) +
                    " of the wire format, and this program reads version " +
                    std::to_string(format_version) + ". Use one release of Tessera at both ends."};
    }
    out.contents = in.read_bytes(in.remaining() - trailer::size);
    out.end = {in.read<message_kind>(), in.read<std::uint32_t>(), in.read<peer>(),
               read_integer(in, counter_bytes)};
    if (out.end.schema != schema) {
        return {packet_error::other_schema,
                "The message was made with another schema. Give both ends the same names, "
                "versions, fields, precisions and owner_only types."};
    }
    return {};
}

/// Which packets a client has applied.
struct applied_packets {
    std::uint64_t end = 0;    ///< one more than the number of the newest
    std::uint64_t recent = 0; ///< bit `i` stands for the packet `end - 1 - i`

    [[nodiscard]] bool has(std::uint64_t number) const noexcept {
        return number < end && end - 1 - number < 64 && (recent >> (end - 1 - number) & 1U) != 0;
    }
    /// Makes a later packet the newest, without marking it as applied.
    void advance_to(std::uint64_t number) noexcept {
        const std::uint64_t step = number + 1 - end;
        recent = step < 64 ? recent << step : 0;
        end = number + 1;
    }
};

} // namespace tessera::detail::net
