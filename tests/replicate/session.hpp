// A server and one client, over a link that loses nothing unless a test drops a packet.
#pragma once

#include "replicate/game.hpp"

#include <catch2/catch_test_macros.hpp>

namespace replicated {

struct session {
    ts::world world;
    ts::replicator server{world, types(), ts::peer{7}};
    ts::peer ann = server.add_peer();
    client hers;

    /// Returns the size of the packet.
    std::size_t deliver(std::size_t limit = ts::replicator::no_limit) {
        const bytes packet = server.packet_for(ann, limit);
        REQUIRE(hers.replica.apply(packet).message.empty());
        REQUIRE(server.acknowledge(ann, hers.replica.acknowledgement()));
        return packet.size();
    }
    void lose(std::size_t limit = ts::replicator::no_limit) {
        static_cast<void>(server.packet_for(ann, limit));
    }
    /// From now on she sees those that have `health`.
    void show_only_the_healthy() {
        server.remove_peer(ann);
        ann = server.add_peer(ts::entity_group{world, [](const health&) { return true; }});
    }
    [[nodiscard]] ts::entity local(ts::entity e) const { return hers.replica.local(e); }
    [[nodiscard]] bool agree() { return hers.paint() == public_picture(world); }
};

/// The size of a packet that holds no record.
inline constexpr std::size_t empty_packet = 34;

} // namespace replicated
