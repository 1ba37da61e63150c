// Two worlds play one game. One plays it plainly. The other does, between frames, everything that
// is promised to have no effect on a world's future.
#include "support/world_fixture.hpp"

#include <tessera/fields.hpp>

#include <memory>
#include <random>

namespace twin_tests {

struct armour {
    int value = 0;
};
struct loot {
    int value = 0;
};
struct likes {
    int value = 0;
};
struct veteran {}; ///< needs armour and health
struct owns {};
struct aims_at {};
struct hit {
    tessera::entity victim;
};
struct bounty {
    tessera::entity target;
};
enum class season { summer, winter };

} // namespace twin_tests

template <>
struct tessera::event_traits<twin_tests::bounty> {
    static constexpr bool kept = true;
};
template <>
struct tessera::component_traits<twin_tests::veteran> {
    static auto needs() { return bundle{twin_tests::armour{5}, test::health{60}}; }
};
template <>
struct tessera::relation_traits<twin_tests::aims_at> {
    static constexpr bool exclusive = true;
};
template <>
struct tessera::relation_traits<twin_tests::owns> {
    static constexpr auto on_target_death = tessera::on_target_death::destroy_source;
};

namespace twin_tests {

namespace ts = tessera;
using test::burning;
using test::entities;
using test::frozen;
using test::health;

const ts::schema& types() {
    static const ts::schema all = [] {
        ts::schema made;
        made.add<health>("health")
            .add_fields<armour>("armour")
            .add<loot>("loot")
            .add_fields<burning>("burning")
            .add_fields<frozen>("frozen")
            .add<veteran>("veteran")
            .add<likes>("liking");
        made.add_relation<likes>("likes").add_relation<owns>("owns").add_relation<aims_at>(
            "aims_at");
        return made;
    }();
    return all;
}

entities in_order(const ts::world& world) {
    entities all;
    for (const ts::entity e :
         ts::temp_query{world, {.options = {.include_disabled = true}}}.entities()) {
        all.push_back(e);
    }
    return all;
}

/// The rules are full of things whose result depends on order.
class game {
public:
    /// `before_each` is called before each of the game's own observers is added.
    explicit game(const std::function<void(ts::world&)>& before_each) {
        const auto keep = [&](auto subscribe) {
            before_each(world);
            observers_.push_back(subscribe());
        };
        keep([&] { return world.on_remove<health>([this](ts::entity e) { drop('h', e); }); });
        keep([&] { return world.on_remove<armour>([this](ts::entity e) { drop('a', e); }); });
        keep([&] { return world.on_add<armour>([this](ts::entity e) { note('A', e); }); });
        keep([&] { return world.on_add<frozen>([this](ts::entity e) { thaw(e); }); });
        keep([&] { return world.on_destroy([this](ts::entity e) { note('d', e); }); });
        keep([&] { return world.on_remove<burning>([this](ts::entity e) { note('b', e); }); });
        keep([&] {
            return world.on_remove<ts::link<aims_at>>([this](ts::entity e) { drop('t', e); });
        });
        keep([&] {
            return world.on_remove<ts::link<likes>>([this](ts::entity e) { note('l', e); });
        });
        keep([&] {
            return world.on_remove<ts::link<ts::child_of>>([this](ts::entity e) { note('p', e); });
        });

        frame_.add("burn", [](ts::entity self, health& life, const burning& fire,
                              ts::commands& later, ts::event_writer<hit> out) {
            life.value -= fire.value;
            out.send({self});
            if (life.value % 7 == 0) { later.destroy(self); }
        });
        frame_.add("collect", [](ts::entity self, const loot& found, ts::commands& later) {
            if (found.value % 3 != 0) { later.destroy(self); }
        });
        frame_.add("take turns", [](ts::query<armour>& all) {
            int turn = 0;
            all.each([&](armour& each) { each.value = ++turn; });
        });
        frame_.add("mend", [](ts::query<ts::mut<health>>& all, ts::commands& later) {
            all.par_each(later, [](ts::commands& mine, ts::mut<health> life) {
                if (life->value % 5 == 0) { mine.create(loot{++life.write().value}); }
            });
        });
        frame_.add("inherit", [](ts::tree_query<armour>& all) {
            all.par_each([](const armour* parent, armour& own) {
                own.value += parent != nullptr ? parent->value % 10 : 0;
            });
        });
        frame_.add("hear", [this](ts::event_reader<hit> in) {
            for (const hit& each : in) { note('!', each.victim); }
        });
        frame_.add("admire", [](health& life, ts::via<likes, const health> idol) {
            life.value = (life.value * 3 + idol->value) % 100; // the order of the links shows
        });
        add_seasons();
    }

