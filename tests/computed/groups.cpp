#include "fixture.hpp"

namespace computed_tests {

/// Writes down a group's events, as in "+0 ?0 -0".
struct event_log {
    explicit event_log(ts::entity_group& group)
        : added{group.on_added(writer{this, '+'})}, removing{group.on_removing(writer{this, '?'})},
          removed{group.on_removed(writer{this, '-'})} {}

    std::string take() { return std::exchange(text, {}); }

    struct writer {
        void operator()(ts::entity e) const {
            log->text += (log->text.empty() ? "" : " ") + (sign + std::to_string(e.index()));
        }
        event_log* log;
        char sign;
    };
    std::string text;
    ts::subscription added, removing, removed;
};

TEST_CASE_METHOD(fixture, "an entity group holds the matches of a query that pass its predicate") {
    const entities all = create_numbered(5);
    world.add(all[1], frozen{});
    const ts::entity_group active{ts::query<const health, ts::without<frozen>>{world}};
    const ts::entity_group low{active, below(3)};
    CHECK(calls == 0);
    CHECK(listed(low.entities()) == entities{all[0], all[2]});
    CHECK(active.size() == 4);

    set(all[4], 0);
    CHECK_FALSE(active.dirty());
    world.remove<frozen>(all[1]);
    world.enable(all[0], false);
    world.destroy(all[2]);
    CHECK(listed(low.entities()) == entities{all[1], all[4]});
    CHECK(low.contains(all[1]));
    CHECK_FALSE(low.contains(all[2]));
    CHECK_FALSE(low.contains(ts::entity{}));

    for (const ts::entity e : low.entities()) { world.destroy(e); }
    CHECK(low.empty());
}

TEST_CASE_METHOD(fixture, "a predicate's parameters are its inputs") {
    const ts::entity plain = world.create(health{1});
    const ts::entity hot = world.create(health{4}, burning{2});
    world.create(health{0}, frozen{});
    world.set_resource(rules{2});
    int margin = 0;
    ts::computed extra = from([&] { return margin; });
    const ts::entity_group low{world,
                               [&](ts::resource<const rules> r, ts::entity e, const burning* fire,
                                   health h, ts::without<frozen>, const ts::computed<int>& more) {
                                   CHECK(world.alive(e));
                                   return h.value - (fire != nullptr ? fire->value : 0) <
                                          r->limit + more.value();
                               },
                               extra};
    CHECK(listed(low.entities()) == entities{plain});
    world.get<burning>(hot).value = 3;
    CHECK(listed(low.entities()) == entities{plain, hot});
    world.resource<rules>().limit = 1;
    CHECK(low.empty());
    margin = 1;
    extra.mark_dirty();
    CHECK(low.size() == 2);
}

TEST_CASE_METHOD(fixture, "a subgroup follows its parent's predicate") {
    const entities all = create_numbered(10);
    int limit = 4;
    ts::entity_group low{world, counting<bool>{&calls, [&](int value) { return value < limit; }}};
    int sub_calls = 0;
    const ts::entity_group odd{low, counting<bool>{&sub_calls, [](int x) { return x % 2 != 0; }}};
    CHECK(listed(odd.entities()) == entities{all[1], all[3]});
    CHECK(sub_calls == 4);
    limit = 6;
    low.mark_dirty();
    CHECK(odd.dirty());
    CHECK(listed(odd.entities()) == entities{all[1], all[3], all[5]});
}

TEST_CASE_METHOD(fixture, "a lazy group reports the net change when it is read") {
    const entities all = create_numbered(4);
    ts::entity_group low{world, below(3)};
    event_log log{low};
    int changes = 0;
    const auto listening = low.on_changed(tally{&changes});
    CHECK(low.size() == 3);
    CHECK(log.take() == "+0 +1 +2");

    world.destroy(world.create(health{0}));
    world.add(all[0], position{});
    CHECK(low.size() == 3);
    CHECK(log.take() == "");
    CHECK(changes == 1);

    set(all[1], 9);
    set(all[3], 0);
    world.destroy(all[2]);
    CHECK(log.take() == "?2");
    CHECK(low.size() == 2);
    CHECK(log.take() == "?1 -1 -2 +3");

    world.remove<health>(all[3]);
    world.add(all[3], health{0});
    CHECK(low.size() == 2);
    CHECK(log.take() == "?3 -3 +3");
}

TEST_CASE_METHOD(fixture, "a member that is leaving can still be read") {
    const entities all = create_numbered(3);
    ts::entity_group low{world, below(3)};
    low.set_eager();
    std::vector<int> values;
    const auto first = low.on_removing([&](ts::entity e) { world.destroy(e); });
    const auto second = low.on_removing([&](std::span<const ts::entity> batch) {
        CHECK(low.contains(batch[0]));
        values.push_back(world.get<const health>(batch[0]).value);
    });
    event_log log{low};
    world.destroy(all[0]);
    world.remove<health>(all[1]);
    world.add(all[2], health{7});
    CHECK(values == std::vector{0, 1, 7});
    CHECK(log.take() == "?0 -0 ?1 -1 ?2 -2");
    CHECK(world.size() == 0);
}

TEST_CASE_METHOD(fixture, "a component group hands out references after any structural change") {
    const entities all = create_numbered(several_chunks);
    const ts::component_group<health> low{world, below(5)};
    const auto batches = [&] {
        std::vector<std::size_t> sizes;
        low.each_batch([&](std::span<const ts::entity> handles, std::span<health> values) {
            CHECK(&world.get<const health>(handles.back()) == &values.back());
            sizes.push_back(values.size());
        });
        return sizes;
    };
    CHECK(batches() == std::vector<std::size_t>{5});
    world.destroy(all[2]);
    CHECK(batches() == std::vector<std::size_t>{2, 2});
    ts::query<health>{world}.add_all(position{});
    world.shrink_to_fit();
    CHECK(batches() == std::vector<std::size_t>{2, 2});

    const ts::computed total = make_total();
    const int before = total.value();
    low.each([&](ts::entity e, health& each) {
        CHECK(low.contains(e));
        CHECK_REFUSED(world.destroy(e), "iterating");
        static_cast<void>(total.value());
        each.value += 2;
    });
    CHECK(total.value() == before + 8);
    CHECK(listed(low.entities()) == entities{all[0], all[1]});
}

TEST_CASE_METHOD(fixture, "a computed over a component group sees writes to its members only") {
    entities all(200);
    world.create_many(all, health{9}, position{1, 0});
    set(all[0], 0);
    const ts::component_group<const position> low{world, below(5)};
    int sums = 0;
    const ts::computed sum{world,
                           [&](const ts::component_group<const position>& members) {
                               int x = 0;
                               members.each([&](const position& each) { x += each.x; });
                               return ++sums, x;
                           },
                           low};
    CHECK(sum.value() == 1);
    calls = 0;
    world.get<position>(all[199]).x = 5;
    CHECK(sum.value() == 1);
    CHECK(sums == 1);
    world.get<position>(all[0]).x = 5;
    CHECK(sum.value() == 5);
    CHECK(calls == 0);
}

TEST_CASE_METHOD(fixture, "a group refuses change terms, and a predicate that changes the world") {
    CHECK_REFUSED(ts::entity_group{ts::query<ts::changed<health>>{world}}, "changed or added");
    world.create(health{});
    const ts::entity_group meddling{
        world, counting<bool>{&calls, [&](int) { return bool{world.create()}; }}};
    CHECK_REFUSED(meddling.size(), "created");
}

TEST_CASE_METHOD(fixture, "a reader of removals gets each loss once") {
    const entities all = create_numbered(4);
    world.remove<health>(all[0]);
    ts::removed<health> gone{world};
    world.remove<health>(all[2]);
    world.add(all[2], health{});
    world.enable<health>(all[3], false);
    world.destroy(all[1]);
    world.destroy(all[0]);
    CHECK(listed(gone.take()) == entities{all[2], all[1]});
    CHECK(gone.take().empty());
    world.clear();
    CHECK(gone.take().size() == 2);
}

} // namespace computed_tests
