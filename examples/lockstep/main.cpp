// Two peers play one game, on one thread and on three. Each hears of the other's input a few
// frames late, guesses it meanwhile, and rolls back when the guess was wrong. Their checksums agree
// on every frame whose inputs both know.
#include "lockstep/game.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <utility>
#include <vector>

namespace {

namespace ts = tessera;

constexpr std::size_t frame_count = 120;
constexpr std::size_t longest_delay = 6;

game::input pressed_by(std::size_t player, std::size_t frame) {
    const std::size_t phase = frame / (5 + 2 * player);
    return {static_cast<int>(phase % 3) - 1, phase % 2 == player};
}

class peer {
public:
    peer(std::size_t player, std::size_t threads) : player_{player}, pool_{threads} {
        game::populate(world);
        game::add_systems(systems_, inputs_);
    }

    /// Plays one frame with a guess at the other player's input.
    void advance(game::input own) {
        inputs_.emplace_back()[player_] = own;
        simulate(inputs_.size() - 1);
    }

    /// The other player's input for the first frame that lacked it.
    void receive(game::input theirs) {
        const std::size_t frame = confirmed_++;
        latest_ = theirs;
        if (std::exchange(inputs_[frame][1 - player_], theirs) == theirs) { return; }
        if (!history_.restore(frame)) {
            fmt::print(stderr, "the input for frame {} came too late to roll back\n", frame);
            std::exit(1);
        }
        ++rollbacks;
        for (std::size_t again = frame; again < inputs_.size(); ++again) { simulate(again); }
    }

    ts::world world;
    const ts::schema types = game::types();
    std::vector<std::uint64_t> checksums; ///< of the world after each frame
    int rollbacks = 0;

private:
    void simulate(std::size_t frame) {
        history_.capture(frame);
        if (frame >= confirmed_) { inputs_[frame][1 - player_] = latest_; }
        systems_.run(pool_);
        checksums.resize(frame);
        checksums.push_back(ts::checksum(world, types));
    }

    std::size_t player_;
    ts::thread_pool pool_;
    game::input_log inputs_;
    ts::schedule systems_{world};
    ts::snapshot_ring history_{world, longest_delay + 1};
    std::size_t confirmed_ = 0;
    game::input latest_;
};

} // namespace

int main() {
    peer peers[] = {{0, 1}, {1, 3}};
    const std::size_t delays[] = {longest_delay, 3};

    for (std::size_t tick = 0; tick < frame_count + longest_delay; ++tick) {
        for (const std::size_t player : {0U, 1U}) {
            if (tick < frame_count) { peers[player].advance(pressed_by(player, tick)); }
            if (tick >= delays[player] && tick - delays[player] < frame_count) {
                peers[player].receive(pressed_by(1 - player, tick - delays[player]));
            }
        }
    }

    auto& [first, second] = peers;
    const auto agreed = std::ranges::mismatch(first.checksums, second.checksums).in1;
    fmt::print("rollbacks: {} on one thread, {} on three\n", first.rollbacks, second.rollbacks);
    fmt::print("checksums agree on {} of {} frames\n", agreed - first.checksums.begin(),
               frame_count);
    for (auto [handle, flown] : ts::query<const game::ship>{first.world}) {
        fmt::print("player {} was hit {} times\n", flown.player, flown.hits);
    }

    // What a desync looks like.
    ts::query<game::ship>{second.world}.each([](game::ship& flown) { flown.hits += flown.player; });
    fmt::print("after a cheat: {}\n", ts::diff(first.world, second.world, first.types).message);
    return agreed == first.checksums.end() ? 0 : 1;
}
