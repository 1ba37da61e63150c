// Every way to change a component, against every consumer of changes.
//
// A consumer is alone in its world, so that no other keeps the stamps for it.
#include "fixture.hpp"
#include "support/mirrored.hpp"

#include <tessera/mirror.hpp>
#include <tessera/runtime.hpp>
#include <tessera/snapshot.hpp>

#include <algorithm>
#include <set>

namespace computed_tests::hazards {

/// The opposite of `health` in both traits.
struct ember {
    int value = 0;
};

} // namespace computed_tests::hazards

template <>
struct tessera::component_traits<computed_tests::hazards::ember> : test::stored_sparse {
    static constexpr bool exact_changes = true;
};

namespace computed_tests::hazards {

/// Each change makes the target's value hot, or takes a hot target out of sight.
constexpr int hot = 1;
using entity_set = std::set<ts::entity>;

template <class T>
struct stage {
    stage() {
        world.create_many(all, T{}, ts::render_id{}, position{});
        target = all.back();
        world.add(target, selected{});
    }

    void set(int value) { world.get<T>(target).value = value; }
    [[nodiscard]] ts::query<T, ts::with<selected>> chosen() {
        return ts::query<T, ts::with<selected>>{world};
    }
    [[nodiscard]] entity_set truth() {
        entity_set found;
        for (const auto& [e, each] : ts::query<const T>{world}) {
            if (each.value == hot) { found.insert(e); }
        }
        return found;
    }
    template <class System>
    void run(System system) {
        ts::schedule frame{world};
        frame.add("write", std::move(system));
        frame.run();
    }

