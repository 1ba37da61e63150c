// A game with every feature on holds no more memory after a long time than after its first minute.
// TESSERA_SOAK_MINUTES=60 plays for an hour of game time.
#include "support/world_fixture.hpp"

#include <tessera/tessera.hpp>

#include <cstdlib>

namespace soak_tests {

namespace ts = tessera;
using namespace test;

struct hates {
    int since = 0;
};
struct hit {
    ts::entity victim;
};

class game {
public:
    explicit game(counting_resource& memory) : world_{&memory} {
        mirror_.bind<health>({.name = "healths", .stride = sizeof(health)});
        ts::set_parent(world_, world_.create(health{}), pattern_);
        ts::make_prefab(world_, pattern_);
        ts::instantiate_many(world_, pattern_, units_);
        weak_.set_eager();
        frame_.add("burn", [](ts::entity self, health& life, const burning&, ts::commands& later,
                              ts::event_writer<hit> out) {
            out.send({self});
            if (++life.value % 4 == 0) { later.remove<burning>(self); }
        });
        frame_.add("freeze", [](ts::event_reader<hit> hits, ts::commands& later) {
            for (const hit& each : hits) { later.add(each.victim, frozen{}); }
        });
        frame_.add("mourn", [](ts::removed<burning>& cured) { static_cast<void>(cured.take()); });
    }

    /// Keys and generations never repeat. Render ids do, since a mirror keeps the batch of each.
    void play(int number) {
        const auto frame = static_cast<std::uint64_t>(number);
        history_.capture(frame);
        if (number % 5 == 0) { // mispredicted
            world_.destroy(units_[0]);
            REQUIRE(history_.restore(frame));
        }
        ts::entity& unit = units_[frame % units_.size()];
        world_.destroy(unit);
        unit = ts::instantiate(world_, pattern_);
        world_.add(unit, health{number}, burning{},
                   ts::render_id{static_cast<std::uint32_t>(number % 64)});
        ts::relate(world_, unit, units_[frame * 7 % units_.size()], hates{number});
        world_.enable(units_[frame * 3 % units_.size()], number % 3 != 0);
        frame_.run(threads_);

        touched_.each([] {});
        downwards_.each_changed([](const health*, const health&) {});
        static_cast<void>(board_.size() + by_health_.find(number).size());
        mirror_.sync();
    }

private:
    static int value_of(const health& each) { return each.value; }

    ts::world world_;
    ts::entity pattern_ = world_.create(health{});
    entities units_ = entities(20);
    ts::subscription listening_ = world_.on_remove<health>([](ts::entity) {});
    ts::entity_group weak_{world_, [](const health& each) { return each.value % 2 == 0; }};
    ts::sorted_group<int> board_{world_, value_of};
    ts::value_index<int> by_health_{world_, value_of};
    ts::query<ts::changed<health>> touched_{world_};
    ts::tree_query<const health> downwards_{world_};
    ts::host_device device_;
    ts::mirror<ts::host_device, const health> mirror_{world_, device_};
    ts::snapshot_ring history_{world_, 8};
    ts::thread_pool threads_{2};
    ts::schedule frame_{world_};
};

TEST_CASE("a long game ends with the memory that it had after its first minute") {
    constexpr int minute = 60 * 60;
    const char* const asked = std::getenv("TESSERA_SOAK_MINUTES");
    const int minutes = asked != nullptr ? std::stoi(asked) : 2;
    counting_resource memory;
    game played{memory};
    std::size_t early = 0;
    for (int frame = 0; frame < minutes * minute; ++frame) {
        played.play(frame);
        if (frame == minute) { early = memory.bytes_in_use(); }
    }
    CHECK(memory.bytes_in_use() <= early + early / 50);
}

} // namespace soak_tests
