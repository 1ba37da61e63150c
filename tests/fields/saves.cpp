// Saves by field: they open after a type has changed, and say which value no longer fits.
#include "fields/format_2.hpp"
#include "snapshot/format_1.hpp"
#include "support/refusal.hpp"

#include <catch2/catch_test_macros.hpp>
#include <tessera/snapshot/detail/hash.hpp>

#include <cstring>
#include <filesystem>
#include <random>
#include <unordered_map>

namespace saves_test {

namespace ts = tessera;
namespace then = format_2::then;
namespace now = format_2::now;

inline const std::filesystem::path folder = std::filesystem::path{__FILE__}.parent_path();
inline constexpr ts::entity camp{0, 1};
inline constexpr ts::entity troop{1, 1};

template <class T>
struct box {
    T held{};
};

struct order {
    std::string text;
};

} // namespace saves_test

template <>
struct tessera::event_traits<saves_test::order> {
    static constexpr bool kept = true;
};

namespace saves_test {

/// The message from loading a value as another type. Empty if it fits.
template <class New, class Old>
std::string complaint_about(const Old& value) {
    ts::world world;
    world.create(box<Old>{value});
    const auto file = ts::save(world, ts::schema{}.add_fields<box<Old>>("box"));
    const ts::entity witness = world.create();
    const ts::file_result result = ts::load(world, ts::schema{}.add_fields<box<New>>("box"), file);
    CHECK(world.alive(witness) == (result.error == ts::file_error::bad_value));
    return result.message;
}

TEST_CASE("a file of format 2 opens after fields were added, removed, renamed, moved and widened") {
    ts::world world;
    REQUIRE(ts::load_file(world, now::types(), folder / "format_2.save").message == "");

    CHECK(world.get<now::place>(camp).y == -2);
    CHECK(world.get<now::asleep>(camp).turns == 3);
    const auto& life = world.get<now::health>(troop);
    CHECK((life.points == -300 && life.most == 100 && life.is_hurt));

    const auto& squad = world.get<now::squad>(troop);
    CHECK(squad.motto == "onward");
    CHECK((squad.range == 12 && squad.reach == -1 && squad.unsaved == 42));
    CHECK(squad.mood == now::stance::charge);
    CHECK(squad.carried == now::gear{512 + 4});
    REQUIRE(squad.route.size() == 1);
    CHECK((squad.route[0].at == camp && squad.route[0].wait == 0.5));
    CHECK(squad.route[0].note == "new");
    CHECK((squad.goal && squad.goal->x == 3 && squad.goal->z == 10 && squad.home.z == 5));
    CHECK(squad.stock == std::map<std::string, double>{{"iron", 5}, {"wood", -6}});
    CHECK(squad.pouches == std::array<std::int64_t, 3>{8, 9, 3});
    CHECK(world.resource<now::tree>().branches.at(1).branches.at(0).value == 4);

    world.get<now::squad>(troop).unsaved = 1;
    ts::world again;
    REQUIRE(ts::load(again, now::types(), ts::save(world, now::types())));
    CHECK(ts::diff(world, again, now::types()).message == "");
    CHECK(again.get<now::squad>(troop).reach == -1);
    CHECK(again.get<now::squad>(troop).unsaved == 42);
}

TEST_CASE("a file of format 2 gives the types that wrote it their world back") {
    ts::world world;
    ts::world expected;
    then::populate(expected);
    REQUIRE(ts::load_file(world, then::types(), folder / "format_2.save").message == "");
    CHECK(ts::diff(world, expected, then::types()).message == "");
    CHECK(ts::checksum(world, then::types()) == ts::checksum(expected, then::types()));
}

TEST_CASE("a value that no longer fits names its type and field, and changes nothing") {
    CHECK(complaint_about<std::int8_t>(-128) == "");
    CHECK(complaint_about<std::int8_t>(300) ==
          "\"box\" has the value 300 in its field \"held\", which does not fit in signed char");
    CHECK(complaint_about<std::int8_t>(2.5).starts_with("\"box\" has the value 2.5 in"));
    CHECK(complaint_about<float>(0.1) == "");
    CHECK(complaint_about<float>(1e300).starts_with("\"box\" has the value 1e+300 in"));
    CHECK(complaint_about<float>(16777217).starts_with("\"box\" has the value 16777217 in"));
    CHECK(complaint_about<then::stance>(now::stance::flee)
              .starts_with("\"box\" has the value \"flee\" in its field \"held\""));
    CHECK(complaint_about<float>(then::place{}) ==
          "\"box\" has a struct in its field \"held\", which is now a number");
    using healths = std::vector<now::health>;
    CHECK(complaint_about<std::array<then::health, 2>>(healths{{1}, {70000}})
              .starts_with("\"box\" has the value 70000 in its field \"held[1].points\""));
    CHECK(complaint_about<std::array<then::health, 2>>(healths(3))
              .starts_with("\"box\" has 3 elements in its field \"held\""));
}

TEST_CASE("a file of format 1 opens for types that have moved to add_fields") {
    using namespace format_1;
    const std::filesystem::path path = folder / "../snapshot/format_1.save";
    const auto the_rest = [] {
        ts::schema all;
        all.add_fields<place>("place").add_fields<asleep>("asleep").add_fields<poison>("poison");
        all.add_fields<turn>("turn").add_fields<likes>("likes").add_relation<likes>("likes");
        return all.add_fields<motto>("motto");
    };
    const ts::entity hero{1, 3};
    ts::world world;
    REQUIRE(ts::load_file(world, the_rest().add_fields<stats>("stats"), path).message == "");
    CHECK(ts::checksum(world, types()) == 0x47E6D4EA0C73BF76U);

    CHECK(ts::load_file(world, the_rest().add_fields<stats>("stats", 2), path).error ==
          ts::file_error::newer_component);
    CHECK(ts::load_file(world, the_rest().add_fields<stats>("stats", 4), path).error ==
          ts::file_error::missing_migration);

    ts::schema grown = the_rest().add_fields<now::health>("stats");
    CHECK(ts::load_file(world, grown, path).message.find("migration") != std::string::npos);
    grown.migrate<now::health>(
        3, [](ts::byte_reader& in) { return now::health{in.read<stats>().gold}; });
    REQUIRE(ts::load_file(world, grown, path).message == "");
    REQUIRE(ts::load(world, grown, ts::save(world, grown)).message == "");
    CHECK(world.get<now::health>(hero).points == 1200);
}

TEST_CASE("equal values save alike, whatever their padding and a hash table's past") {
    using table = box<std::unordered_map<int, bool>>;
    const ts::schema types = then::types().add_fields<table>("table");
    const auto saved = [&](int filler, int step) {
        ts::world world;
        const ts::entity e = world.create(then::health{}, table{});
        auto& life = world.get<then::health>(e);
        std::memset(static_cast<void*>(&life), filler, sizeof life);
        life.is_hurt = true;
        life.points = life.luck = 1;
        for (int i = 0; i < 50; ++i) { world.get<table>(e).held[i * step % 50] = true; }
        return ts::save(world, types);
    };
    CHECK(saved(0, 1) == saved(0xFF, 7));
}

TEST_CASE("a bool that is neither 0 nor 1 is not loaded") {
    ts::world world;
    const unsigned char two = 2;
    std::memcpy(&world.get<then::health>(world.create(then::health{})).is_hurt, &two, 1);
    CHECK(ts::load(world, then::types(), ts::save(world, then::types())).message ==
          "\"health\" has the value 2 in its field \"is_hurt\", which does not fit in bool");
}

TEST_CASE("a tree may be 250 levels deep, and a deeper one is refused") {
    ts::world world;
    world.set_resource(then::tree{});
    auto grow = [tip = &world.resource<then::tree>()](int levels) mutable {
        for (; levels != 0; --levels) { tip = &tip->branches.emplace_back(); }
    };
    grow(250);
    ts::world loaded;
    CHECK(ts::load(loaded, now::types(), ts::save(world, then::types())).message == "");
    grow(10);
    CHECK_REFUSED(ts::save(world, then::types()), "nested more than 512 deep");
}

TEST_CASE("a file with any byte changed loads or gives a message") {
    ts::world world;
    then::populate(world);
    const std::vector<std::byte> sound = ts::save(world, then::types());
    const ts::schema schemas[] = {then::types(), now::types()};
    std::mt19937 random{17};
    std::size_t rejected = 0;
    for (std::size_t at = 20; at < sound.size() - 8; ++at) {
        std::vector<std::byte> file = sound;
        file[at] ^= std::byte{1} << random() % 8;
        const std::uint64_t hash = ts::detail::hash_bytes({file.data(), file.size() - 8});
        std::memcpy(&file[file.size() - 8], &hash, sizeof hash);
        const ts::file_result result = ts::load(world, schemas[random() % 2], file);
        REQUIRE(result.message.empty() == static_cast<bool>(result));
        rejected += result ? 0U : 1U;
    }
    CHECK(rejected > sound.size() / 4);
}

TEST_CASE("kept events that add_fields describes wait through a save") {
    const ts::schema types = ts::schema{}.add_fields<order>("order");
    ts::world world;
    std::string heard;
    ts::schedule frame{world};
    bool is_listening = false;
    frame.add("send", [&](ts::event_writer<order> out) {
        if (!is_listening) { out.send(order{"hold"}); }
    });
    frame
        .add("hear",
             [&](ts::event_reader<order> in) {
                 for (const order& each : in) { heard += each.text; }
             })
        .run_if([&] { return is_listening; });
    frame.run();
    const auto file = ts::save(world, types);
    frame.run();

    REQUIRE(ts::load(world, types, file).message == "");
    is_listening = true;
    frame.run();
    CHECK(heard == "hold");
}

TEST_CASE("save names every missing type at once, and knows render_id") {
    ts::world world;
    const ts::entity e = world.create(ts::render_id{7});
    REQUIRE(ts::load(world, ts::schema{}, ts::save(world, ts::schema{})));
    CHECK(world.get<ts::render_id>(e).value == 7);
    REQUIRE(ts::load(world, ts::schema{}, ts::save(world, ts::schema{}.exclude<ts::render_id>())));
    CHECK(!world.has<ts::render_id>(e));

    world.add(e, then::place{});
    world.set_resource(then::health{});
    ts::relate<then::asleep>(world, e, world.create());
    CHECK_REFUSED(ts::save(world, ts::schema{}),
                  "holds format_2::then::health, format_2::then::place and links of "
                  "format_2::then::asleep, which are not in the schema");
}

} // namespace saves_test
