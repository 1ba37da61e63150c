#include "support/warnings.hpp"
#include "support/world_fixture.hpp"

#include <tessera/schedule.hpp>

namespace state_tests {

namespace ts = tessera;
using namespace std::chrono_literals;
using namespace test;

enum class mode { menu, loading, playing };
enum class weather : std::int8_t { frost = -1, rain };

struct says {
    void operator()() const { log->append(word).append(" "); }
    std::string* log;
    const char* word;
};

struct game : world_fixture {
    game() {
        frame.add("+menu", say("+menu")).on_enter(mode::menu);
        frame.add("-menu", say("-menu")).on_exit(mode::menu);
        frame.add("+play", say("+play")).on_enter(mode::playing);
        frame.add("-play", say("-play")).on_exit(mode::playing);
        frame.add("play", say("play")).run_if(ts::in_state(mode::playing));
        ts::set_state(world, mode::menu);
    }
    says say(const char* word) { return {&log, word}; }
    std::string run() {
        frame.run();
        return std::exchange(log, {});
    }
    std::string log;
    ts::schedule frame{world};
};

TEST_CASE_METHOD(game, "a state changes once for the last request, and again only on purpose") {
    CHECK(!ts::current_state<mode>{world}.has_value());
    CHECK(run() == "+menu ");
    ts::set_state(world, mode::menu);
    CHECK(run() == "");

    ts::set_state(world, mode::loading);
    ts::set_state(world, mode::playing);
    ts::set_state(world, weather::frost);
    CHECK(*ts::current_state<mode>{world} == mode::menu);
    CHECK(run() == "-menu +play play ");
    CHECK(*ts::current_state<weather>{world} == weather::frost);

    ts::commands later{world};
    ts::restart_state(later, mode::playing);
    later.apply();
    CHECK(run() == "-play +play play ");
    CHECK(run() == "play ");
}

TEST_CASE_METHOD(game,
                 "an entry system's request waits for the next frame, but not past a fixed step") {
    frame.add("load", [](ts::commands& later) { ts::set_state(later, mode::playing); })
        .on_enter(mode::loading);
    ts::set_state(world, mode::loading);
    SECTION("frames") {
        CHECK(run() == "");
        CHECK(run() == "+play play ");
    }
    SECTION("a fixed step") {
        frame.add_phase("main").every(1ms);
        CHECK(run() == "+play play ");
    }
    SECTION("a cycle") {
        const warnings heard;
        frame.add("back", [](ts::commands& later) { ts::set_state(later, mode::loading); })
            .on_enter(mode::playing);
        frame.run_phase("main");
        CHECK(heard.count("keep asking for other states") == 1);
    }
    SECTION("as many changes as the limit") {
        const warnings heard;
        int entered = 0;
        frame.replace("load", [&](ts::commands& later) {
            if (++entered < 32) { ts::restart_state(later, mode::loading); }
        });
        frame.run_phase("main");
        CHECK(entered == 32);
        CHECK(heard.count() == 0);
    }
}

TEST_CASE_METHOD(game, "every schedule hears each change, after its start hooks' commands") {
    struct builder {
        static void start(ts::commands& later) { later.create(health{}); }
        void operator()() const {}
    };
    ts::schedule other{world};
    other.add("count", [&](ts::world& all) { log += std::to_string(all.size()); })
        .on_enter(mode::menu)
        .on_enter(mode::playing);
    other.add("build", builder{});
    CHECK(run() == "+menu 1");
    ts::set_state(world, mode::playing);
    other.run();
    CHECK(run() == "-menu +play 1play ");
}

TEST_CASE_METHOD(game, "entities go when their state is left, after its exit systems") {
    const ts::entity button = world.create(ts::during{mode::menu});
    const ts::entity hidden = world.create(ts::during{mode::menu});
    world.enable(hidden, false);
    const entities others{world.create(ts::during{mode::menu}, ts::prefab{}),
                          world.create(ts::during{mode::playing}),
                          world.create(ts::during{weather::rain})};
    frame.add("look", [&](ts::world& all) { CHECK(all.alive(button)); }).on_exit(mode::menu);
    run();
    ts::set_state(world, mode::playing);
    run();

    CHECK(!world.alive(button));
    CHECK(!world.alive(hidden));
    CHECK(world.size() == others.size());
}

TEST_CASE_METHOD(game, "a change that concerns no system of a set leaves its condition's events") {
    frame.set("alarm").run_if([](ts::event_reader<health> in) { return !in.empty(); });
    frame.add("ring", say("ring")).in_set("alarm");
    frame.add("arm", say("arm")).in_set("alarm").on_enter(mode::playing);
    ts::send_event(world, health{});
    CHECK(run() == "+menu ring ");
    ts::set_state(world, mode::playing);
    CHECK(run() == "-menu +play play ");
}

TEST_CASE_METHOD(game, "a change survives an exit system that throws") {
    frame.add("throw", [] { throw std::runtime_error{"expected"}; })
        .on_exit(mode::menu)
        .before("-menu");
    run();
    ts::set_state(world, mode::playing);
    CHECK_THROWS_AS(frame.run(), std::runtime_error);
    frame.remove("throw");
    CHECK(run() == "-menu +play play ");
}

struct sets : world_fixture {
    ts::system_settings add(const char* name) { return frame.add(name, says{&log, name}); }
    std::string run() {
        frame.run();
        return std::exchange(log, {});
    }
    std::string log;
    ts::schedule frame{world};
};

TEST_CASE_METHOD(sets, "nested sets carry order and conditions, which are asked once") {
    bool playing = true;
    const auto asks = [this](const char* who, const bool& answer) {
        return [this, who, &answer] { return log += who, answer; };
    };
    const bool yes = true;
    add("draw").after("gameplay");
    add("think").in_set("ai").run_if(asks("think? ", yes));
    add("move").in_set("gameplay").after("ai");
    add("input");
    frame.set("ai").in_set("gameplay").run_if(asks("ai? ", yes));
    frame.set("gameplay").after("input").run_if(asks("gameplay? ", playing));

    CHECK(run() == "input gameplay? ai? think? think move draw ");
    playing = false;
    CHECK(run() == "input gameplay? draw ");
    CHECK_REFUSED(frame.set("gameplay").in_set("ai"), "inside itself");
    frame.set("ai").before("inptu");
    CHECK_REFUSED(frame.run(), "the set \"ai\" is to run before", "inptu");
}

TEST_CASE_METHOD(sets, "a set's condition sees earlier writes, and commands pass a skipped set") {
    world.set_resource(health{0});
    frame.add("raise", [](ts::resource<health> level, ts::commands& later) {
        ++level->value;
        later.create();
    });
    add("even").in_set("sometimes");
    frame.set("sometimes").after("raise").run_if([](ts::resource<const health> level) {
        return level->value % 2 == 0;
    });
    frame.add("count", [&](ts::query<>& all) { log += std::to_string(all.count()); })
        .after("sometimes");

    CHECK(run() == "1");
    CHECK(run() == "even 2");
}

TEST_CASE_METHOD(sets,
                 "a replacement keeps its place, settings and events, and is planned afresh") {
    struct hooked : says {
        void start() const { *log += "start "; }
        void stop() const { *log += "stop "; }
    };
    bool wanted = true;
    frame.add("first", [](ts::event_reader<int> /*in*/, ts::query<health>& /*all*/) {});
    frame.add("ai", hooked{{&log, "old"}}).run_if([&] { return wanted; });
    frame.add("send", [](ts::event_writer<int> out) { out.send(7); });
    CHECK(run() == "start old ");

    const auto reader = [&](ts::event_reader<int> in, ts::query<const health>& /*all*/) {
        log += std::to_string(in.size());
    };
    frame.replace("ai", reader);
    CHECK(frame.conflict_between("first", "ai") == "first writes test::health, which ai reads");
    CHECK(run() == "stop 1");

    ts::schedule ahead{world};
    ahead.add("ahead", [](ts::event_reader<int> /*in*/) {});
    ahead.run();
    frame.replace("ai", reader);
    CHECK(run() == "1");
    wanted = false;
    const warnings heard;
    CHECK(run() == "");
    CHECK(frame.systems() == std::vector<std::string_view>{"first", "ai", "send"});
    CHECK_REFUSED(frame.replace("al", reader), "unknown system \"al\"");
}

TEST_CASE_METHOD(sets, "likely mistakes get one warning each, which the plan lists") {
    const warnings heard;
    world.set_resource(health{});
    frame.add("move", [](position& /*place*/, float /*dt*/) {});
    frame.add("judge", [](const health& /*rules*/) {});
    frame.set("gamplay").run_if([] { return true; });
    add("rain").run_if(ts::in_state(weather::rain));
    add("enter").on_enter(mode::menu).after("move");
    run();
    run();

    CHECK(heard.count() == 5);
    CHECK(heard.count("system \"move\" takes float as a component") == 1);
    CHECK(heard.count("It is a resource") == 1);
    CHECK(heard.count("the set \"gamplay\" has no systems") == 1);
    CHECK(heard.count("weather has no value") == 1);
    CHECK(heard.count("cannot wait for \"move\"") == 1);
    CHECK(frame.plan().warnings.size() == 5);
    CHECK(frame.plan().text().find("take a tessera::frame_clock") != std::string::npos);
}

TEST_CASE_METHOD(sets, "a schedule counts the commands that it skipped") {
    const ts::entity twice = world.create();
    frame.add("destroy", [=](ts::commands& later) { later.destroy(twice), later.destroy(twice); });
    run();
    CHECK(frame.skipped_commands() == 1);
    run();
    CHECK(frame.skipped_commands() == 3);
}

} // namespace state_tests
