// Ordinary types with unusual members go through every feature.
#include <tessera/tessera.hpp>

#include <catch2/catch_template_test_macros.hpp>

#include <any>
#include <initializer_list>
#include <memory>

namespace awkward_types_tests {

namespace ts = tessera;

/// Has none of the operators that generic code takes for granted.
struct guarded {
    void operator&() const = delete;
    template <class T>
    void operator,(T&&) const = delete;
#if !defined(_LIBCPP_VERSION) // whose std::pmr::vector, which holds events, calls this one
    static void* operator new(std::size_t) = delete;
    static void operator delete(void*) = delete;
#endif
};

struct plain_guarded : guarded {
    plain_guarded() = default;
    explicit plain_guarded(int given) : value{given} {}
    int value = 0;
};
struct owning_guarded : plain_guarded {
    using plain_guarded::plain_guarded;
    std::shared_ptr<int> more;
};
/// Copying it with braces would give a list of one.
struct listed {
    listed() = default;
    explicit listed(int given) : value{given} {}
    listed(std::initializer_list<std::any> /*items*/) : value{-1} {}
    int value = 0;
};
struct constant {
    constant() = default;
    explicit constant(int given) : value{given} {}
    const int value = 0;
};
struct explicit_copy {
    explicit_copy() = default;
    explicit explicit_copy(int given) : value{given} {}
    explicit explicit_copy(const explicit_copy& other) : value{other.value} {}
    explicit_copy(explicit_copy&&) = default;
    explicit_copy& operator=(explicit_copy&&) = default;
    int value = 0;
};
struct move_only {
    move_only() = default;
    explicit move_only(int given) : value{given} {}
    int value = 0;
    std::unique_ptr<int> more;
};

struct marker {};

TEMPLATE_TEST_CASE("an awkward type works in every feature that stores a value", "", plain_guarded,
                   owning_guarded, listed, constant, explicit_copy, move_only) {
    using type = TestType;
    ts::world world;
    const ts::entity first = world.create(type(1));
    ts::commands later{world};
    const ts::entity pending = later.create(type(2));
    later.add(first, type(3), marker{});
    later.apply();
    const ts::entity second = later.resolve(pending);
    CHECK(world.get<const type>(first).value == 3);

    world.set_resource(type(4));
    world.set_resource(type(5));
    int total = 0;
    ts::schedule frame{world};
    frame.add("resource", [&](ts::resource<const type> shared) { total += shared->value; });
    frame.add("local", [&](ts::local<type> own) { total += own->value + 10; });
    frame.add("rows", [&](const type& each) { total += each.value * 100; });
    frame.run();
    CHECK(total == 515);
    frame.add("events", [&](ts::event_reader<type> events) { total = events.begin()->value; });
    ts::send_event(world, type(6));
    frame.run();
    CHECK(total == 6);
    ts::send_event(world, type(7));
    frame.run();
    CHECK(total == 7);

    const ts::computed sum{world, [](ts::query<const type>& all) {
                               int values = 0;
                               all.each([&](const type& each) { values += each.value; });
                               return type(values);
                           }};
    CHECK(sum.value().value == 5);

    if constexpr (std::is_copy_constructible_v<type>) {
        const ts::snapshot saved = ts::capture(world);
        CHECK(world.get<const type>(ts::clone(world, second)).value == 2);
        const type pattern(7);
        world.create_many(2, pattern);
        CHECK(sum.value().value == 21);
        ts::restore(world, saved);
        CHECK(sum.value().value == 5);
    }

    ts::relate<type>(world, first, second, type(8));
    ts::relate<type>(later, second, first, type(9));
    later.apply();
    CHECK(sum.value().value == 22);
}

struct amount : plain_guarded {
    using plain_guarded::plain_guarded;
    amount& operator+=(const amount& other) { return value += other.value, *this; }
    friend amount operator+(amount a, const amount& b) { return a += b; }
    friend bool operator==(const amount& a, const amount& b) { return a.value == b.value; }
    friend bool operator<(const amount& a, const amount& b) { return a.value < b.value; }
};

} // namespace awkward_types_tests

template <>
struct std::hash<awkward_types_tests::amount> {
    std::size_t operator()(const awkward_types_tests::amount& key) const {
        return static_cast<std::size_t>(key.value);
    }
};

namespace awkward_types_tests {

struct same_amount : guarded {
    amount operator()(const amount& each) const { return each; }
};
struct is_large : guarded {
    bool operator()(const amount& each) const { return each.value > 1; }
};
struct add_up : guarded {
    void operator()(const amount& each, ts::reduction<amount> total) const { *total += each; }
};
struct count_entities : guarded {
    int* count;
    void operator()(ts::entity /*each*/) const { ++*count; }
};
struct count_calls : guarded {
    int* count;
    void operator()(ts::world& /*world*/) const { ++*count; }
};
struct one_thread : guarded {
    [[nodiscard]] static std::size_t concurrency() { return 1; }
    static void submit(ts::task work) { work(); }
    static void flush() {}
};
struct guarded_device : guarded {
    ts::host_buffer make_buffer() { return host.make_buffer(); }
    ts::host_device host;
};

TEST_CASE("keys, totals, functions, executors and devices may hide their addresses") {
    ts::world world;
    int calls = 0;
    const ts::subscription heard = world.on_add<amount>(count_entities{{}, &calls});
    const ts::entity large = world.create(amount{2}, ts::render_id{1});
    world.create(amount{1});
    ts::commands later{world};
    later.call(count_calls{{}, &calls});
    later.apply();
    CHECK(calls == 3);

    CHECK(ts::value_index{world, same_amount{}}.find(amount{2}).size() == 1);
    CHECK(ts::sorted_group{world, same_amount{}}.entities()[1] == large);
    CHECK(ts::entity_group{world, is_large{}}.size() == 1);
    CHECK(ts::aggregate(world, same_amount{}, ts::folds::sum).value().value == 3);
    ts::query<const amount>{world}.each(is_large{});

    ts::schedule frame{world};
    frame.add("add up", add_up{});
    one_thread threads;
    frame.run(threads);
    CHECK(world.resource<const amount>().value == 3);

    guarded_device device;
    ts::mirror<guarded_device, const amount> mirror{world, device};
    mirror.bind<amount>({.name = "amounts", .stride = 4}, same_amount{});
    mirror.sync();
    CHECK(ts::byte_reader{mirror.batches()[0].buffer("amounts").bytes()}.read<int>() == 2);

    ts::byte_writer out;
    out.write(amount{9});
    CHECK(ts::byte_reader{out.bytes()}.read<amount>().value == 9);

    ts::schema types;
    types.add<amount>("amount").exclude<ts::render_id>();
    ts::world loaded;
    REQUIRE(ts::load(loaded, types, ts::save(world, types)));
    CHECK(loaded.get<const amount>(large).value == 2);
}

} // namespace awkward_types_tests
