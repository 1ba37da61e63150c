// Where an explorer listens, and what it allows.
#pragma once

#include <cstdint>
#include <string>

namespace tessera {

/// The settings of an `explorer`.
struct explorer_options {
    /// The address to listen on. Any but a loopback one sends the world and the token over the
    /// network unencrypted.
    std::string address = "127.0.0.1";
    /// Zero takes any port that is free.
    std::uint16_t port = 0;
    /// What every request must carry: 16 to 128 letters, digits, '-' and '_'. Empty makes a random
    /// one. With a fixed port and token, an open page finds the game again after a restart.
    std::string token{};
    /// Refuses edits, pausing, switching systems and rewinding.
    bool read_only = false;
};

} // namespace tessera