    ts::world world;
    ts::commands later{world};
    entities all = entities(130);
    ts::entity target;
    ts::snapshot saved;
    std::optional<ts::snapshot_ring> ring;
    std::vector<std::byte> file;
};

template <class T>
struct way {
    const char* name;
    /// Which of these tell of it: `a`dded, `r`emoved, on_`A`dd, on_re`P`lace and on_`R`emove.
    const char* events;
    void (*change)(stage<T>&);
    void (*prepare)(stage<T>&) = [](stage<T>&) {};
};

template <class T>
std::vector<way<T>> ways_to_write() {
    using on = stage<T>&;
    static constexpr auto heat = [](T& each, ts::with<selected>) { each.value = hot; };
    return {
        {"get", "", [](on s) { s.set(hot); }},
        {"try_get", "", [](on s) { s.world.template try_get<T>(s.target)->value = hot; }},
        {"a query's get", "", [](on s) { s.chosen().template get<T>(s.target).value = hot; }},
        {"each", "", [](on s) { s.chosen().each([](T& each) { each.value = hot; }); }},
        {"each_batch", "",
         [](on s) { s.chosen().each_batch([](std::span<T> batch) { batch[0].value = hot; }); }},
        {"range-for", "",
         [](on s) {
             for (auto [e, each] : s.chosen()) { each.value = hot; }
         }},
        {"range-for that is left early", "",
         [](on s) { std::get<1>(*s.chosen().begin()).value = hot; }},
        {"maybe", "",
         [](on s) {
             ts::query<ts::maybe<T>, ts::with<selected>>{s.world}.each(
                 [](T* each) { each->value = hot; });
         }},
        {"a component group", "",
         [](on s) { ts::component_group<T>{s.chosen()}.each([](T& each) { each.value = hot; }); }},
        {"a system", "", [](on s) { s.run(heat); }},
        {"a multiplexed job", "",
         [](on s) { s.run(ts::multiplex([](position&, ts::with<selected>) {}, heat)); }},
        {"write_by_id", "",
         [](on s) {
             *static_cast<T*>(s.world.write_by_id(s.target, s.world.template id_of<T>())) = T{hot};
         }},
        {"a run-time column", "",
         [](on s) {
             const ts::runtime_view view{s.world};
             const T value{hot};
             for (const ts::masked_chunk& rows :
                  view.query({.all = ts::type_pack<selected>{}}).masked_chunks()) {
                 std::memcpy(view.write(rows, s.world.template id_of<T>())[rows.chunk().size() - 1],
                             &value, sizeof value);
             }
         }},
        {"add over a value", "P", [](on s) { s.world.add(s.target, T{hot}); }},
        {"add over a value, with a move", "P",
         [](on s) { s.world.add(s.target, T{hot}, frozen{}); }},
        {"add_all over a value", "P", [](on s) { s.chosen().add_all(T{hot}); }},
        {"add_all over a whole archetype", "P",
         [](on s) { ts::query<ts::with<position>>{s.world}.add_all(T{hot}); }},
        {"a command over a value", "P",
         [](on s) {
             s.later.add(s.target, T{hot});
             s.later.apply();
         }},
    };
}

template <class T>
std::vector<way<T>> ways_to_come_and_go() {
    using on = stage<T>&;
    static constexpr auto strip = [](on s) { s.world.template remove<T>(s.target); };
    static constexpr auto heat = [](on s) { s.set(hot); };
    return {
        {"create", "aA", [](on s) { s.target = s.world.create(T{hot}, ts::render_id{}); }},
        {"create_many", "aA", [](on s) { s.world.create_many(3, T{hot}, ts::render_id{}); }},
        {"add", "aA", [](on s) { s.world.add(s.target, T{hot}); }, strip},
        {"add_all", "aA", [](on s) { ts::query<ts::with<selected>>{s.world}.add_all(T{hot}); },
         strip},
        {"commands that remove and add", "arAR",
         [](on s) {
             s.later.template remove<T>(s.target);
             s.later.add(s.target, T{hot});
             s.later.apply();
         }},
        {"enabling a component", "", [](on s) { s.world.template enable<T>(s.target); },
         [](on s) {
             s.set(hot);
             s.world.template enable<T>(s.target, false);
         }},
        {"disabling a component", "", [](on s) { s.world.template enable<T>(s.target, false); },
         heat},
        {"enabling an entity", "", [](on s) { s.world.enable(s.target); },
         [](on s) {
             s.set(hot);
             s.world.enable(s.target, false);
         }},
        {"disabling an entity", "", [](on s) { s.world.enable(s.target, false); }, heat},
        {"remove", "rR", strip, heat},
        {"remove_all", "rR", [](on s) { s.chosen().template remove_all<T>(); }, heat},
        {"destroy", "rR", [](on s) { s.world.destroy(s.target); }, heat},
        {"one leaving as another joins", "arAR",
         [](on s) {
             s.world.destroy(s.target);
             s.world.create(T{hot}, ts::render_id{}, position{});
         },
         heat},
        {"a chunk that vanishes", "rR",
         [](on s) {
             s.world.destroy(s.target);
             s.world.shrink_to_fit();
         },
         [](on s) { s.world.add(s.target, T{hot}, velocity{}); }},
        {"clear", "rR", [](on s) { s.world.clear(); }, heat},
    };
}

template <class T>
std::vector<way<T>> ways_to_replace_the_world() {
    using on = stage<T>&;
    static const ts::schema types = [] {
        ts::schema made;
        made.add<T>("subject").template add<position>("position");
        made.add<selected>("selected").template add<ts::render_id>("render_id");
        return made;
    }();
    static constexpr auto restore = [](on s) { ts::restore(s.world, s.saved); };
    static constexpr auto keep_hot = [](on s) {
        s.set(hot);
        s.saved = ts::capture(s.world);
        s.set(0);
    };
    return {
        {"restoring a value", "", restore, keep_hot},
        {"restoring the dead", "a", restore,
         [](on s) {
             keep_hot(s);
             s.world.destroy(s.target);
         }},
        {"restoring to before an entity", "r", restore,
         [](on s) {
             s.saved = ts::capture(s.world);
             s.world.create(T{hot}, ts::render_id{});
         }},
        {"a ring's restore", "", [](on s) { CHECK(s.ring->restore(0)); },
         [](on s) {
             s.set(hot);
             s.ring.emplace(s.world, 2).capture(0);
             s.set(0);
         }},
        {"load", "", [](on s) { CHECK(ts::load(s.world, types, s.file)); },
         [](on s) {
             s.set(hot);
             s.file = ts::save(s.world, types);
             s.set(0);
         }},
    };
}

template <class T>
std::vector<way<T>> ways() {
    std::vector<way<T>> all = ways_to_write<T>();
    for (const auto& more : {ways_to_come_and_go<T>(), ways_to_replace_the_world<T>()}) {
        all.insert(all.end(), more.begin(), more.end());
    }
    return all;
}

/// Says whether a consumer agrees that these are the hot entities.
using judge = std::function<bool(const entity_set&)>;

struct consumer {
    const char* name;
    judge (*make)(ts::world&);
};

inline bool same(std::span<const ts::entity> found, const entity_set& wanted) {
    return found.size() == wanted.size() && entity_set{found.begin(), found.end()} == wanted;
}

/// What a reader of `changed` knows. It is not told of those that go.
template <class T>
struct follower {
    void note(ts::entity e, const T& each) {
        known.erase(e);
        if (each.value == hot) { known.insert(e); }
    }
    bool agrees(const ts::world& world, const entity_set& wanted) {
        std::erase_if(known,
                      [&](ts::entity e) { return !world.enabled(e) || !world.enabled<T>(e); });
        return known == wanted;
    }
    entity_set known;
};

template <class T>
std::vector<consumer> consumers_of_stamps() {
    using changes = ts::query<const T, ts::changed<T>>;
    return {
        {"changed",
         [](ts::world& world) -> judge {
             return [&world, query = std::make_shared<changes>(world),
                     reader = follower<T>{}](const entity_set& wanted) mutable {
                 query->each([&](ts::entity e, const T& each) { reader.note(e, each); });
                 return reader.agrees(world, wanted);
             };
         }},
        {"changed in a system",
         [](ts::world& world) -> judge {
             const auto frame = std::make_shared<ts::schedule>(world);
             const auto reader = std::make_shared<follower<T>>();
             frame->add("follow", [reader](ts::entity e, const T& each, ts::changed<T>) {
                 reader->note(e, each);
             });
             return [&world, frame, reader](const entity_set& wanted) {
                 frame->run();
                 return reader->agrees(world, wanted);
             };
         }},
        {"a mirror",
         [](ts::world& world) -> judge {
             struct drawn {
                 explicit drawn(ts::world& source) : mirror{source, device} {}
                 ts::host_device device;
                 ts::mirror<ts::host_device, const T> mirror;
             };
             const auto to = std::make_shared<drawn>(world);
             to->mirror.template bind<T>({.name = "values", .stride = sizeof(T)});
             return [to](const entity_set& wanted) {
                 to->mirror.sync();
                 entities found;
                 for (const auto& batch : to->mirror.batches()) {
                     for (std::uint32_t i = 0; i < batch.size(); ++i) {
                         if (shader_reads<int>(batch, to->mirror.properties()[0], i) == hot) {
                             found.push_back(batch.entity_of(i));
                         }
                     }
                 }
                 return same(found, wanted);
             };
         }},
        {"a snapshot ring",
         [](ts::world& world) -> judge {
             return [&world, ring = std::make_shared<ts::snapshot_ring>(world, 2),
                     frame = 0U](const entity_set& wanted) mutable {
                 ring->capture(++frame);
                 world.clear();
                 CHECK(ring->restore(frame));
                 follower<T> reader;
                 for (const auto& [e, each] : ts::query<const T>{world}) { reader.note(e, each); }
                 return reader.known == wanted;
             };
         }},
    };
}

template <class T>
std::vector<consumer> computed_consumers() {
    static constexpr auto is_hot = [](const T& each) { return each.value == hot; };
    static constexpr auto list = [](ts::query<const T>& all) {
        follower<T> reader;
        for (const auto& [e, each] : all) { reader.note(e, each); }
        return reader.known;
    };
    return {
        {"a computed",
         [](ts::world& world) -> judge {
             return [made = ts::computed{world, list}](const entity_set& wanted) {
                 return made.dirty() && made.value() == wanted;
             };
         }},
        {"an eager computed",
         [](ts::world& world) -> judge {
             ts::computed made{world, list};
             const auto heard = std::make_shared<entity_set>();
             const auto listening = std::make_shared<ts::subscription>(
                 made.on_changed([heard](const entity_set& now) { *heard = now; }));
             made.set_eager();
             return [&world, made, heard, listening](const entity_set& wanted) {
                 ts::notify_computeds(world);
                 return *heard == wanted;
             };
         }},
        {"a group's events",
         [](ts::world& world) -> judge {
             ts::entity_group made{world, is_hot};
             const auto told = std::make_shared<entity_set>();
             const auto listening = std::make_shared<std::array<ts::subscription, 2>>(
                 std::array{made.on_added([told](ts::entity e) { told->insert(e); }),
                            made.on_removed([told](ts::entity e) { told->erase(e); })});
             return [made, told, listening](const entity_set& wanted) {
                 return same(made.entities(), wanted) && *told == wanted;
             };
         }},
        {"a component group in a group",
         [](ts::world& world) -> judge {
             return [made = ts::component_group<const T>{ts::entity_group{world, is_hot}}](
                        const entity_set& wanted) {
                 entities found;
                 made.each([&](ts::entity e, const T&) { found.push_back(e); });
                 return same(found, wanted);
             };
         }},
        {"a sorted group",
         [](ts::world& world) -> judge {
             return [&world, made = ts::sorted_group{world, is_hot}](const entity_set& wanted) {
                 return made.size() == ts::query<const T>{world}.count() &&
                        same(made.entities().last(wanted.size()), wanted) &&
                        std::ranges::is_sorted(made.entities().first(made.size() - wanted.size()),
                                               {}, &ts::entity::index);
             };
         }},
        {"an index",
         [](ts::world& world) -> judge {
             return [made = ts::value_index{world, is_hot}](const entity_set& wanted) {
                 return same(made.find(true), wanted);
             };
         }},
        {"an aggregate",
         [](ts::world& world) -> judge {
             return [made = ts::aggregate(world, is_hot, ts::folds::count)](
                        const entity_set& wanted) { return made.value() == wanted.size(); };
         }},
    };
}

/// What happens between the change and the consumer's next look.
enum class afterwards : std::uint8_t { nothing, it_moves, it_fills_a_gap };

template <class T>
void check_cell(const way<T>& how, const consumer& who, afterwards then) {
    CAPTURE(how.name, who.name, then);
    stage<T> s;
    how.prepare(s);
    const judge agrees = who.make(s.world);
    const entity_set before = s.truth();
    REQUIRE(agrees(before));

    how.change(s);
    if (then == afterwards::it_moves && s.world.alive(s.target)) {
        s.world.add(s.target, numbered<0>{});
    } else if (then == afterwards::it_fills_a_gap) {
        s.world.destroy(s.all.front());
    }
    const entity_set after = s.truth();
    REQUIRE(after != before);
    CHECK(agrees(after));
}

template <class T>
void check_matrix() {
    for (const auto& some : {consumers_of_stamps<T>(), computed_consumers<T>()}) {
        for (const consumer& who : some) {
            for (const way<T>& how : ways<T>()) {
                check_cell(how, who, afterwards::nothing);
                check_cell(how, who, afterwards::it_moves);
                check_cell(how, who, afterwards::it_fills_a_gap);
            }
        }
    }
}

template <class T>
void check_events() {
    for (const way<T>& how : ways<T>()) {
        CAPTURE(how.name);
        stage<T> s;
        how.prepare(s);
        ts::query<ts::added<T>> added{s.world,
                                      {.include_disabled = true, .ignore_enable_bits = true}};
        added.mark_seen();
        ts::removed<T> removed{s.world};
        std::set<char> heard;
        const auto hear = [&](char event) {
            return [&heard, event](ts::entity) { heard.insert(event); };
        };
        const ts::subscription observers[] = {s.world.template on_add<T>(hear('A')),
                                              s.world.template on_replace<T>(hear('P')),
                                              s.world.template on_remove<T>(hear('R'))};
        how.change(s);
        std::string events = added.empty() ? "" : "a";
        events += removed.take().empty() ? "" : "r";
        CHECK(events.append(heard.begin(), heard.end()) == how.events);
    }
}

TEST_CASE("no consumer misses a change to a table component") { check_matrix<health>(); }
TEST_CASE("no consumer misses a change to an exact, sparse component") { check_matrix<ember>(); }

TEST_CASE("each change is told as an addition, a replacement or a removal, or not at all") {
    check_events<health>();
    check_events<ember>();
}

TEST_CASE_METHOD(fixture, "set_if_different is a change only if the value differs") {
    const ts::entity e = world.create(position{1, 2});
    ts::query<ts::changed<position>> moved{world};
    moved.mark_seen();
    const ts::computed x{
        world, [e](ts::query<const position>& all) { return all.get<const position>(e).x; }};
    CHECK(x.value() == 1);
    world.set_if_different(e, position{1, 2});
    CHECK((moved.empty() && !x.dirty()));
    world.set_if_different(e, position{3, 2});
    CHECK((moved.contains(e) && x.value() == 3));
}

TEST_CASE("changed reports the block of a written row, or the row alone if it is exact") {
    stage<health> coarse;
    stage<ember> fine;
    ts::query<ts::changed<health>> by_block{coarse.world};
    ts::query<ts::changed<ember>> by_row{fine.world};
    by_block.mark_seen();
    by_row.mark_seen();
    coarse.world.get<health>(coarse.all[70]).value = hot;
    fine.world.get<ember>(fine.all[70]).value = hot;
    CHECK(by_block.count() == 64);
    CHECK(by_row.count() == 1);
}

} // namespace computed_tests::hazards
