// Each allocation, and each constructor that may throw, fails in turn in each public operation.
#include "support/world_fixture.hpp"

#include <tessera/core.hpp>

#include <array>
#include <optional>

namespace injected_failure_tests {

namespace ts = tessera;
using namespace test;

/// A world with small chunks, where rows carry sparse values and enable bits.
struct stage {
    stage(counting_resource& memory, bool watched) : world{&memory} {
        ts::detail::state_of(world).archetypes.most_chunk_bytes = 128;
        for (int i = 0; i < 10; ++i) { all.push_back(world.create(health{i}, counted{i})); }
        world.add(all[9], sparse_counted{9}, fragile{9});
        world.enable<counted>(all[9], false);
        world.set_resource(fragile{1});
        if (!watched) { return; }
        stamps.emplace(world);
        kept.push_back(world.on_add<counted>([](ts::entity) {}));
        kept.push_back(world.on_remove<counted>([](ts::entity) {}));
        kept.push_back(world.on_destroy([this](ts::entity) { world.destroy(all[5]); }));
    }

    template <class T>
    void describe(std::string& text, ts::entity e) const {
        const T* const found = world.try_get<T>(e);
        text += found != nullptr ? std::to_string(found->value) : "-";
        text += world.enabled<T>(e) ? ' ' : '/';
    }
    /// All that can be seen of the world.
    [[nodiscard]] std::string contents() const {
        std::string text = std::to_string(world.size()) + ',' + std::to_string(later.size()) + ',' +
                           std::to_string(world.resource<fragile>().value);
        for (const ts::entity e : all) {
            text += world.enabled(e) ? " | " : " |/";
            describe<health>(text, e);
            describe<counted>(text, e);
            describe<sparse_counted>(text, e);
            describe<fragile>(text, e);
            describe<exact>(text, e);
        }
        return text;
    }

    ts::world world;
    entities all;
    ts::commands later{world};
    ts::query<health> living{world};
    std::optional<ts::query<ts::changed<health>, ts::added<counted>, ts::changed<fragile>>> stamps;
    std::vector<ts::subscription> kept;
};

struct operation {
    const char* name;
    bool all_or_nothing; ///< where nothing observes it
    void (*perform)(stage&);
};

const operation operations[] = {
    {"make a world", true, [](stage& s) { ts::world{&ts::detail::state_of(s.world).memory}; }},
    {"create", true, [](stage& s) { s.world.create(counted{1}, fragile{2}, exact{3}); }},
    {"create a huge value", true, [](stage& s) { s.world.create(huge{}); }},
    {"create_many of plain values", true, [](stage& s) { s.world.create_many(20, exact{}); }},
    {"create_many", true, [](stage& s) { s.world.create_many(5, counted{1}, fragile{2}); }},
    {"create_many of table values that may throw", true,
     [](stage& s) { s.world.create_many(9, counted{1}, health{}, std::string(40, 'a')); }},
    {"create_from", true,
     [](stage& s) { s.world.create_from({}, std::array{counted{1}, counted{2}, counted{3}}); }},
    {"create_with", true,
     [](stage& s) { s.world.create_with(5, [](std::size_t) { return fragile{1}; }); }},
    {"add", true, [](stage& s) { s.world.add(s.all[0], exact{1}, fragile{2}, sparse_counted{3}); }},
    {"add over a value", true, [](stage& s) { s.world.add(s.all[9], fragile{2}, burning{}); }},
    {"add_by_id", true,
     [](stage& s) {
         fragile value{1};
         s.world.add_by_id(s.all[0], {{{s.world.id_of<fragile>(), &value}}});
     }},
    {"remove", true, [](stage& s) { s.world.remove<counted, fragile>(s.all[0]); }},
    {"destroy", true, [](stage& s) { s.world.destroy(s.all[0]); }},
    {"destroy_many", false, [](stage& s) { s.world.destroy_many(std::span{s.all}.first(3)); }},
    {"clear", true, [](stage& s) { s.world.clear(); }},
    {"enable", true, [](stage& s) { s.world.enable<health>(s.all[0], false); }},
    {"reserve", true, [](stage& s) { s.world.reserve<health, counted>(30); }},
    {"shrink_to_fit", true, [](stage& s) { s.world.shrink_to_fit(); }},
    {"set a new resource", true, [](stage& s) { s.world.set_resource(counted{1}); }},
    {"set a resource again", true, [](stage& s) { s.world.set_resource(fragile{2}); }},
    {"observe", true, [](stage& s) { s.world.on_add<exact>([](ts::entity) {}).reset(); }},
    {"watch", true, [](stage& s) { ts::watch{s.world, s.world.id_of<sparse_counted>()}; }},
    {"query", true,
     [](stage& s) { ts::query<ts::changed<counted>, ts::added<health>>{s.world}.each([] {}); }},
    {"add_all of plain values", false, [](stage& s) { s.living.add_all(exact{1}); }},
    {"add_all of a tag", false, [](stage& s) { s.living.add_all(frozen{}); }},
    {"add_all", false, [](stage& s) { s.living.add_all(fragile{1}); }},
    {"remove_all", false, [](stage& s) { s.living.remove_all<counted>(); }},
    {"destroy_all", false, [](stage& s) { s.living.destroy_all(); }},
    {"record", true, [](stage& s) { s.later.create(counted{1}, fragile{2}); }},
    {"record by id", true,
     [](stage& s) {
         fragile value{1};
         s.later.create_by_id({{{s.world.id_of<frozen>()}, {s.world.id_of<fragile>(), &value}}});
     }},
    {"apply", false,
     [](stage& s) {
         const ts::entity pending = s.later.create(counted{1}, fragile{2});
         s.later.remove<counted>(s.all[0]);
         s.later.add(s.all[0], fragile{3});
         s.later.add(pending, fragile{4});
         s.later.destroy(s.all[1]);
         s.later.apply();
     }},
};

/// Returns whether the failure was reached.
bool fail_at(std::size_t step, const operation& tried, bool watched, bool in_constructor) {
    counting_resource memory;
    stage s{memory, watched};
    const std::string before = s.contents();
    fuse& armed = in_constructor ? constructor_failure : memory.failure;

    bool thrown = false;
    armed.blow_after(step);
    try {
        tried.perform(s);
    } catch (const std::exception&) { thrown = true; }
    const bool reached = armed.disarm();

    CAPTURE(tried.name, watched, in_constructor, step);
    REQUIRE(thrown == reached);
    REQUIRE(fault_in(s.world) == "");
    if (!reached) { return false; }
    if (tried.all_or_nothing && !watched) { REQUIRE(s.contents() == before); }

    tried.perform(s); // the world is as usable as before
    REQUIRE(fault_in(s.world) == "");
    return true;
}

TEST_CASE("a failure anywhere reaches the caller, leaves the world valid, and leaks nothing") {
    for (const operation& tried : operations) {
        std::size_t failures = 0;
        for (const bool watched : {false, true}) {
            for (const bool in_constructor : {false, true}) {
                for (std::size_t step = 0; fail_at(step, tried, watched, in_constructor); ++step) {
                    ++failures;
                }
            }
        }
        CAPTURE(tried.name);
        CHECK(failures != 0);
        CHECK(living_values == 0);
    }
}

} // namespace injected_failure_tests
