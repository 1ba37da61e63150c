// A server and two clients, as three processes that talk over ENet on the loopback interface. Each
// client sees what is near its player and predicts its own movement. At the end, the server checks
// that each has the same world as it does.
//
// usage: multiplayer [FRAMES [PERCENT_DROPPED]]
// needs: enet
#include "multiplayer/client.hpp"
#include "multiplayer/server.hpp"

#include <charconv>
#include <csignal>

#include <sys/wait.h>
#include <unistd.h>

namespace {

/// Returns whether the text is a number from 0 to `most`.
bool parse(std::string_view text, std::uint32_t most, std::uint32_t& number) {
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    return error == std::errc{} && end == text.data() + text.size() && number <= most;
}

} // namespace

int main(int count, char** arguments) {
    game::settings chosen;
    std::uint32_t percent = 20;
    if (count > 3 || (count > 1 && !parse(arguments[1], 1'000'000, chosen.frames)) ||
        (count > 2 && !parse(arguments[2], 90, percent))) {
        fmt::print(stderr, "usage: multiplayer [FRAMES [PERCENT_DROPPED, up to 90]]\n");
        return 2;
    }
    chosen.percent_dropped = static_cast<float>(percent);
    if (enet_initialize() != 0) { return 1; }

    std::optional<game::link> listening{std::in_place, game::player_count, chosen.percent_dropped,
                                        0};
    const std::uint16_t port = listening->host()->address.port;
    std::vector<pid_t> clients;
    for (std::uint32_t player = 0; player < game::player_count; ++player) {
        const pid_t started = fork();
        if (started == 0) {
            listening.reset();
            return game::client{player, port, chosen}.run() ? 0 : 1;
        }
        if (started > 0) { clients.push_back(started); }
    }

    game::server server{*listening, chosen};
    bool is_well = clients.size() == game::player_count && server.run();
    for (const pid_t each : clients) {
        if (!is_well) { kill(each, SIGTERM); }
        int status = 0;
        is_well = waitpid(each, &status, 0) == each && status == 0 && is_well;
    }
    if (!is_well) {
        fmt::print(stderr, "A client did not reach the server's state, or predicted wrongly.\n");
        return 1;
    }
    server.print_summary();
    fmt::print("With {}% of messages dropped, both clients predicted every move, and agree with "
               "the server.\n",
               percent);
}