    /// Returns what happened, in order.
    std::string play(std::uint32_t input, ts::thread_pool& threads) {
        heard_.clear();
        std::mt19937 dice{input};
        for (int i = 0; i < 8; ++i) { act(dice); }
        frame_.run(threads);
        for (const ts::entity e : strong_.entities()) { note('g', e); }
        for (const ts::entity e : ranking_.entities()) { note('r', e); }
        for (const ts::entity e : by_class_.find(1)) { note('i', e); }
        for (const ts::entity e : protected_.entities()) { note('u', e); }
        return heard_;
    }

    ts::world world;

private:
    /// Bounties are posted all year, and wait for the summer.
    void add_seasons() {
        frame_.add_phase("year").every(std::chrono::milliseconds{1});
        frame_
            .add("calendar",
                 [](ts::frame_clock clock, ts::query<const health>& all, ts::commands& later) {
                     ts::set_state(later, (clock.tick() + all.count()) % 5 < 2 ? season::summer
                                                                               : season::winter);
                     later.send(bounty{later.create(loot{static_cast<int>(clock.tick())})});
                 })
            .in_phase("year");
        frame_
            .add("snow",
                 [](ts::commands& later) { later.create(armour{}, ts::during{season::winter}); })
            .on_enter(season::winter);
        frame_
            .add("hunt",
                 [this](ts::event_reader<bounty> in) {
                     for (const bounty& each : in) { note('$', each.target); }
                 })
            .in_phase("year")
            .in_set("outdoors");
        frame_.set("outdoors").run_if(ts::in_state(season::summer));
        ts::set_state(world, season::summer);
    }

    void note(char sign, ts::entity e) { heard_ += sign + std::to_string(e.bits()); }
    void drop(char sign, ts::entity e) {
        note(sign, world.create(loot{sign + static_cast<int>(e.index())}));
    }
    void thaw(ts::entity e) {
        note('F', e);
        world.remove<burning>(e);
        world.remove<armour>(e);
        if (e.index() % 2 == 0) { world.remove<frozen>(e); }
    }

    void act(std::mt19937& dice) {
        entities units;
        for (const auto [e, life] : units_) { units.push_back(e); }
        const int value = static_cast<int>(dice() % 100);
        if (units.size() < 6) { return world.create_many(3, health{value}); }
        const ts::entity a = units[dice() % units.size()];
        const ts::entity b = units[dice() % units.size()];
        switch (dice() % 20) {
        case 0: return void(world.create(health{value}, armour{}, frozen{}));
        case 1: return world.add(a, armour{value});
        case 2: return world.add(a, burning{value});
        case 3: return world.add(a, frozen{});
        case 4: return world.remove<frozen, armour>(a);
        case 5: return void(world.destroy(a));
        case 6: return world.enable<health>(a, value % 4 != 0);
        case 7: return ts::relate(world, a, b, likes{value});
        case 8: return ts::relate<owns>(world, a, b);
        case 9: return ts::relate<aims_at>(world, a, b);
        case 10: return ts::hierarchy{world}.is_within(b, a) ? void() : ts::set_parent(world, a, b);
        case 11: return units.size() < 100 ? void(ts::clone(world, a)) : void();
        case 12: return void(ts::query<ts::with<frozen>>{world}.add_all(armour{value}));
        case 13: return void(ts::query<ts::with<loot>>{world}.destroy_all());
        case 14: return void(ts::unrelate<likes>(world, a));
        case 15: return void(world.create(ts::bundle{veteran{}, burning{value}}));
        case 16: return world.add<veteran>(a);
        case 17:
            if (units.size() < 100) { ts::instantiate(world, a, veteran{}, health{value}); }
            return;
        case 18: return ts::enable_subtree(world, a, value % 2 == 0);
        default: {
            ts::world away;
            for (const auto& [old_handle, new_handle] : ts::transfer(world, away, {&a, 1})) {
                note('>', new_handle);
            }
        }
        }
    }

    std::string heard_;
    std::vector<ts::subscription> observers_;
    ts::query<const health> units_{world};
    ts::entity_group strong_{world, [](const health& life) { return life.value > 50; }};
    ts::sorted_group<int> ranking_{world, [](const health& life) { return life.value / 30; }};
    ts::value_index<int> by_class_{world, [](const health& life) { return life.value % 3; }};
    ts::entity_group protected_{world,
                                [](ts::up<const armour> worn) { return worn->value % 2 == 0; }};
    ts::schedule frame_{world, {.wake_threshold = {}}};
};

/// Plays the same game, and does its best to fall out of step.
class restless_twin {
public:
    explicit restless_twin(std::uint32_t seed) : dice_{seed} {
        move_house([](ts::world&) {});
    }

