// One world with every layer attached. Each allocation, and each constructor that may throw, fails
// in turn in each operation, and then all the layers must still agree with the world.
#include "support/mirrored.hpp"
#include "support/world_fixture.hpp"

#include <tessera/tessera.hpp>

#include <algorithm>
#include <array>
#include <set>

namespace every_layer_tests {

namespace ts = tessera;
using namespace test;

struct likes {
    int amount = 0;
};

int value_of(const health& each) { return each.value; }
bool is_odd(const health& each) { return each.value % 2 != 0; }
int sum_of(const ts::query<const health>& all) {
    int total = 0;
    all.each([&](const health& each) { total += each.value; });
    return total;
}

void heal(health& each) { each.value += 2; }
void tally(const health& each, ts::reduction<int> total) { *total += each.value; }
void report(ts::query<const health>& all, ts::event_writer<counted> out) {
    out.send(counted{sum_of(all)});
}
void spawn(ts::event_reader<counted> reports, ts::commands& later) {
    for (const counted& each : reports) { later.create(health{each.value % 7}, fragile{1}); }
}

template <class T>
void add_counted(ts::schema& types, std::string_view name) {
    types.add<T>(
        name, 1, [](const T& each, ts::byte_writer& out) { out.write(each.value); },
        [](ts::byte_reader& in) { return T{in.read<int>()}; });
}

const ts::schema& saved_types() {
    static const ts::schema types = [] {
        ts::schema made;
        made.add<health>("health").add<ts::render_id>("batch").add<int>("total");
        made.add<likes>("likes").add_relation<likes>("liking");
        add_counted<counted>(made, "counted");
        add_counted<fragile>(made, "fragile");
        return made;
    }();
    return types;
}

template <class Range>
std::set<ts::entity> set_of(const Range& range) {
    std::set<ts::entity> found;
    for (const ts::entity each : range) { found.insert(each); }
    return found;
}

/// A binary tree of seven entities, in small chunks. It has changed since it was last looked at.
struct game {
    explicit game(counting_resource& memory) : world{&memory}, other{&memory} {
        ts::detail::state_of(world).archetypes.most_chunk_bytes = 256;
        for (std::size_t i = 0; i < all.size(); ++i) {
            all[i] = world.create(health{static_cast<int>(i)}, counted{1}, ts::render_id{});
            if (i != 0) { ts::set_parent(world, all[i], all[(i - 1) / 2]); }
        }
        ts::relate(world, all[3], all[2], likes{1});
        ts::relate(world, all[3], all[4], likes{2});
        world.add(all[4], fragile{4});
        mirror.bind<health>({.name = "healths", .stride = sizeof(health)});
        frame.add("heal", ts::multiplex(heal, tally));
        frame.add("report", report);
        frame.add("spawn", spawn);
        odd.set_eager();
        ring.capture(0);
        saved = ts::capture(world);
        file = ts::save(world, saved_types());
        check();
        world.add(all[6], health{9}, fragile{6});
    }

    void check() {
        REQUIRE(fault_in(world) == "");
        REQUIRE(fault_in(other) == "");
        REQUIRE(ts::detail::state_of(world).is_free());
        check_computeds();
        check_scene();
        check_mirror();
    }

    void check_computeds() const {
        std::set<ts::entity> odd_ones;
        living.each([&](ts::entity e, const health& each) {
            if (is_odd(each)) { odd_ones.insert(e); }
        });
        REQUIRE(total.value() == sum_of(living));
        REQUIRE(sum.value() == sum_of(living));
        REQUIRE((set_of(odd.entities()) == odd_ones));
        REQUIRE((heard_odd == odd_ones));
        REQUIRE(board.size() == living.count());
        REQUIRE(std::ranges::is_sorted(board.entities(), {}, [&](ts::entity e) {
            return value_of(world.get<const health>(e));
        }));
    }

