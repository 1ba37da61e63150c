#include "support/world_fixture.hpp"

#include <array>
#include <functional>

namespace misuse_tests {

namespace ts = tessera;
using namespace test;

TEST_CASE_METHOD(world_fixture, "a dead entity is refused by name") {
    const ts::entity e = world.create(health{});
    const ts::component_id id = world.id_of<health>();
    world.destroy(e);
    const ts::entity heir = world.create(health{1});

    CHECK_REFUSED(world.get<health>(e), "get", "entity 0v1", "not alive", "try_get");
    CHECK_REFUSED(world.get<const health>({}), "the null entity");
    CHECK_REFUSED(world.add(e, frozen{}), "add", "not alive");
    CHECK_REFUSED(world.add(e, burning{}), "add", "not alive");
    CHECK_REFUSED(world.remove<health>(e), "remove", "not alive");
    CHECK_REFUSED(world.enable<health>(e, false), "enable", "not alive");
    CHECK_REFUSED(world.enable(e, false), "enable", "not alive");
    CHECK_REFUSED(world.add_by_id(e, {}), "add_by_id", "not alive");
    CHECK_REFUSED(world.remove_by_id(e, std::array{id}), "remove_by_id", "not alive");
    CHECK_REFUSED(world.enable_by_id(e, id), "enable_by_id", "not alive");
    CHECK(world.get<health>(heir).value == 1);
    CHECK(world.enabled<health>(heir));
}

TEST_CASE_METHOD(world_fixture, "an absent component is refused by name") {
    world.create(burning{});
    const ts::entity e = world.create();

    CHECK_REFUSED(world.get<health>(e), "entity 1v1", "has no test::health");
    CHECK_REFUSED(world.get<burning>(e), "has no test::burning");
    CHECK_REFUSED(world.enable<health>(e), "has no test::health");
    CHECK_REFUSED(world.enable_by_id(e, world.id_of<burning>()), "has no test::burning");
}

TEST_CASE_METHOD(world_fixture, "an unknown or repeated id, or a missing value, is refused") {
    const ts::entity e = world.create(health{1});
    const ts::component_id id = world.id_of<counted>();
    counted value{2};

    for (const ts::component_id bad :
         {ts::no_component, ts::component_id{0}, ts::component_id{9}}) {
        CHECK_REFUSED(world.has_by_id(e, bad), "no component with the id");
        CHECK_REFUSED(world.read_by_id(e, bad), "no component with the id");
        CHECK_REFUSED(world.remove_by_id(e, std::array{bad}), "no component with the id");
        CHECK_REFUSED(world.on_add(bad, [](ts::entity) {}), "no component with the id");
        CHECK_REFUSED(world.create_by_id(std::array{ts::component_value{bad, &value}}), "the id");
    }
    const std::vector<ts::component_value> twice(2, {id, &value});
    CHECK_REFUSED(world.add_by_id(e, twice), "twice");
    CHECK_REFUSED(world.remove_by_id(e, std::array{id, id}), "twice");
    CHECK_REFUSED(world.add_by_id(e, std::array{ts::component_value{id}}), "no value");
    CHECK(value.value == 2);
    CHECK(world.size() == 1);
}

TEST_CASE_METHOD(world_fixture, "spans of different lengths are refused") {
    entities two(2);
    const std::vector<health> healths(3);
    const std::vector<position> positions(2);

    CHECK_REFUSED(world.create_from(two, healths), "different lengths");
    CHECK_REFUSED(world.create_from({}, healths, positions), "different lengths");
    CHECK(world.size() == 0);
}

TEST_CASE_METHOD(world_fixture, "more entities than a world can hold are refused at once") {
    world.create();
    for (const std::size_t count : {std::size_t{1} << 31U, ~std::size_t{0}}) {
        CHECK_REFUSED(world.reserve<health>(count), "no room for", "2147483647 slots");
        CHECK_REFUSED(world.create_many(count, health{}), "no room for");
        CHECK_REFUSED(world.create_many(count, burning{}), "no room for");
    }
    CHECK(world.size() == 1);
}

TEST_CASE("a null memory resource is refused") { CHECK_REFUSED(ts::world{nullptr}, "null"); }

TEST_CASE_METHOD(world_fixture, "a generator may read the world, but not change its structure") {
    const ts::entity e = world.create(health{1});
    const auto meddle = [&](std::size_t i) {
        if (i == 2) { world.destroy(e); }
        return world.get<health>(e);
    };

    CHECK_REFUSED(world.create_with(3, meddle), "destroyed entity 0v1");
    CHECK(world.size() == 1);
}

/// Runs an action when the value that holds it is destroyed.
struct last_words {
    explicit last_words(const std::function<void()>& words) : action{&words} {}
    last_words(last_words&& other) noexcept : action{std::exchange(other.action, nullptr)} {}
    ~last_words() {
        if (action != nullptr) { (*action)(); }
    }
    const std::function<void()>* action;
};

TEST_CASE_METHOD(world_fixture, "a component's destructor cannot change the world") {
    const ts::entity other = world.create(health{});
    int runs = 0;
    const std::function<void()> meddle = [&] {
        ++runs;
        CHECK_REFUSED(world.destroy(other), "destructor of a component", "observer");
        CHECK_REFUSED(world.create(), "destructor of a component");
        CHECK_REFUSED(world.add(other, frozen{}), "destructor of a component");
        CHECK_REFUSED(world.enable(other, false), "destructor of a component");
    };
    const std::function<void()> nothing = [] {};
    const ts::entity e = world.create(last_words{meddle});

    SECTION("in destroy") { world.destroy(e); }
    SECTION("in remove") { world.remove<last_words>(e); }
    SECTION("in add") {
        world.add(e, last_words{nothing});
        world.destroy(e);
    }
    SECTION("in destroy_many") { world.destroy_many({&e, 1}); }
    CHECK(runs == 1);
}

TEST_CASE("a world that is being destroyed looks empty, and refuses changes") {
    int runs = 0;
    std::function<void()> meddle;
    {
        ts::world world;
        const ts::entity other = world.create(health{});
        meddle = [&, other] {
            ++runs;
            CHECK_FALSE(world.destroy(other));
            CHECK_REFUSED(world.create(), "being destroyed");
        };
        world.create(last_words{meddle});
        world.set_resource(last_words{meddle});
    }
    CHECK(runs == 2);
}

TEST_CASE_METHOD(world_fixture, "the destructor of a resource that is replaced cannot remove it") {
    const std::function<void()> meddle = [&] {
        CHECK_REFUSED(world.remove_resource<last_words>(), "destructor");
    };
    const std::function<void()> nothing = [] {};
    world.set_resource(last_words{meddle});
    world.set_resource(last_words{nothing});

    CHECK(world.remove_resource<last_words>());
}

TEST_CASE("more chunks than a world can number are refused") {
    std::pmr::monotonic_buffer_resource memory;
    ts::world world{&memory};
    ts::detail::state_of(world).archetypes.root().full_rows = 1;

    CHECK_REFUSED(world.create_many(ts::detail::most_chunks + 1), "limit of 524288 chunks");
    CHECK(world.size() == 0);
}

TEST_CASE_METHOD(world_fixture, "a type that another binary lays out differently is refused") {
    static const char other_binary = 0;
    ts::detail::component_type theirs = ts::detail::type_of<health>;
    theirs.module = &other_binary;
    const ts::component_id id = world.id_of<health>();
    CHECK(ts::detail::id_of(ts::detail::state_of(world), theirs) == id);

    theirs.size *= 2;
    CHECK_REFUSED(ts::detail::id_of(ts::detail::state_of(world), theirs), "disagree",
                  "test::health");
}

TEST_CASE_METHOD(world_fixture, "a frozen world can be read and written, and not changed") {
    const ts::entity e = world.create(health{1});
    const ts::detail::frozen_world running{ts::detail::state_of(world)};
    world.get<health>(e).value += 1;

    CHECK(world.get<const health>(e).value == 2);
    CHECK_FALSE(world.has<position>(e));
    CHECK_REFUSED(world.destroy(e), "while a schedule was running");
    CHECK_REFUSED(world.enable(e, false), "while a schedule was running");
    CHECK_REFUSED(world.set_resource(health{}), "while a schedule was running");
    CHECK_REFUSED(world.on_create([](ts::entity) {}), "while a schedule was running");
    CHECK_REFUSED(world.id_of<position>(), "first met test::position");
}

} // namespace misuse_tests
