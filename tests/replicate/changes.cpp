// What reaches a client, and how its world hears of it.
#include "replicate/session.hpp"

#include <catch2/generators/catch_generators.hpp>

#include <cmath>

namespace replicated::changes {

struct soldier {};

} // namespace replicated::changes

template <>
struct tessera::component_traits<replicated::changes::soldier> {
    static auto needs() { return bundle{replicated::health{1}, replicated::brain{}}; }
};

namespace replicated::changes {

TEST_CASE_METHOD(session, "everything in the schema arrives, and then costs nothing") {
    const ts::entity king = populate(world);
    hers.world.create(health{1}); // so that the handles differ
    deliver();
    CHECK(agree());
    CHECK(hers.get<place>(king).floor == 3);
    CHECK(ts::hierarchy{hers.world}.find("king") == local(king));
    CHECK(hers.world.resource<const rules>().leader == local(king));
    CHECK(hers.replica.remote(local(king)) == king);
    CHECK(ts::query<const brain>{hers.world}.count() == 0);

    static_cast<void>(world.get<health>(king)); // a write that changes nothing
    world.get<place>(king).x += 0.01F;          // and one that is rounded away
    world.add(king, brain{2});
    CHECK(deliver() == empty_packet);
}

TEST_CASE_METHOD(session, "a field is rounded to its precision, and odd numbers survive") {
    const float infinity = std::numeric_limits<float>::infinity();
    const ts::entity near = world.create(place{-1.2F, 1.2, 7});
    const ts::entity odd = world.create(place{-infinity, std::nan(""), 0});
    const ts::entity far = world.create(place{infinity, 1e300, 0});
    deliver();
    CHECK(hers.get<place>(near).x == -1.25F);
    CHECK(hers.get<place>(near).y == 1.0);
    CHECK(hers.get<place>(odd).x == -infinity);
    CHECK(std::isnan(hers.get<place>(odd).y));
    CHECK(hers.get<place>(far).x == infinity);
    CHECK(hers.get<place>(far).y == 0x1p47);
}

TEST_CASE_METHOD(session, "a value that changes back before an acknowledgement is put back") {
    const ts::entity e = world.create(health{1}, place{1, 1, 1});
    deliver();
    world.add(e, health{2}, place{2, 2, 2}, frozen{});
    REQUIRE(hers.replica.apply(server.packet_for(ann)));
    world.add(e, health{1}, place{1, 1, 1});
    world.remove<frozen>(e);
    deliver();
    CHECK(agree());
}

TEST_CASE_METHOD(session, "observers, changed terms and computeds see each update once, whole") {
    const ts::entity e = world.create(health{1}, burning{0, 1});
    std::vector<std::string> heard;
    const auto hear = [&](const char* what) {
        return [&heard, what, this](ts::entity mine) {
            const auto* const aimed = hers.world.try_get<const aim>(mine);
            heard.push_back(what + std::to_string(hers.world.get<const health>(mine).points) +
                            (aimed != nullptr && hers.world.has<frozen>(aimed->at) ? " aims" : ""));
        };
    };
    const ts::subscription observers[] = {hers.world.on_add<burning>(hear("lit at ")),
                                          hers.world.on_add<aim>(hear("armed at ")),
                                          hers.world.on_remove<burning>(hear("out at "))};
    ts::query<const health, ts::changed<health>> written{hers.world};
    const ts::computed total{hers.world, [](ts::query<const health>& all) {
                                 int sum = 0;
                                 all.each([&](const health& each) { sum += each.points; });
                                 return sum;
                             }};
    const auto count_written = [&] {
        int count = 0;
        written.each([&](const health&) { ++count; });
        return count;
    };
    deliver();
    CHECK(count_written() == 1);
    CHECK(total.value() == 1);

    world.remove<burning>(e);
    world.add(e, health{2}, aim{world.create(frozen{})});
    REQUIRE(hers.replica.apply(server.packet_for(ann)));
    CHECK(count_written() == 1);
    CHECK(total.value() == 2);
    deliver(); // the same again, since the last was not acknowledged
    CHECK(count_written() == 0);
    CHECK(heard == std::vector<std::string>{"lit at 1", "out at 1", "armed at 2 aims"});
}

TEST_CASE_METHOD(session, "a client keeps its own entities, components and links") {
    const ts::entity e = world.create(health{1});
    const ts::entity other = world.create();
    deliver();
    const ts::entity own = hers.world.create(health{50});
    hers.world.add(local(e), brain{3}, frozen{});
    ts::relate<knows>(hers.world, local(e), own);

    world.add(e, purse{1});
    server.set_owner(e, ann); // which sends it whole
    world.remove<health>(e);
    ts::relate<knows>(world, e, other);
    deliver();
    CHECK(hers.world.has<brain, frozen, purse>(local(e)));
    CHECK(!hers.world.has<health>(local(e)));
    CHECK(ts::relation<knows>{hers.world}.contains(local(e), own));

    hers.replica.reset();
    CHECK(entities_of(hers.world) == std::vector{own});
}

TEST_CASE_METHOD(session, "an entity that the client destroyed comes back whole when it changes") {
    const ts::entity king = populate(world);
    deliver();
    hers.world.destroy(local(king));
    const ts::entity stranger = hers.world.create(health{50});
    deliver();
    CHECK(!local(king));
    world.get<health>(king).points = 1;
    deliver();
    CHECK(agree());

    hers.world.destroy(local(king));
    world.destroy(king);
    deliver();
    CHECK(agree());
    CHECK(hers.world.get<const health>(stranger).points == 50);
}

TEST_CASE_METHOD(session, "a handle follows its entity into and out of view") {
    show_only_the_healthy();
    const ts::entity prey = world.create(note{"whole"});
    const ts::entity hunter = world.create(health{1}, aim{prey});
    ts::set_parent(world, hunter, prey);
    for (int visit = 0; visit < 2; ++visit) {
        deliver();
        CHECK(!hers.get<aim>(hunter).at);
        CHECK(hers.world.size() == 1);
        world.add(prey, health{1});
        deliver();
        CHECK(hers.get<note>(prey).text == "whole");
        CHECK(hers.get<aim>(hunter).at == local(prey));
        CHECK(ts::hierarchy{hers.world}.parent(local(hunter)) == local(prey));
        world.remove<health>(prey);
    }
}

TEST_CASE_METHOD(session, "a peer hears nothing of what it never saw") {
    if (GENERATE(false, true)) {
        show_only_the_healthy();
        const ts::entity hidden = world.create(place{});
        deliver();
        world.get<place>(hidden).x = 5;
        CHECK(deliver() == empty_packet);
        world.destroy(hidden);
    }
    deliver();
    const ts::peer bob = server.add_peer(ts::entity_group{world});
    const ts::entity brief = world.create(health{1});
    static_cast<void>(server.packet_for(bob));
    world.destroy(brief);
    CHECK(server.packet_for(bob).size() > empty_packet);
    CHECK(deliver() == empty_packet);
}

TEST_CASE_METHOD(session, "only the owner has an owner's component") {
    const ts::entity e = world.create(health{1}, purse{5});
    deliver();
    world.get<purse>(e).gold = 6;
    CHECK(deliver() == empty_packet);
    server.set_owner(e, ann);
    deliver();
    CHECK(hers.get<purse>(e).gold == 6);
    server.set_owner(e, server.add_peer());
    deliver();
    CHECK(agree());
}

TEST_CASE_METHOD(session, "a parent's death takes its children once, and spares one that left") {
    const ts::entity parent = world.create();
    const ts::entity children[] = {world.create(), world.create(), world.create()};
    for (const ts::entity each : children) { ts::set_parent(world, each, parent); }
    deliver();
    const ts::entity spared = local(children[1]);
    int deaths = 0;
    const ts::subscription counting = hers.world.on_destroy([&](ts::entity) { ++deaths; });
    ts::detach(world, children[1]);
    world.destroy(parent);
    deliver();
    deliver();
    CHECK(deaths == 3);
    CHECK(entities_of(hers.world) == std::vector{spared});
}

TEST_CASE("a client supplies the needs that do not travel, and no others") {
    const ts::schema few = ts::schema{}.add<soldier>("soldier").add<health>("health");
    ts::world world;
    const ts::entity e = world.create(soldier{});
    world.remove<health>(e);
    ts::world other;
    ts::replicator server{world, few};
    ts::replica client{other, few};
    REQUIRE(client.apply(server.packet_for(server.add_peer())));
    CHECK(other.has<brain>(client.local(e)));
    CHECK_FALSE(other.has<health>(client.local(e)));
}

TEST_CASE("the two ends may add their types in any order, and define some at run time") {
    const ts::component_definition mana{.name = "mana", .size = 4, .alignment = 4};
    ts::world world;
    ts::world other;
    static_cast<void>(other.id_of<frozen>());
    int amount = 12;
    const ts::component_value value{ts::define_component(world, mana), &amount};
    const ts::entity e = world.create_by_id({&value, 1});
    world.add(e, health{4}, brain{});

    ts::replicator server{world, ts::schema{}.add<health>("h").add<frozen>("f").add(mana)};
    ts::replica client{other, ts::schema{}.add(mana).add<frozen>("f").add<health>("h")};
    REQUIRE(client.apply(server.packet_for(server.add_peer())));
    CHECK(other.get<const health>(client.local(e)).points == 4);
    CHECK(*static_cast<const int*>(
              other.read_by_id(client.local(e), ts::find_component(other, "mana"))) == 12);
}

} // namespace replicated::changes