    void check_scene() const {
        const ts::hierarchy tree{world};
        const ts::relation<likes> liking{world};
        bool linked_both_ways = true;
        living.each([&](ts::entity e, const health&) {
            bool& holds = linked_both_ways;
            const ts::entity parent = tree.parent(e);
            holds = holds && (!parent || set_of(tree.children(parent)).contains(e));
            for (const ts::entity child : tree.children(e)) {
                holds = holds && tree.parent(child) == e;
            }
            for (const ts::entity to : liking.targets(e)) {
                holds = holds && set_of(liking.sources(to)).contains(e);
            }
            for (const ts::entity from : liking.sources(e)) {
                holds = holds && liking.contains(from, e);
            }
        });
        REQUIRE(linked_both_ways);

        std::size_t visited = 0;
        downwards.each([&](const health*, const health&) { ++visited; });
        REQUIRE(visited == living.count());
    }

    void check_mirror() {
        mirror.sync();
        int shown = 0;
        for (const auto& batch : mirror.batches()) {
            for (std::uint32_t i = 0; i < batch.size(); ++i) {
                shown += shader_reads<int>(batch, mirror.properties()[0], i);
            }
        }
        int expected = 0;
        living.each([&](ts::entity e, const health& each) {
            expected += world.has<ts::render_id>(e) ? each.value : 0;
        });
        REQUIRE(shown == expected);
    }

    ts::world world;
    ts::world other;
    std::array<ts::entity, 7> all;
    ts::query<const health> living{world};
    ts::commands later{world};
    ts::schedule frame{world};

    ts::computed<int> total{world, [](ts::query<const health>& q) { return sum_of(q); }};
    ts::computed<int> sum = ts::aggregate(world, value_of, ts::folds::sum);
    ts::sorted_group<int> board{world, value_of};
    ts::entity_group odd{world, is_odd};
    std::set<ts::entity> heard_odd;
    ts::subscription joining = odd.on_added([this](ts::entity e) { heard_odd.insert(e); });
    ts::subscription leaving = odd.on_removed([this](ts::entity e) { heard_odd.erase(e); });

    ts::tree_query<const health> downwards{world};
    ts::host_device device;
    ts::mirror<ts::host_device, const health> mirror{world, device};

