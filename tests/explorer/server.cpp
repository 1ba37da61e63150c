// The explorer's server and its guards, through a real client on loopback.
#include <tessera/explorer.hpp>

#include <catch2/catch_test_macros.hpp>

#include <future>

namespace explorer_server_tests {
namespace ts = tessera;

struct game {
    /// Updates the explorer until a request, made on another thread, has its answer.
    int status_of(const std::string& path, const httplib::Headers& headers = {},
                  const std::string& body = "{}") {
        auto answer = std::async(std::launch::async, [&] { return post(path, headers, body); });
        while (answer.wait_for(std::chrono::milliseconds{1}) != std::future_status::ready) {
            explorer.update();
        }
        return answer.get();
    }
    int post(const std::string& path, const httplib::Headers& headers,
             const std::string& body) const {
        const httplib::Result result =
            httplib::Client{origin}.Post(path, headers, body, "application/json");
        return result ? result->status : -1;
    }

    ts::world world;
    ts::explorer explorer{world, ts::schema{}};
    std::string origin = explorer.url().substr(0, explorer.url().find("/?"));
    std::string token = explorer.url().substr(explorer.url().find('=') + 1);
    std::string create = "/api/create?token=" + token;
};

TEST_CASE_METHOD(game, "only its own page, with the token, reaches the world") {
    REQUIRE(origin.starts_with("http://127.0.0.1:"));
    CHECK(status_of("/api/create") == 401);
    CHECK(status_of("/api/create?token=") == 401);
    CHECK(status_of(create + '0') == 401);
    for (const char* host :
         {"game.example", "localhost.example", "127.0.0.1.example:80", "10.0.0.1"}) {
        CHECK(status_of(create, {{"Host", host}}) == 403);
    }
    for (const char* page : {"http://game.example", "null", "http://127.0.0.1:1"}) {
        CHECK(status_of(create, {{"Origin", page}}) == 403);
    }
    CHECK(status_of(create, {}, "{" + std::string(65'536, ' ') + "}") == 413);
    CHECK(status_of(create, {}, "{") == 400);
    CHECK(httplib::Client{origin}.Get(create)->status == 404);
    CHECK(world.size() == 0);

    CHECK(status_of(create, {{"Origin", origin}}) == 200);
    CHECK(status_of("/api/create",
                    {{"Authorization", "Bearer " + token}, {"Host", "localhost:9"}}) == 200);
    CHECK(world.size() == 2);
    CHECK(httplib::Client{origin}.Get("/")->status == 401);
    CHECK(httplib::Client{origin}.Get("/?token=" + token)->body.starts_with("<!doctype html>"));
}

TEST_CASE_METHOD(game, "a port in use and a weak token are returned errors") {
    const auto port = static_cast<std::uint16_t>(std::stoi(origin.substr(origin.rfind(':') + 1)));
    ts::explorer second{world, ts::schema{}, {.port = port}};
    CHECK(!second);
    CHECK(second.url().empty());
    CHECK(second.error().find("in use") != std::string::npos);
    CHECK(second.update());
    CHECK(!ts::explorer{world, ts::schema{}, {.token = "short"}});
    CHECK(status_of(create) == 200);
}

TEST_CASE_METHOD(game, "a request that the game never took up is withdrawn") {
    CHECK(post(create, {}, "{}") == 503);
    explorer.update();
    CHECK(world.size() == 0);
}

TEST_CASE_METHOD(game, "a client that is stuck halfway holds up neither the game nor another") {
    std::promise<void> started;
    std::promise<void> released;
    std::thread stuck{[&] {
        const auto stall = [&](std::size_t, std::size_t, httplib::DataSink& sink) {
            sink.write("{", 1);
            started.set_value();
            released.get_future().wait();
            return false;
        };
        httplib::Client{origin}.Post(create, 100, stall, "application/json");
    }};
    started.get_future().wait();
    CHECK(status_of(create) == 200);
    released.set_value();
    stuck.join();
    CHECK(world.size() == 1);
}

TEST_CASE_METHOD(game, "a pause ends with its explorer, which may also outlive the world") {
    CHECK(status_of("/api/pause?token=" + token, {}, R"({"paused": true})") == 200);
    CHECK(!explorer.update());
    explorer = ts::explorer{world, ts::schema{}};
    CHECK(explorer.update());
    world = ts::world{};
}

} // namespace explorer_server_tests
