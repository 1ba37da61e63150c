// Names a connection, and says why a packet or an acknowledgement was not taken.
#pragma once

#include <cstdint>
#include <string>

namespace tessera {

/// One client's connection to a replicator. Its packets carry this number, and a client that joins
/// again gets another. `peer{}` names none.
enum class peer : std::uint32_t {};

/// Why a packet or an acknowledgement was not taken.
enum class packet_error : std::uint8_t {
    none,             ///< it was taken, or was late or repeated and so had nothing to add
    damaged,          ///< its checksum is wrong, or its contents contradict each other
    other_format,     ///< it is in another version of the wire format
    other_schema,     ///< the two ends disagree on the types that travel
    other_connection, ///< it belongs to another peer, or to a connection that has ended
};

/// The outcome of reading a packet or an acknowledgement. After an error, nothing has changed.
struct packet_result {
    packet_error error = packet_error::none; ///< the cause
    std::string message{};                   ///< the cause as a sentence; empty on success

    /// Whether it succeeded.
    explicit operator bool() const noexcept { return error == packet_error::none; }
};

} // namespace tessera
