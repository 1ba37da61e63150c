// A client's end of replication.
#pragma once

#include <tessera/replicate/detail/receiver.hpp>
#include <tessera/replicate/detail/state_pointer.hpp>

namespace tessera {

/// Applies a `replicator`'s packets to a world, which may have entities and components of its own
/// beside them. It borrows the world, and one thread uses it at a time.
class replica {
public:
    /// `types`, which it copies, agrees with the server's schema on all that travels. It joins the
    /// connection of the first packet that it applies.
    replica(world& target, const schema& types) : state_{target, types} {}

    /// Checks all of a packet, and then makes its changes. Observers of additions hear of them at
    /// the end. One that is repeated, or older than the last, succeeds and changes nothing. After
    /// an error, nothing has changed.
    packet_result apply(std::span<const std::byte> packet) { return state_->apply(packet); }

    /// Says which of the last 64 packets have been applied. It is for `replicator::acknowledge`,
    /// and may be lost on the way like a packet.
    [[nodiscard]] std::vector<std::byte> acknowledgement() const {
        std::vector<std::byte> bytes;
        acknowledgement(bytes);
        return bytes;
    }
    /// Replaces the contents of `bytes` by an acknowledgement of the packets that have been
    /// applied. A vector that is used again saves an allocation.
    void acknowledgement(std::vector<std::byte>& bytes) const {
        state_->write_acknowledgement(bytes);
    }

    /// The client's entity for one of the server's. Null if the client does not have it.
    [[nodiscard]] entity local(entity on_server) const {
        return state_->handles().local(on_server);
    }
    /// The server's handle for an entity of the client. Null if that is its own, or is dead.
    [[nodiscard]] entity remote(entity on_client) const {
        return state_->handles().remote(on_client);
    }

    /// Ends the connection, and destroys the entities and resources that came by it. The replica
    /// then joins `expected` or, by default, the next new connection that it gets a packet of.
    void reset(peer expected = {}) { state_->reset(expected); }

private:
    detail::net::state_pointer<detail::net::receiver> state_;
};

} // namespace tessera
