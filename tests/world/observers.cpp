#include "support/world_fixture.hpp"

namespace observer_tests {

struct ashes {
    int* swept;
};
struct torch {
    int* swept;
};

struct leash {
    tessera::entity dog;
};

} // namespace observer_tests

template <>
struct tessera::component_traits<observer_tests::ashes> {
    static void on_remove(world& in, std::span<const entity> owners) {
        for (const entity e : owners) { ++*in.get<observer_tests::ashes>(e).swept; }
    }
};
template <>
struct tessera::component_traits<observer_tests::torch> {
    static void on_remove(world& in, std::span<const entity> owners) {
        for (const entity e : owners) {
            in.add(e, observer_tests::ashes{in.get<observer_tests::torch>(e).swept});
        }
    }
};
template <>
struct tessera::component_traits<observer_tests::leash> {
    static void on_remove(world& in, std::span<const entity> walkers) {
        for (const entity e : walkers) { in.destroy(in.get<observer_tests::leash>(e).dog); }
    }
};

namespace observer_tests {

namespace ts = tessera;
using namespace test;

struct fixture : world_fixture {
    /// Writes each event of `T` into `heard`, with the value that the observer could read.
    template <class T>
    void listen() {
        const auto record = [this](char sign) {
            return [this, sign](ts::entity e) {
                heard += sign + std::to_string(world.get<const T>(e).value);
            };
        };
        kept.push_back(world.on_add<T>(record('+')));
        kept.push_back(world.on_replace<T>(record('=')));
        kept.push_back(world.on_remove<T>(record('-')));
    }

