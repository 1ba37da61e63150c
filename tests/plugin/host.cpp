// One world in two binaries that share no symbols of their types.
#include "loader.hpp"
#include "support/world_fixture.hpp"

#include <catch2/generators/catch_generators.hpp>
#include <catch2/generators/catch_generators_range.hpp>

#include <array>
#include <optional>

namespace magic {
struct disputed {
    int value = 0;
};
} // namespace magic

namespace {

using namespace game;

/// The plug-in has another of this name.
struct secret {
    int value = 1;
};

struct purse {
    int coins;
};

} // namespace

template <>
struct tessera::component_traits<purse> {
    static constexpr std::string_view name = "money";
};

namespace {

const std::string long_text(40, 'x');

struct host : test::world_fixture {
    /// `label` has a destructor, so the host meets it first.
    host() { static_cast<void>(world.id_of<label>()); }

    /// Moves, grows, shrinks and describes whatever an entity has.
    void churn(ts::entity target) {
        world.add(target, test::frozen{});
        world.create_many(100, position{}, label{long_text});
        world.remove<test::frozen>(target);
        for (const ts::component_id id : ts::components_of(world, target)) {
            CHECK(ts::find_component(world, ts::info_of(world, id).name) == id);
        }
        world.shrink_to_fit();
    }
};

void throw_refusal(std::string_view message) { throw test::refusal{std::string{message}}; }

TEST_CASE_METHOD(host, "a host and a plug-in share components, resources, commands and systems") {
    const plugin loaded;
    const ts::entity theirs = loaded->spawn(world, 10, "abc");
    world.set_resource(score{});
    ts::subscription scoring = loaded->score_arrivals(world);
    const ts::entity ours = world.create(position{20}, label{long_text});
    CHECK(world.resource<const score>().points == 1);
    CHECK(world.get<const label>(theirs).text == "abc");
    CHECK(std::ranges::distance(ts::temp_query{world, {}}.archetypes()) == 1);

    ts::commands later{world};
    loaded->record_poison(later, ours);
    later.apply();
    CHECK(world.get<const poisoned>(ours).turns == 3);

    ts::query<const position, ts::changed<position>> moved{world};
    moved.mark_seen();
    loaded->advance(world);
    CHECK(moved.contains(theirs));

    ts::schedule frame{world};
    frame.add("before", [](position& at) { at.x += 1; });
    loaded->add_system(frame);
    frame.add("after", [](position& at) { at.x += 1; });
    frame.run();
    CHECK(world.get<const position>(theirs).x == 29);
    CHECK(world.get<const position>(ours).x == 43);

    frame.remove("double");
    scoring.reset();
    loaded->release(world);
}

TEST_CASE_METHOD(host, "private types of one name stay apart, and a disputed layout is refused") {
    const plugin loaded;
    const ts::entity target = world.create(secret{}, magic::disputed{});
    loaded->equip(world, target, 2);
    CHECK(world.get<const secret>(target).value == 1);
    CHECK(std::ranges::distance(ts::components_of(world, target)) == 3);

    loaded->set_failure_handler(throw_refusal);
    CHECK_REFUSED(loaded->misjudge(world), "two binaries disagree", "magic::disputed");
    ts::send_event(world, magic::disputed{});
    CHECK_REFUSED(loaded->misjudge_event(world), "two binaries disagree", "magic::disputed");
    loaded->set_failure_handler(nullptr);

    loaded->unequip(world, target);
    loaded->release(world);
}

TEST_CASE_METHOD(host, "templates and named types are shared, and local classes are not") {
    struct state {
        int lives;
    };
    const plugin loaded;
    ts::world brief;
    const ts::entity target =
        brief.create(state{3}, std::array<state, 1>{{{4}}}, purse{0}, std::make_unique<position>(),
                     std::vector<unsigned long>{});

    CHECK(loaded->add_assorted(brief, target));
    CHECK(brief.get<const state>(target).lives == 3);
    CHECK(brief.get<const std::array<state, 1>>(target)[0].lives == 4);
    CHECK(brief.get<const purse>(target).coins == 9);
}

TEST_CASE_METHOD(host, "plain values outlive a plug-in, and are there when it is loaded again") {
    ts::commands later{world};
    ts::schedule frame{world};
    frame.add("step", [](const label&, score& total) { ++total.points; });
    ts::entity wizard;
    for (int load = 1; load <= 3; ++load) {
        {
            const plugin loaded;
            if (!wizard) { wizard = loaded->spawn(world, 7, long_text.c_str()); }
            CHECK(loaded->add_mana(world, wizard, 5) == 5 * load);
            for (int i = 0; i < kinds_of_equipment; ++i) { loaded->equip(world, wizard, i); }
            loaded->record_poison(later, wizard);
            loaded->add_system(frame);
            later.apply();
            frame.run();

            frame.remove("double");
            loaded->unequip(world, wizard);
            loaded->release(world);
        }
        later.add(wizard, score{});
        later.apply();
        frame.run();
        churn(wizard);
        CHECK(world.get<const position>(wizard).x == 7 << load);
        CHECK(world.get<const score>(wizard).points == 1);
        CHECK(world.get<const poisoned>(wizard).turns == 3);
        CHECK(world.get<const label>(wizard).text == long_text);
        CHECK(world.has_by_id(wizard, ts::find_component(world, "magic::mana")));
        CHECK(ts::find_component(world, "magic::spells") == ts::no_component);
        CHECK(ts::find_component(world, "scripted") == ts::no_component);
    }
}

TEST_CASE_METHOD(host, "what only a plug-in kept with the world goes when it is released") {
    const ts::entity original = world.create(position{});
    for (int load = 0; load < 2; ++load) {
        const plugin loaded;
        CHECK(loaded->use_features(world, original) == 2);
        loaded->release(world);
    }
    CHECK(world.has<position>(ts::clone(world, original)));
}

TEST_CASE_METHOD(host, "a host keeps the hierarchy and computeds that it shared with a plug-in") {
    ts::set_parent(world, world.create(), world.create()); // the host meets the relation first
    world.clear();
    const ts::entity parent = world.create(position{});
    const ts::entity child = world.create(position{});

    std::optional<plugin> loaded{std::in_place};
    (*loaded)->set_parent(world, child, parent);
    CHECK((*loaded)->use_features(world, parent) == 4);
    ts::computed placed{world, [](ts::query<const position>& all) { return all.count(); }};
    (*loaded)->release(world);
    loaded.reset();

    CHECK(ts::hierarchy{world}.parent(child) == parent);
    CHECK(placed.value() == 2);
    world.destroy(parent);
    CHECK(placed.value() == 0);
}

TEST_CASE_METHOD(host, "a host keeps the events that a plug-in was the first to send") {
    const ts::entity original = world.create(position{});
    ts::schedule frame{world};
    int points = 0;
    {
        const plugin loaded;
        loaded->use_features(world, original);
        frame.add("tally", [&](ts::event_reader<score> scores) {
            for (const score& each : scores) { points += each.points; }
        });
        loaded->use_features(world, original);
        loaded->release(world);
    }
    frame.run();
    CHECK(points == 8);

    ts::send_event(world, score{100});
    ts::restore(world, ts::capture(world));
    frame.run();
    CHECK(points == 8);
}

TEST_CASE_METHOD(host, "a snapshot of an unloaded plug-in's plain values outlives their world") {
    const ts::entity wizard = world.create();
    {
        const plugin loaded;
        loaded->add_mana(world, wizard, 5);
        loaded->release(world);
    }
    ts::world copy;
    {
        const ts::snapshot saved = ts::capture(world);
        world = ts::world{&memory};
        ts::restore(copy, saved);
    }
    const plugin loaded;
    CHECK(loaded->add_mana(copy, wizard, 1) == 6);
    loaded->release(copy);
}

TEST_CASE_METHOD(host, "the id of a forgotten component runs none of the plug-in's code") {
    const ts::entity target = world.create();
    ts::component_id ward{};
    {
        const plugin loaded;
        loaded->unequip(world, target);
        ward = ts::find_component(world, "magic::ward");
        loaded->release(world);
    }
    const ts::subscription unrelated = world.on_add<score>([](ts::entity) {});
    world.add_by_id(target, std::array{ts::component_value{ward}});
    CHECK(ts::info_of(world, ward).name.starts_with("unloaded component"));
    CHECK(world.destroy(target));
}

TEST_CASE_METHOD(host, "a plug-in is not released while a value needs its code") {
    const ts::entity target = world.create();
    const plugin loaded;
    const int which = GENERATE(range(0, kinds_of_equipment));
    loaded->equip(world, target, which);

    loaded->set_failure_handler(throw_refusal);
    CHECK_REFUSED(loaded->release(world), "the world had values of its");
    loaded->set_failure_handler(nullptr);

    loaded->unequip(world, target);
    loaded->release(world); // the emptied chunks are freed after it has gone
}

TEST_CASE_METHOD(host, "the binary that created a world cannot be released from it") {
    CHECK_REFUSED(ts::release_plugin(world), "the binary that created the world");
}

TEST_CASE("a world that is destroyed first needs no release") {
    test::counting_resource memory;
    const plugin loaded;
    {
        ts::world world{&memory};
        const ts::entity target = loaded->spawn(world, 0, long_text.c_str());
        for (int i = 0; i < kinds_of_equipment; ++i) { loaded->equip(world, target, i); }
        CHECK(world.get<const label>(target).text == long_text);
    }
    CHECK(memory.bytes_in_use() == 0);
}

#if !defined(_WIN32)
TEST_CASE_METHOD(host, "a host that exports its symbols shares its failure handler") {
    const plugin loaded;
    world.create(magic::disputed{});
    CHECK_REFUSED(loaded->misjudge(world), "two binaries disagree");
}
#endif

} // namespace