    std::string play(std::uint32_t frame) {
        for (int i = 0; i < 2; ++i) { meddle(frame); }
        ring_->capture(frame);
        return game_->play(frame, threads());
    }
    [[nodiscard]] ts::world& world() const { return game_->world; }

private:
    ts::thread_pool& threads() { return dice_() % 2 == 0 ? one_ : three_; }

    void meddle(std::uint32_t frame) {
        switch (dice_() % 9) {
        case 0: return roll_back(frame);
        case 1:
            return move_house([file = ts::save(world(), types())](ts::world& to) {
                REQUIRE(ts::load(to, types(), file));
            });
        case 2:
            return move_house([copy = ts::capture(ts::copy_world(world()))](ts::world& to) {
                ts::restore(to, copy);
            });
        case 3: return world().shrink_to_fit();
        case 4: return idlers_.clear();
        default: return add_idler(world());
        }
    }

    /// Mispredicts some frames, and then replays the real ones.
    void roll_back(std::uint32_t frame) {
        ring_->capture(frame);
        std::uint32_t first = frame;
        while (dice_() % 3 != 0 && ring_->contains(first - 1)) { --first; }
        for (int i = 0; i < 3; ++i) { game_->play(static_cast<std::uint32_t>(dice_()), threads()); }
        REQUIRE(ring_->restore(first));
        for (; first < frame; ++first) {
            ring_->capture(first);
            game_->play(first, threads());
        }
    }

    /// Goes on in a new world, which has met its types and observers in another order.
    void move_house(const std::function<void(ts::world&)>& fill) {
        idlers_.clear();
        game_ = std::make_unique<game>([this](ts::world& fresh) { add_idler(fresh); });
        fill(world());
        ring_.emplace(world(), 4);
    }

    template <class T>
    void observe(ts::world& in) {
        keep(in.on_add<T>([](ts::entity) {}));
        keep(in.on_remove<T>([](ts::entity) {}));
    }
    template <class T>
    void keep(T idler) {
        idlers_.push_back(std::make_shared<T>(std::move(idler)));
    }

    void add_idler(ts::world& in) {
        switch (dice_() % 13) {
        case 0: return observe<health>(in);
        case 1: return observe<armour>(in);
        case 2: return observe<burning>(in);
        case 3: return observe<frozen>(in);
        case 4: return observe<loot>(in);
        case 5: return observe<ts::link<owns>>(in);
        case 6: return observe<ts::link<aims_at>>(in);
        case 7: return keep(in.on_create([](ts::entity) {}));
        case 8: return keep(ts::query<ts::changed<armour>, ts::added<burning>>{in});
        case 9: return keep(ts::removed<armour>{in});
        case 10:
            return keep(ts::entity_group{in, [](const health& life) { return life.value > 9; }});
        case 11: return keep(in.on_replace<ts::link<ts::child_of>>([](ts::entity) {}));
        default: {
            ts::computed total{in, [](ts::query<const loot>& all) { return all.count(); }};
            total.set_eager();
            return keep(total);
        }
        }
    }

    std::mt19937 dice_;
    ts::thread_pool one_{1};
    ts::thread_pool three_{3};
    std::unique_ptr<game> game_;
    std::optional<ts::snapshot_ring> ring_;
    std::vector<std::shared_ptr<void>> idlers_;
};

TEST_CASE("twins agree on handles, rows, events and checksums, whatever one of them goes through") {
    ts::thread_pool alone{1};
    for (std::uint32_t seed = 1; seed <= 12; ++seed) {
        game plain{[](ts::world&) {}};
        restless_twin twin{seed};
        for (std::uint32_t frame = seed * 1000; frame < seed * 1000 + 60; ++frame) {
            CAPTURE(seed, frame);
            REQUIRE(twin.play(frame) == plain.play(frame, alone));
            REQUIRE(in_order(twin.world()) == in_order(plain.world));
            REQUIRE(ts::diff(twin.world(), plain.world, types()).message == "");
            REQUIRE(ts::checksum(twin.world(), types()) == ts::checksum(plain.world, types()));
            REQUIRE(ts::save(twin.world(), types()) == ts::save(plain.world, types()));
            REQUIRE(test::fault_in(twin.world()) == "");
        }
    }
}

} // namespace twin_tests
