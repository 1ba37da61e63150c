// A battle of 100,000 units, with the explorer attached. `./dev explore` builds and starts it.
//
//   level.json      the armies, their prefabs and the rules
//   components.hpp  the data, and its schema
//   systems.cpp     the simulation
//   standings.hpp   computeds and groups
//   main.cpp        loading, the loop, and rollback
//
// needs: httplib json
#include "standings.hpp"
#include "systems.hpp"

#include <tessera/explorer.hpp>
#include <tessera/text.hpp>

#include <fmt/core.h>

#include <fstream>
#include <sstream>

namespace {

struct settings {
    int frames = 0; ///< zero runs until it is interrupted, in real time
    int squad_size = 0;
    ts::explorer_options explorer;
};

template <class Number>
bool read_number(std::string_view text, Number& number) {
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    return error == std::errc{} && end == text.data() + text.size() && !text.starts_with('-');
}

bool read_settings(std::span<char*> words, settings& chosen) {
    for (std::size_t at = 1; at < words.size(); ++at) {
        const std::string_view flag = words[at];
        if (flag == "--read-only") {
            chosen.explorer.read_only = true;
            continue;
        }
        if (++at == words.size()) { return false; }
        if (flag == "--token") {
            chosen.explorer.token = words[at];
        } else if (!(flag == "--port" && read_number(words[at], chosen.explorer.port)) &&
                   !(flag == "--frames" && read_number(words[at], chosen.frames)) &&
                   !(flag == "--squad-size" && read_number(words[at], chosen.squad_size))) {
            return false;
        }
    }
    return true;
}

int complain(std::string_view message) {
    fmt::print(stderr, "{}\n", message);
    return 1;
}

/// Steps the battle, and keeps its last frames. The explorer's slider uses the same ring.
struct simulation {
    explicit simulation(ts::world& world) : frame{world}, ring{world, 60} {
        battle::add_systems(frame);
    }

    void advance() {
        frame.run(threads, battle::step);
        ring.capture(++tick);
    }

    /// What a networked game does when an input arrives late.
    void replay(std::uint64_t steps) {
        if (!ring.restore(tick - steps)) { return; }
        tick -= steps;
        for (; steps != 0; --steps) { advance(); }
    }

    ts::thread_pool threads;
    ts::schedule frame;
    ts::snapshot_ring ring;
    std::uint64_t tick = 0;
};

} // namespace

int main(int count, char** words) {
    settings chosen;
    if (!read_settings({words, static_cast<std::size_t>(count)}, chosen)) {
        return complain("usage: battle [--port N] [--token TEXT] [--read-only] [--squad-size N] "
                        "[--frames N]");
    }

    ts::world world;
    const ts::schema types = battle::make_schema();
    std::ostringstream level;
    level << std::ifstream{EXAMPLE_DIR "/level.json"}.rdbuf();
    if (const auto read = ts::read_scene(world, types, level.str()); !read) {
        return complain(EXAMPLE_DIR "/level.json: " + read.message);
    }
    if (chosen.squad_size != 0) { world.resource<battle::rules>().squad_size = chosen.squad_size; }
    ts::set_state(world, battle::mode::fighting);
    simulation game{world};
    const battle::standings standings{world};

    if (chosen.frames != 0) {
        for (int n = 0; n < chosen.frames; ++n) { game.advance(); }
        const std::uint64_t before = ts::checksum(world, types);
        game.replay(8);
        const bool is_same = ts::checksum(world, types) == before;
        fmt::print("{}\na replay gave {} world\n", standings.summary.value(),
                   is_same ? "the same" : "another");
        return is_same ? 0 : 1;
    }

    ts::explorer explorer{world, types, chosen.explorer};
    if (!explorer) { return complain(explorer.error()); }
    explorer.label(standings.units, "units");
    explorer.label(standings.wounded, "wounded");
    explorer.label(standings.strength, "strength");
    explorer.label(standings.summary, "summary");
    fmt::print("{}\n", explorer.url());

    for (;; std::fflush(stdout)) {
        const auto next = std::chrono::steady_clock::now() + battle::step;
        if (explorer.update()) {
            game.advance();
            static_cast<void>(standings.wounded.size()); // as a display would, every frame
            if (game.tick % 300 == 1) { fmt::print("{}\n", standings.summary.value()); }
        }
        std::this_thread::sleep_until(next);
    }
}
