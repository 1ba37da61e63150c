// A client: it applies the server's packets, and moves its own player without waiting for them.
#pragma once

#include "multiplayer/game.hpp"
#include "multiplayer/link.hpp"

#include <optional>

namespace game {

/// Where the player is drawn. It is the client's own component, on a replicated entity.
struct predicted {
    position at;
};

class client {
public:
    client(std::uint32_t player, std::uint16_t port, const settings& chosen)
        : player_{player}, settings_{chosen}, link_{1, chosen.percent_dropped, player + 1} {
        const ENetAddress address = loopback(port);
        server_ = enet_host_connect(link_.host(), &address, 1, player);
    }

    /// Returns whether the server agreed in the end, and every prediction was right.
    bool run() {
        for (std::uint32_t frame = 0; frame < settings_.last_frame() && !verdict_; ++frame) {
            link_.poll([&](const ENetEvent& event, std::span<const std::byte> message) {
                if (event.type == ENET_EVENT_TYPE_RECEIVE) { replica_.apply(message); }
                if (event.type == ENET_EVENT_TYPE_DISCONNECT) { verdict_ = event.data; }
            });
            ts::entity me; // the one entity whose owner's component has come
            ts::query<const moves_made>{world_}.each(
                [&](ts::entity e, const moves_made&) { me = e; });
            if (me) { predict(me); }
            report(me ? world_.get<const moves_made>(me).count : 0);
            wait_a_frame();
        }
        return verdict_ == agreed && corrections_ == 0;
    }

private:
    /// Stands in for a keyboard: the players walk past each other, in a zigzag.
    [[nodiscard]] move next_move() const {
        const std::size_t frame = moves_.size();
        return {static_cast<std::int8_t>((frame / 240 + player_) % 2 == 0 ? 1 : -1),
                static_cast<std::int8_t>(frame / 20 % 2 == 0 ? 1 : -1)};
    }

    /// Starts from where the server has the player, and makes the moves that it has not yet made.
    void predict(ts::entity me) {
        position at = world_.get<const position>(me);
        for (const move each : std::span{moves_}.subspan(world_.get<const moves_made>(me).count)) {
            at = moved(at, each);
        }
        const auto* const shown = world_.try_get<const predicted>(me);
        corrections_ += shown != nullptr && shown->at != at ? 1 : 0;
        if (moves_.size() < settings_.frames) { at = moved(at, moves_.emplace_back(next_move())); }
        world_.add(me, predicted{at});
    }

    /// Every move that the server has not confirmed is sent again, so a lost message costs nothing.
    void report(std::uint32_t confirmed) {
        std::uint64_t seen = 0;
        ts::query<const position>{world_}.each(
            [&](ts::entity e, const position& at) { seen += digest(replica_.remote(e), at); });
        ts::byte_writer out;
        out.write(seen);
        out.write(confirmed);
        out.write_count(moves_.size() - confirmed);
        for (const move each : std::span{moves_}.subspan(confirmed)) { out.write(each); }
        out.write_bytes(replica_.acknowledgement());
        link_.send(server_, out.bytes());
    }

    std::uint32_t player_;
    settings settings_;
    link link_;
    ENetPeer* server_ = nullptr;
    ts::world world_;
    ts::replica replica_{world_, types()};
    std::vector<move> moves_;
    int corrections_ = 0;
    std::optional<std::uint32_t> verdict_;
};

} // namespace game