    std::string heard;
    std::vector<ts::subscription> kept;
};

TEST_CASE_METHOD(fixture, "observers hear of an addition after it, and of a removal before it") {
    listen<health>();
    listen<burning>();
    const ts::entity e = world.create(health{1});
    world.add(e, health{2});
    world.add(e, burning{3});
    world.add(e, burning{4});
    world.remove<health>(e);
    world.remove<health>(e);
    world.destroy(e);

    CHECK(heard == "+1=2+3=4-2-4");
}

TEST_CASE_METHOD(fixture, "a bulk change is one batch") {
    std::vector<std::size_t> sizes;
    const auto count = [&](std::span<const ts::entity> batch) { sizes.push_back(batch.size()); };
    kept.push_back(world.on_create(count));
    kept.push_back(world.on_destroy(count));
    world.create_many(several_chunks, health{});
    const entities some = create_numbered(5);
    world.destroy_many(some);
    world.clear();

    CHECK(sizes == std::vector<std::size_t>{several_chunks, 5, 5, several_chunks});
}

TEST_CASE_METHOD(fixture, "an observer may create entities, of types that the world has not met") {
    listen<exact>();
    kept.push_back(world.on_add<health>([&](ts::entity e) {
        world.create(exact{world.get<health>(e).value}, counted{0});
        world.add(e, frozen{});
    }));
    const entities all = create_numbered(3);

    CHECK(heard == "+0+1+2");
    CHECK(world.size() == 6);
    CHECK(world.has<frozen>(all[2]));
}

TEST_CASE_METHOD(fixture,
                 "what an observer destroys or removes goes when the outermost call ends") {
    kept.push_back(world.on_add<health>([&](ts::entity e) {
        world.get<health>(e).value == 0 ? void(world.destroy(e)) : world.remove<health>(e);
    }));
    listen<health>();
    const entities all = create_numbered(2);

    CHECK((heard == "+0+1-0-1" || heard == "+0+1-1-0"));
    CHECK_FALSE(world.alive(all[0]));
    CHECK(world.alive(all[1]));
    CHECK_FALSE(world.has<health>(all[1]));
}

TEST_CASE_METHOD(fixture, "an observer that removes a component and adds it again keeps it") {
    kept.push_back(world.on_add<frozen>([&](ts::entity e) {
        world.remove<health>(e);
        world.add(e, health{2});
    }));

    CHECK(world.get<health>(world.create(health{1}, frozen{})).value == 2);
}

TEST_CASE_METHOD(fixture, "an observer may destroy or move the entity that it is told about") {
    const entities all = create_numbered(3);
    listen<health>();
    kept.push_back(world.on_remove<health>([&](ts::entity e) {
        world.add(e, frozen{});
        world.destroy(e);
    }));

    SECTION("in remove") {
        for (const ts::entity e : all) { world.remove<health>(e); }
    }
    SECTION("in destroy_many") { world.destroy_many(all); }
    SECTION("in clear") { world.clear(); }
    CHECK(heard == "-0-1-2");
    CHECK(world.size() == 0);
}

TEST_CASE_METHOD(fixture, "a component given to a dying entity is heard to go too") {
    listen<exact>();
    kept.push_back(world.on_remove<health>([&](ts::entity e) { world.add(e, exact{5}); }));
    world.destroy(world.create(health{}));

    CHECK(heard == "+5-5");
}

TEST_CASE_METHOD(fixture, "a component given during its own removal is heard to go too") {
    listen<exact>();
    kept.push_back(world.on_remove<health>([&](ts::entity e) { world.add(e, exact{5}); }));
    const ts::entity e = world.create(health{});

    SECTION("before its turn") { world.remove<health, exact>(e); }
    SECTION("after its turn") { world.remove<exact, health>(e); }
    CHECK(heard == "+5-5");
    CHECK_FALSE(world.has<exact>(e));
}

TEST_CASE_METHOD(fixture, "a component given during the removal of another stays") {
    listen<exact>();
    const ts::entity bystander = world.create();
    kept.push_back(world.on_remove<health>([&](ts::entity e) {
        world.add(e, exact{1});
        world.add(bystander, exact{2});
    }));
    const ts::entity e = world.create(health{});
    world.remove<health>(e);
    CHECK(heard == "+1+2");

    world.remove<exact>(e);
    CHECK(heard == "+1+2-1");
}

TEST_CASE_METHOD(fixture, "a long chain of destructions needs no deep stack") {
    const entities chain = create_numbered(20'000);
    kept.push_back(world.on_destroy([&](ts::entity e) {
        const auto next = static_cast<std::size_t>(world.get<health>(e).value) + 1;
        if (next < chain.size()) { world.destroy(chain[next]); }
    }));
    world.destroy(chain[0]);

    CHECK(world.size() == 0);
}

TEST_CASE_METHOD(fixture, "an observer that ends its subscription hears no more of the batch") {
    int calls = 0;
    ts::subscription once;
    once = world.on_add<health>([&](ts::entity) {
        ++calls;
        once.reset();
    });
    create_numbered(3);
    create_numbered(3);

    CHECK(calls == 1);
}

TEST_CASE_METHOD(fixture, "an observer's exception reaches the caller and leaves a usable world") {
    const ts::entity e = world.create(health{1});
    ts::subscription thrower = world.on_remove<health>([](ts::entity) { throw std::bad_alloc{}; });
    CHECK_THROWS_AS(world.destroy(e), std::bad_alloc);
    CHECK(world.get<health>(e).value == 1);

    thrower = world.on_add<frozen>([](ts::entity) { throw std::bad_alloc{}; });
    CHECK_THROWS_AS(world.add(e, frozen{}), std::bad_alloc);
    CHECK(world.has<frozen>(e));
    CHECK(world.destroy(e));
}

TEST_CASE_METHOD(fixture, "an observer may not clear or shrink the world") {
    kept.push_back(world.on_create([&](ts::entity) {
        heard += '!';
        CHECK_REFUSED(world.clear(), "from an observer");
        CHECK_REFUSED(world.shrink_to_fit(), "from an observer");
    }));
    world.create();

    CHECK(heard == "!");
}

TEST_CASE_METHOD(fixture, "a subscription follows a world that moves, and may outlive it") {
    int calls = 0;
    ts::world other{&memory};
    const ts::subscription counting = other.on_destroy([&](ts::entity) { ++calls; });
    {
        ts::world moved{std::move(other)};
        moved.destroy(moved.create());
        moved.create();
    }

    CHECK(calls == 1);
    CHECK_FALSE(counting);
}

TEST_CASE_METHOD(fixture, "a component that a hook gives to a dying entity has its own hook run") {
    int swept = 0;
    world.destroy(world.create(torch{&swept}));

    CHECK(swept == 1);
}

TEST_CASE_METHOD(fixture, "a type's own hook runs when it is removed") {
    kept.push_back(world.on_remove<leash>([&](ts::entity e) {
        CHECK(world.alive(world.get<leash>(e).dog));
        heard += '-';
    }));
    const ts::entity dog = world.create();
    const ts::entity walker = world.create(leash{dog});

    SECTION("on remove") { world.remove<leash>(walker); }
    SECTION("on destroy") { world.destroy(walker); }
    CHECK(heard == "-");
    CHECK_FALSE(world.alive(dog));
}

} // namespace observer_tests
