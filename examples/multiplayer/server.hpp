// The server: it moves the players and a herd, and shows each client what is near its player.
#pragma once

#include "multiplayer/game.hpp"
#include "multiplayer/link.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>

namespace game {

/// An animal walks in a circle. This is not in the schema, so it stays on the server.
struct circling {
    position centre;
    float phase = 0;
};

/// Where the players are, as a resource that their groups depend on.
struct viewpoints {
    std::array<position, player_count> of;
};

class server {
public:
    server(link& opened, const settings& chosen) : link_{opened}, settings_{chosen} {
        example::random random{1};
        for (int i = 0; i < 2000; ++i) {
            const position centre{random.between(-50, 50), random.between(-20, 20)};
            world_.create(centre, circling{centre, random.between(0, 6)});
        }
        world_.set_resource(viewpoints{});
        replicator_.set_priority(
            [this](ts::peer, ts::entity e) { return world_.has<moves_made>(e) ? 16.0F : 1.0F; });
    }

    /// Returns whether every client came, and left with the same world as the server's.
    bool run() {
        for (std::uint32_t frame = 0; frame < settings_.last_frame(); ++frame) {
            link_.poll([&](const ENetEvent& event, std::span<const std::byte> message) {
                handle(event, message);
            });
            if (std::ranges::all_of(players_, &player::has_left)) { break; }
            if (!has_ended()) { move_herd(static_cast<float>(frame) / 60); }
            for (const player& each : players_) {
                if (each.connection == nullptr) { continue; }
                link_.send(each.connection, replicator_.packet_for(each.id, 1200));
            }
            wait_a_frame();
        }
        return std::ranges::all_of(players_, &player::agrees);
    }

    void print_summary() const {
        for (const player& each : players_) {
            const auto& at = world_.get<position>(each.avatar);
            fmt::print("A player made {} moves, and stands at {:.2f}, {:.2f}.\n",
                       world_.get<moves_made>(each.avatar).count, at.x, at.y);
        }
    }

private:
    struct player {
        ENetPeer* connection = nullptr;
        ts::peer id{};
        ts::entity avatar;
        std::optional<ts::entity_group> sees;
        bool agrees = false;
        bool has_left = false;
    };

    void handle(const ENetEvent& event, std::span<const std::byte> message) {
        if (event.type == ENET_EVENT_TYPE_CONNECT) { return welcome(event.peer, event.data); }
        const auto who = std::ranges::find(players_, event.peer, &player::connection);
        if (who == players_.end()) { return; }
        if (event.type == ENET_EVENT_TYPE_RECEIVE) { return hear(*who, ts::byte_reader{message}); }
        replicator_.remove_peer(who->id);
        who->connection = nullptr;
        who->has_left = true;
    }

    void welcome(ENetPeer* connection, std::uint32_t number) {
        if (number >= player_count || players_[number].avatar) {
            return enet_peer_disconnect(connection, 0);
        }
        player& who = players_[number];
        const position start{number == 0 ? -20.0F : 20.0F, 0};
        who.connection = connection;
        who.avatar = world_.create(start, moves_made{});
        world_.resource<viewpoints>().of[number] = start;
        who.sees.emplace(world_, [number](const position& at, ts::resource<const viewpoints> eyes) {
            return std::hypot(at.x - eyes->of[number].x, at.y - eyes->of[number].y) < 15;
        });
        who.id = replicator_.add_peer(*who.sees);
        replicator_.set_owner(who.avatar, who.id);
    }

    void hear(player& who, ts::byte_reader in) {
        const auto seen = in.read<std::uint64_t>();
        auto number = in.read<std::uint32_t>();
        auto& at = world_.get<position>(who.avatar);
        for (std::size_t left = in.read_count(sizeof(move)); left != 0; --left, ++number) {
            const auto next = in.read<move>();
            if (number != world_.get<const moves_made>(who.avatar).count) { continue; }
            at = moved(at, next);
            ++world_.get<moves_made>(who.avatar).count;
        }
        world_.resource<viewpoints>().of[static_cast<std::size_t>(&who - players_.data())] = at;
        replicator_.acknowledge(who.id, in.read_bytes(in.remaining()));

        if (has_ended() && !who.agrees && seen == digest_of(*who.sees)) {
            who.agrees = true;
            enet_peer_disconnect(who.connection, agreed);
        }
    }

    /// The herd stops when the players have, so that the clients can catch up.
    [[nodiscard]] bool has_ended() const {
        return std::ranges::all_of(players_, [&](const player& each) {
            return each.avatar && world_.get<moves_made>(each.avatar).count == settings_.frames;
        });
    }

    void move_herd(float seconds) {
        herd_.each([&](position& at, const circling& path) {
            at = {path.centre.x + 2 * std::cos(path.phase + seconds),
                  path.centre.y + 2 * std::sin(path.phase + seconds)};
        });
    }

    [[nodiscard]] std::uint64_t digest_of(const ts::entity_group& members) const {
        std::uint64_t sum = 0;
        for (const ts::entity e : members.entities()) { sum += digest(e, world_.get<position>(e)); }
        return sum;
    }

    link& link_;
    settings settings_;
    ts::world world_;
    ts::query<position, const circling> herd_{world_};
    ts::replicator replicator_{world_, types()};
    std::array<player, player_count> players_;
};

} // namespace game
