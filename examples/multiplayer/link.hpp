// An ENet host on the loopback interface, which drops some of its messages on purpose.
#pragma once

#include "support/random.hpp"

#include <enet/enet.h>

#include <chrono>
#include <cstddef>
#include <memory>
#include <span>
#include <stdexcept>
#include <thread>

namespace game {

struct settings {
    std::uint32_t frames = 300;
    float percent_dropped = 20;

    /// A process that is still running then has failed.
    [[nodiscard]] std::uint32_t last_frame() const { return frames + 60 * 30; }
};

inline void wait_a_frame() { std::this_thread::sleep_for(std::chrono::microseconds{16'667}); }

inline ENetAddress loopback(std::uint16_t port) {
    ENetAddress address{.host = 0, .port = port};
    enet_address_set_host_ip(&address, "127.0.0.1");
    return address;
}

class link {
public:
    /// The system chooses the port.
    link(std::size_t peers, float percent_dropped, std::uint64_t seed)
        : percent_dropped_{percent_dropped}, random_{seed} {
        const ENetAddress address = loopback(ENET_PORT_ANY);
        host_.reset(enet_host_create(&address, peers, 1, 0, 0));
        if (!host_) { throw std::runtime_error{"cannot open a socket on 127.0.0.1"}; }
    }

    [[nodiscard]] ENetHost* host() const { return host_.get(); }

    /// With no resending and no order: replication needs neither.
    void send(ENetPeer* to, std::span<const std::byte> message) {
        if (random_.between(0, 100) < percent_dropped_) { return; }
        ENetPacket* const packet =
            enet_packet_create(message.data(), message.size(), ENET_PACKET_FLAG_UNSEQUENCED);
        if (enet_peer_send(to, 0, packet) != 0) { enet_packet_destroy(packet); }
        enet_host_flush(host());
    }

    /// Calls `handle(event, message)` for all that has happened.
    template <class Handler>
    void poll(Handler handle) {
        for (ENetEvent event{}; enet_host_service(host(), &event, 0) > 0;) {
            if (event.type == ENET_EVENT_TYPE_RECEIVE) {
                handle(event,
                       std::as_bytes(std::span{event.packet->data, event.packet->dataLength}));
                enet_packet_destroy(event.packet);
            } else {
                handle(event, std::span<const std::byte>{});
            }
        }
    }

private:
    std::unique_ptr<ENetHost, void (*)(ENetHost*)> host_{nullptr, enet_host_destroy};
    float percent_dropped_;
    example::random random_;
};

/// What the server says as it disconnects a client whose world equals its own.
inline constexpr std::uint32_t agreed = 1;

} // namespace game