    ts::snapshot_ring ring{world, 2};
    ts::snapshot saved;
    std::vector<std::byte> file;
};

struct operation {
    const char* name;
    void (*perform)(game&);
};

const operation operations[] = {
    {"create_many", [](game& g) { g.world.create_many(9, health{1}, counted{2}); }},
    {"remove", [](game& g) { g.world.remove<health>(g.all[1]); }},
    {"destroy a subtree", [](game& g) { g.world.destroy(g.all[1]); }},
    {"destroy_all", [](game& g) { g.living.destroy_all(); }},
    {"clear", [](game& g) { g.world.clear(); }},
    {"shrink_to_fit", [](game& g) { g.world.shrink_to_fit(); }},
    {"runtime_query",
     [](game& g) { ts::runtime_query{g.world, {}, {g.world.id_of<counted>()}}.mark_seen(); }},

    {"add and remove a system",
     [](game& g) {
         g.frame.remove("again");
         g.frame.add("again", heal).after("report").run_if([] { return true; });
     }},
    {"run a frame", [](game& g) { g.frame.run(); }},
    {"plan", [](game& g) { static_cast<void>(g.frame.plan()); }},
    {"send_event", [](game& g) { ts::send_event(g.world, counted{1}); }},

    {"make and read a computed",
     [](game& g) { static_cast<void>(ts::aggregate(g.odd, value_of, ts::folds::sum).value()); }},
    {"make and read a group",
     [](game& g) { static_cast<void>(ts::entity_group{g.odd, is_odd}.size()); }},
    {"make and read an index",
     [](game& g) { static_cast<void>(ts::value_index{g.world, value_of}.key_count()); }},
    {"read removals",
     [](game& g) {
         ts::removed<health> gone{g.world};
         g.world.destroy(g.all[5]);
         static_cast<void>(gone.take());
     }},

    {"set_parent", [](game& g) { ts::set_parent(g.world, g.all[1], g.world.create(health{1})); }},
    {"detach_children", [](game& g) { ts::detach_children(g.world, g.all[0]); }},
    {"relate", [](game& g) { ts::relate(g.world, g.all[5], g.all[6], fragile{3}); }},
    {"unrelate", [](game& g) { ts::unrelate<likes>(g.world, g.all[3]); }},
    {"clone", [](game& g) { ts::clone(g.world, g.all[1]); }},
    {"make_prefab", [](game& g) { ts::make_prefab(g.world, g.all[1]); }},
    {"scene commands",
     [](game& g) {
         const ts::entity copy = ts::instantiate(g.later, g.all[1]);
         ts::set_parent(g.later, copy, g.all[2]);
         ts::relate(g.later, copy, g.all[0], likes{});
         g.later.apply();
     }},
    {"tree_query",
     [](game& g) {
         ts::tree_query<const health>{g.world}.each_changed([](const health*, const health&) {});
     }},

    {"mirror",
     [](game& g) {
         decltype(g.mirror) second{g.world, g.device};
         second.bind<health>({.name = "healths", .stride = sizeof(health)});
         second.sync();
         g.mirror.sync();
     }},

    {"capture", [](game& g) { g.saved = ts::capture(g.world); }},
    {"restore", [](game& g) { ts::restore(g.world, g.saved); }},
    {"copy_world", [](game& g) { g.other = ts::copy_world(g.world); }},
    {"roll back",
     [](game& g) {
         g.ring.capture(1);
         static_cast<void>(g.ring.restore(0));
     }},
    {"save", [](game& g) { g.file = ts::save(g.world, saved_types()); }},
    {"load", [](game& g) { static_cast<void>(ts::load(g.world, saved_types(), g.file)); }},
    {"transfer", [](game& g) { ts::transfer(g.world, g.other); }},
    {"transfer a subtree", [](game& g) { ts::transfer(g.world, g.other, {&g.all[1], 1}); }},
};

/// Returns whether the failure was reached.
bool fail_at(std::size_t step, const operation& tried, bool in_constructor) {
    CAPTURE(tried.name, in_constructor, step);
    counting_resource memory;
    game g{memory};
    fuse& armed = in_constructor ? constructor_failure : memory.failure;

    bool thrown = false;
    armed.blow_after(step);
    try {
        tried.perform(g);
    } catch (const std::exception&) { thrown = true; }
    const bool reached = armed.disarm();
    REQUIRE(thrown == reached);

    g.world.destroy(g.world.create()); // finishes what the failure cut short
    g.check();
    if (g.world.alive(g.all[1])) { tried.perform(g); }
    g.frame.run();
    g.check();
    return reached;
}

TEST_CASE("after a failure anywhere, every layer agrees with the world and nothing leaks") {
    for (const operation& tried : operations) {
        DYNAMIC_SECTION(tried.name) {
            std::size_t failures = 0;
            for (const bool in_constructor : {false, true}) {
                for (std::size_t step = 0; fail_at(step, tried, in_constructor); ++step) {
                    ++failures;
                }
            }
            CHECK(failures != 0);
            CHECK(living_values == 0);
        }
    }
}

TEST_CASE("every borrower follows a world that moves, and is refused once it has gone") {
    counting_resource memory;
    game g{memory};
    {
        ts::world moved{std::move(g.world)};
        const int before = g.total.value();
        g.frame.run();
        CHECK(g.total.value() >= before + 2 * 7);
        g.world = std::move(moved);
    }
    g.check();

    g.world = ts::world{};
    CHECK_REFUSED(g.living.count(), "destroyed");
    CHECK_REFUSED(g.frame.run(), "destroyed");
    CHECK_REFUSED(g.total.value(), "destroyed");
    CHECK_REFUSED(g.odd.size(), "destroyed");
    CHECK_REFUSED(g.board.size(), "destroyed");
    CHECK_REFUSED(g.downwards.each([](const health*, const health&) {}), "destroyed");
    CHECK_REFUSED(g.mirror.sync(), "destroyed");
    CHECK_REFUSED(g.ring.capture(1), "destroyed");
    ts::restore(g.world, g.saved);
    CHECK(g.world.get<const health>(g.all[6]).value == 6);
}

} // namespace every_layer_tests
