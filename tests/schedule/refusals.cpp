#include "support/world_fixture.hpp"

#include <tessera/scene.hpp>
#include <tessera/schedule.hpp>

#include <functional>
#include <optional>

namespace schedule_refusals {

namespace ts = tessera;
using namespace test;

struct stopping {
    void operator()() const {}
    void stop() const { on_stop(); }
    std::function<void()> on_stop;
};

TEST_CASE_METHOD(world_fixture, "a query's refusal names the system and the reason") {
    const ts::entity target = world.create(health{}, position{});
    std::string reason;
    const auto expect = [&](const char* text) { reason = text; };
    SECTION("dead") { world.destroy(target), expect("it is not alive"); }
    SECTION("prefab") { ts::make_prefab(world, target), expect("it is a prefab"); }
    SECTION("disabled") { world.enable(target, false), expect("it is disabled"); }
    SECTION("lacking") { world.remove<position>(target), expect("it has no test::position"); }
    SECTION("off") { world.enable<health>(target, false), expect("its test::health is disabled"); }
    SECTION("excluded") { world.add(target, frozen{}), expect("it has test::frozen"); }

    ts::schedule frame{world};
    frame.add("shoot", [&](ts::query<const health, ts::with<position>, ts::without<frozen>>& all) {
        static_cast<void>(all.get<const health>(target));
    });
    CHECK_REFUSED(frame.run(), "system \"shoot\"", reason);
}

TEST_CASE_METHOD(world_fixture, "any refusal names the system, its hook or its commands") {
    const auto misuse = [&] { static_cast<void>(world.get<const health>(ts::entity{})); };
    ts::schedule frame{world};
    frame.add("whole", [&](ts::world& /*all*/) { misuse(); });
    CHECK_REFUSED(frame.run(), "in system \"whole\"", "null entity");
    frame.remove("whole");

    frame.add("later", [&](ts::commands& later) { later.call([&](ts::world&) { misuse(); }); });
    frame.add("hooked", stopping{misuse});
    CHECK_REFUSED(frame.run(), "in system \"later\"");
    CHECK_REFUSED(frame.remove("hooked"), "in system \"hooked\"");
    CHECK(refusal_of(misuse).find("system") == std::string::npos);
    world = ts::world{}; // so that the hook is not called again
}

TEST_CASE_METHOD(world_fixture, "a stop hook that throws does not keep the others from running") {
    std::string log;
    std::optional<ts::schedule> frame{world};
    frame->add("first", stopping{[&] { log += "first "; }});
    frame->add("second", stopping{[&] {
                   log += "second ";
                   throw std::runtime_error{"expected by this test"};
               }});
    frame->run();
    SECTION("destroyed") { frame.reset(); }
    SECTION("assigned to") { *frame = ts::schedule{world}; }
    CHECK(log == "second first ");
}

TEST_CASE_METHOD(world_fixture, "a schedule may be moved by its own systems and hooks") {
    ts::schedule frame{world};
    ts::schedule other{world};
    int runs = 0;
    frame.add("move", [&](ts::world& /*all*/) { other = std::move(frame); });
    frame.add("count", [&] { ++runs; });
    frame.add("back", stopping{[&] { frame = std::move(other); }});
    frame.run();
    CHECK(runs == 1);
    CHECK(other.remove("back"));
    CHECK(frame.systems().size() == 2);
}

} // namespace schedule_refusals
