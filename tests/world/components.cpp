#include "support/world_fixture.hpp"

#include <algorithm>
#include <array>
#include <list>
#include <string>

namespace component_tests {

namespace ts = tessera;
using namespace test;

TEST_CASE_METHOD(world_fixture, "add gives several components, and replaces those already there") {
    const ts::entity e = world.create(position{1, 2}, health{1});
    world.add(e, health{100}, frozen{}, burning{3});

    CHECK(world.has<position, health, frozen, burning>(e));
    CHECK_FALSE(world.has<position, velocity>(e));
    CHECK(world.get<const position>(e) == position{1, 2});
    CHECK(world.get<health>(e).value == 100);
    CHECK(std::as_const(world).get<burning>(e).value == 3);
}

/// Its constructor template is a better match for an lvalue than its copy constructor is.
struct greedy {
    greedy() = default;
    template <class Anything>
    explicit greedy(Anything& /*anything*/) : value{-1} {}
    int value = 7;
};

TEST_CASE_METHOD(world_fixture, "a plain value is copied in by its copy constructor") {
    const ts::entity e = world.create(greedy{}, burning{1});
    CHECK(world.get<greedy>(e).value == 7);
    world.add(e, greedy{});
    CHECK(world.get<greedy>(e).value == 7);
}

TEST_CASE_METHOD(world_fixture, "remove ignores absent components") {
    const ts::entity e = world.create(position{1, 2}, health{1}, burning{});
    world.remove<health, frozen, burning, selected>(e);

    CHECK(world.try_get<health>(e) == nullptr);
    CHECK(world.try_get<burning>(e) == nullptr);
    CHECK(*world.try_get<position>(e) == position{1, 2});
}

TEST_CASE_METHOD(world_fixture, "a change of several components is one move, and a switch none") {
    const ts::entity e = world.create(traveller{});
    world.get<traveller>(e).moves = 0;
    world.add(e, health{100}, frozen{}, burning{3});
    world.remove<health, frozen, burning, selected>(e);
    CHECK(world.get<traveller>(e).moves == 2);

    world.enable<traveller>(e, false);
    world.enable(e, false);
    world.add(e, burning{});
    world.remove<burning>(e);
    world.remove<health>(e);
    CHECK(world.get<traveller>(e).moves == 2);
}

TEST_CASE_METHOD(world_fixture, "a disabled component keeps its value, and its bit when it moves") {
    const ts::entity e = world.create(health{1});
    world.enable<health>(e, false);
    world.add(e, frozen{});
    world.add(e, health{2});
    CHECK_FALSE(world.enabled<health>(e));
    CHECK(world.get<health>(e).value == 2);

    world.remove<health>(e);
    world.add(e, health{3});
    CHECK(world.enabled<health>(e));
}

TEST_CASE_METHOD(world_fixture, "a sparse value keeps its address") {
    const ts::entity e = world.create(burning{7});
    const burning* const address = &world.get<burning>(e);
    world.create_many(500, burning{1});
    world.add(e, frozen{});
    world.add(e, burning{8});
    world.shrink_to_fit();

    CHECK(&world.get<burning>(e) == address);
    CHECK(address->value == 8);
}

/// It cannot be assigned, and its move may throw.
struct constant {
    const fragile inner;
};
struct overloads_address {
    int value;
    void operator&() const = delete;
};
struct alignas(512) aligned_sparse {
    fragile inner;
};

int number_in(const move_only& from) { return *from.value; }
int number_in(const constant& from) { return from.inner.value; }
int number_in(const aligned_sparse& from) { return from.inner.value; }
int number_in(const std::list<int>& from) { return from.front(); }
int number_in(const auto& from) { return from.value; }

/// Takes values through growth, moves, replacement, gap filling and every way to end.
template <class T>
void live_through_everything(ts::world& world, T (*make)(int)) {
    INFO(ts::detail::type_name<T>());
    entities all;
    for (int i = 0; i < 70; ++i) { all.push_back(world.create(make(i))); }
    world.add(all[1], frozen{});
    world.add(all[2], make(2));
    world.remove<T>(all[3]);
    world.add(all[3], make(3));
    world.destroy(all[0]);
    world.shrink_to_fit();

    bool intact = true;
    for (std::size_t i = 1; i < all.size(); ++i) {
        const T& value = world.get<const T>(all[i]);
        intact = intact && number_in(value) == static_cast<int>(i) &&
                 reinterpret_cast<std::uintptr_t>(std::addressof(value)) % alignof(T) == 0;
    }
    CHECK(intact);
    CHECK(fault_in(world) == "");
    world.clear();
    CHECK(living_values == 0);
}

template <class... Ts>
void live_through_everything(ts::world& world) {
    (live_through_everything<Ts>(world, [](int i) { return Ts{i}; }), ...);
}

TEST_CASE_METHOD(world_fixture, "any movable type is a component, built and destroyed once") {
    live_through_everything<counted, sparse_counted, fragile, move_only, over_aligned, huge,
                            overloads_address, std::list<int>>(world);
    live_through_everything<constant>(world, [](int i) { return constant{fragile{i}}; });
    live_through_everything<aligned_sparse>(world,
                                            [](int i) { return aligned_sparse{fragile{i}}; });
}

TEST_CASE_METHOD(world_fixture, "an argument may be a component of the same world") {
    const std::string text(40, 'x');
    const ts::entity first = world.create(text);
    ts::entity e;
    for (int i = 0; i < 20; ++i) { e = world.create(world.get<std::string>(first)); }
    CHECK(world.get<std::string>(e) == text);

    world.add(e, world.get<std::string>(e));
    CHECK(world.get<std::string>(e) == text);

    entities many(100);
    world.create_many(many, world.get<std::string>(first));
    CHECK(world.get<std::string>(many.back()) == text);
}

TEST_CASE_METHOD(world_fixture, "a value given by name is copied, and a temporary moved") {
    counted named{1};
    world.create(named);
    CHECK(named.value == 1);

    world.create(std::move(named));
    CHECK(named.value == counted::moved_from); // NOLINT(bugprone-use-after-move)
}

TEST_CASE("two worlds may meet their types in different orders") {
    ts::world a;
    ts::world b;
    const ts::entity in_a = a.create(position{1, 2}, health{3});
    const ts::entity in_b = b.create(health{4});
    b.add(in_b, position{5, 6});

    CHECK(a.id_of<health>() != b.id_of<health>());
    CHECK(a.get<position>(in_a) == position{1, 2});
    CHECK(b.get<position>(in_b) == position{5, 6});
}

TEST_CASE_METHOD(world_fixture, "an entity may have hundreds of components") {
    constexpr int count = 300; // more than a chunk has hints, or a hint has values
    static std::array<ts::detail::component_type, count> described;
    std::vector<int> numbers(count);
    std::vector<ts::component_value> values;
    for (std::size_t i = 0; i < count; ++i) {
        described[i] = ts::detail::type_of<int>; // each address is a type of its own
        numbers[i] = static_cast<int>(i);
        values.push_back(
            {ts::detail::id_of(ts::detail::state_of(world), described[i]), &numbers[i]});
    }
    const ts::entity e = world.create_by_id(values);
    world.add(e, health{-1}, position{2, 3});

    CHECK(std::ranges::all_of(values, [&](ts::component_value each) {
        return *static_cast<const int*>(world.read_by_id(e, each.id)) ==
               *static_cast<int*>(each.value);
    }));
    CHECK(world.get<health>(e).value == -1);
    CHECK(world.get<position>(e) == position{2, 3});
    CHECK_FALSE(world.has<int>(e));
}

TEST_CASE_METHOD(world_fixture, "components can be reached by id") {
    const ts::component_id id = world.id_of<health>();
    const ts::entity e = world.create(health{1});
    static_cast<health*>(world.write_by_id(e, id))->value = 2;
    world.enable_by_id(e, id, false);
    world.add_by_id(e, std::array{ts::component_value{world.id_of<frozen>()}});

    CHECK(world.get<health>(e).value == 2);
    CHECK(world.has<frozen>(e));
    CHECK(world.has_by_id(e, id));
    CHECK_FALSE(world.enabled_by_id(e, id));

    world.remove_by_id(e, std::array{id});
    CHECK(world.read_by_id(e, id) == nullptr);
    CHECK(world.read_by_id({}, id) == nullptr);
}

} // namespace component_tests
