// The game's frame with an explorer attached: with no page open, and with one.
#include "contenders/tessera_game.hpp"

#include <tessera/explorer.hpp>

#include <future>

namespace bench::explorer_rows {
namespace {

struct attached_game : tessera_game {
    using tessera_game::tessera_game;

    ts::explorer explorer{
        world, ts::schema{}.add_fields<position>("position").add_fields<velocity>("velocity")};

    void run() {
        frame.run();
        explorer.update();
    }
};

/// A thread asks what the page's first view does, as often as that does, for a chosen entity.
struct watched_game : attached_game {
    explicit watched_game(std::size_t count) : attached_game{count} {}
    ~watched_game() {
        closing.set_value();
        update_until(
            [&] { return page.wait_for(std::chrono::seconds{0}) == std::future_status::ready; });
    }

    /// The page is open before anything is timed.
    void prepare() {
        update_until([&] { return rounds != 0; });
    }
    void check(result_check& result) {
        tessera_game::check(result);
        result.expect_equal(refusals.load(), std::size_t{0}, "the number of requests refused");
    }

    void update_until(const std::function<bool()>& is_done) {
        for (; !is_done(); std::this_thread::yield()) { explorer.update(); }
    }

    void poll() {
        const std::string& url = explorer.url();
        httplib::Client client{url.substr(0, url.find("/?"))};
        client.set_keep_alive(true);
        const auto ask = [&](const std::string& route, const std::string& body) {
            auto answer =
                client.Post("/api/" + route + url.substr(url.find('?')), body, "application/json");
            // The game stands still while other contenders run, and the chosen entity may die.
            refusals += !answer || answer->status == 400 || answer->status == 401 ? 1U : 0U;
            return answer ? answer->body : "";
        };
        const std::future<void> closed = closing.get_future();
        do {
            ask("status", "{}");
            ask("types", "{}");
            const auto tree =
                nlohmann::json::parse(ask("tree", R"({"limit": 120})"), nullptr, false);
            if (tree.contains("rows")) {
                ask("entity", nlohmann::json{{"entity", tree["rows"][0]["id"]}}.dump());
            }
            ++rounds;
        } while (closed.wait_for(std::chrono::milliseconds{250}) != std::future_status::ready);
    }

    std::atomic<std::size_t> rounds{0};
    std::atomic<std::size_t> refusals{0};
    std::promise<void> closing;
    std::future<void> page = std::async(std::launch::async, [this] { poll(); });
};

const add_rows rows{
    {.name = "explorer/no page",
     .max_size = 1'000'000,
     .target = 1.01,
     .ours = contender_of<attached_game>(),
     .baseline = contender_of<tessera_game>("none attached")},
    {.name = "explorer/a page open",
     .max_size = 1'000'000,
     .target = 1.1,
     .ours = contender_of<watched_game>(),
     .baseline = contender_of<tessera_game>("none attached")},
};

} // namespace
} // namespace bench::explorer_rows
