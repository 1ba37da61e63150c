#include "snapshot/worlds.hpp"

#include <bit>
#include <functional>
#include <optional>

namespace test::snapshots::checksums {

class sealed {
public:
    explicit sealed(char letter) noexcept : letter_{letter} {}
    [[nodiscard]] int sum() const noexcept { return letter_ + number_; }

private:
    char letter_;
    int number_ = 0;
};

struct gappy {
    char letter;
    double number;
    unsigned bits : 3;
    sealed inner[2];
};

/// The same value, built over different junk.
void put_gappy(ts::world& world, unsigned char junk) {
    gappy& value = world.get<gappy>(world.create(gappy{'a', 1, 5, {sealed{'b'}, sealed{'c'}}}));
    auto* const bytes = reinterpret_cast<unsigned char*>(&value);
    for (const std::size_t padding : {1U, 7U, 17U, 21U, 31U, 39U}) { bytes[padding] = junk; }
    bytes[16] = static_cast<unsigned char>((junk & ~7U) | 5U);
}

TEST_CASE("the hash is XXH64, however its input is divided") {
    const auto hash = [](std::string_view text, std::size_t step) {
        ts::detail::stream_hash stream;
        for (std::size_t at = 0; at < text.size(); at += step) {
            const std::string_view part = text.substr(at, step);
            stream.add(std::as_bytes(std::span{part}));
        }
        return stream.value();
    };
    CHECK(hash("", 1) == 0xEF46DB3751D8E999U);
    CHECK(hash("abc", 2) == 0x44BC2CF5AD770999U);
    for (const std::size_t step : {1U, 5U, 32U, 33U, 100U}) {
        CHECK(hash("Nobody inspects the spammish repetition", step) == 0xFBCEA83C8A378BF1U);
    }
}

TEST_CASE("a checksum, a diff and a save file are blind to padding") {
    ts::schema types;
    types.add<gappy>("gappy");
    ts::world a;
    ts::world b;
    put_gappy(a, 0x00);
    put_gappy(b, 0xFF);
    CHECK(ts::checksum(a, types) == ts::checksum(b, types));
    CHECK_FALSE(ts::diff(a, b, types));
    CHECK(ts::save(a, types) == ts::save(b, types));

    for (const auto change : {+[](gappy& value) { value.bits = 4; },
                              +[](gappy& value) { value.inner[1] = sealed{'d'}; }}) {
        ts::world changed = ts::copy_world(a);
        change(changed.get<gappy>(in_order(changed)[0]));
        CHECK(ts::checksum(changed, types) != ts::checksum(a, types));
    }
}

TEST_CASE_METHOD(world_fixture, "a checksum is blind to addresses and ids, and allocates nothing") {
    const ts::schema types = full_schema();
    ts::world other = reversed_world(&memory);
    play(world, 1, 500);
    play(other, 1, 500);
    const std::size_t allocations = memory.allocations();
    CHECK(ts::checksum(world, types) == ts::checksum(other, types));
    CHECK(memory.allocations() == allocations);
    CHECK(ts::save(world, types) == ts::save(other, types));
}

TEST_CASE_METHOD(world_fixture, "each kind of difference changes the checksum, and diff names it") {
    const ts::schema types = full_schema();
    const ts::entity a = world.create(health{1}, counted{1}, burning{1});
    const ts::entity b = world.create(health{2}, counted{2});
    world.set_resource(score{1});
    using ts::difference_kind;
    const struct {
        std::function<void(ts::world&)> change;
        difference_kind kind;
        ts::entity entity;
        std::string message;
    } cases[] = {
        {[&](ts::world& w) { w.destroy(b); }, difference_kind::entity, b,
         "entity 1v1 is only in the first world"},
        {[&](ts::world& w) { w.add(b, selected{}); }, difference_kind::component, b,
         "\"selected\" of entity 1v1 is only in the second world"},
        {[&](ts::world& w) { w.get<health>(b).value = w.get<health>(a).value = 9; },
         difference_kind::value, a, "\"health\" of entity 0v1 has another value"},
        {[&](ts::world& w) { w.get<counted>(b).value = 9; }, difference_kind::value, b,
         "\"counted\" of entity 1v1 has another value"},
        {[&](ts::world& w) { w.enable<burning>(a, false); }, difference_kind::enabled, a,
         "\"burning\" of entity 0v1 is disabled in only one world"},
        {[&](ts::world& w) { w.enable(b, false); }, difference_kind::enabled, b,
         "entity 1v1 is disabled in only one world"},
        {[&](ts::world& w) { w.resource<score>().value = 2; },
         difference_kind::resource,
         {},
         "\"score\" differs as a resource"},
        {[&](ts::world& w) { w.add(a, frozen{}), w.remove<frozen>(a); }, difference_kind::order, a,
         "entity 0v1 is iterated in another place"},
        {[&](ts::world& w) { w.destroy(w.create()); },
         difference_kind::next_handles,
         {},
         "the next handles differ"},
    };
    for (const auto& each : cases) {
        ts::world other = ts::copy_world(world);
        CHECK_FALSE(ts::diff(world, other, types));
        each.change(other);
        const ts::difference found = ts::diff(world, other, types);
        CHECK(found.message == each.message);
        CHECK(found.kind == each.kind);
        CHECK(found.entity == each.entity);
        CHECK(ts::checksum(world, types) != ts::checksum(other, types));
    }
}

TEST_CASE_METHOD(world_fixture, "a type that the schema does not mention is named") {
    ts::schema types;
    const ts::entity e = world.create(burning{1});
    CHECK_REFUSED(ts::checksum(world, types), "burning", "not in the schema");
    world.remove<burning>(e);
    const std::uint64_t bare = ts::checksum(world, types);
    world.set_resource(score{});
    CHECK_REFUSED(ts::save(world, types), "score", "not in the schema");

    types.exclude<score>().exclude<burning>();
    world.add(e, burning{2});
    CHECK(ts::checksum(world, types) == bare);
}

struct aim {
    int range;
    std::optional<ts::entity> target;
};

TEST_CASE_METHOD(world_fixture, "bytes that equal values need not share are not hashed") {
    ts::schema types;
    types.add<aim>("aim");
    world.create(aim{1, ts::entity{3, 4}});
    CHECK_REFUSED(ts::checksum(world, types), "aim", "optional");
}

} // namespace test::snapshots::checksums
