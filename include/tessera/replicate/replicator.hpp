// The server's end of replication.
#pragma once

#include <tessera/replicate/detail/sender.hpp>
#include <tessera/replicate/detail/state_pointer.hpp>

#include <random>

namespace tessera {

/// Makes the packets that bring each client's `replica` to the state of a world, over a link that
/// may lose, repeat and reorder them. It borrows the world, and one thread uses it at a time.
class replicator {
public:
    /// As the size limit of a packet: none.
    static constexpr std::size_t no_limit = ~std::size_t{0};

    /// Sends every entity of `source`, with those of its components, links and resources that are
    /// in `types`, which it copies. Peers are numbered from a random start, so that one server's
    /// packets are not taken for another's.
    replicator(world& source, const schema& types)
        : replicator{source, types, peer{std::random_device{}()}} {}
    /// Sends every entity of `source`, and numbers its peers from `first` on. With the same calls,
    /// its packets are then the same in every run.
    replicator(world& source, const schema& types, peer first)
        : state_{source, types, static_cast<std::uint32_t>(first) - 1} {}

    /// Starts a connection that gets every entity.
    [[nodiscard]] peer add_peer() { return state_->add_peer(nullptr); }
    /// Starts a connection that gets only the members of a group, as they come and go. The
    /// replicator keeps the group alive, and peers may share one.
    [[nodiscard]] peer add_peer(const entity_group& visible) { return state_->add_peer(&visible); }
    /// Ends a connection and frees its memory. Returns false if it had ended already.
    bool remove_peer(peer leaving) { return state_->remove_peer(leaving); }

    /// Chooses the one peer that gets a living entity's `owner_only` components. A former owner
    /// loses them. With `peer{}`, nobody gets them, as at first.
    void set_owner(entity owned, peer owner) { state_->set_owner(owned, owner); }

    /// Has `priority(peer, entity)` say how urgent an entity is when not all fit in a packet. One
    /// with twice the priority waits half as long. The default is 1, and the range 1/4096 to 4096.
    /// It may read the world.
    void set_priority(std::function<float(peer, entity)> priority) {
        state_->set_priority(std::move(priority));
    }

    /// The next packet for a peer: what has changed since its last acknowledgement, or as much of
    /// that as fits in `limit` bytes. An entity's update is never split, so one that is over the
    /// limit by itself goes alone in a larger packet.
    [[nodiscard]] std::vector<std::byte> packet_for(peer to, std::size_t limit = no_limit) {
        std::vector<std::byte> packet;
        packet_for(to, packet, limit);
        return packet;
    }
    /// Replaces the contents of `packet` by the next packet for a peer, of at most `limit` bytes
    /// unless one entity needs more. A vector that is used again saves an allocation.
    void packet_for(peer to, std::vector<std::byte>& packet, std::size_t limit = no_limit) {
        state_->write_packet(to, limit, packet);
    }

    /// Takes what a peer's `replica::acknowledgement` gave, so that what has arrived is not sent
    /// again. After an error, nothing has changed.
    packet_result acknowledge(peer from, std::span<const std::byte> acknowledgement) {
        return state_->acknowledge(from, acknowledgement);
    }

private:
    detail::net::state_pointer<detail::net::sender> state_;
};

} // namespace tessera
