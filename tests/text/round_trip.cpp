// What is written reads back as it was, and is then written alike.
#include "support/refusal.hpp"
#include "support/small_stack.hpp"
#include "text/types.hpp"

#include <tessera/schedule.hpp>

#include <bit>
#include <clocale>
#include <random>

namespace scenes::round_trip {

struct chat {
    std::string line;
};

} // namespace scenes::round_trip

template <>
struct tessera::event_traits<scenes::round_trip::chat> {
    static constexpr bool kept = true;
};

namespace scenes::round_trip {

/// A random world. Each entity has its number as `health::points`, by which its copy is found.
class random_scene {
public:
    explicit random_scene(unsigned seed) : random_{seed} {
        for (int i = 0; i < 24; ++i) { all.push_back(world.create(health{i})); }
        for (const ts::entity each : all) { furnish(each); }
        for (int i = 0; i < 3; ++i) { world.destroy(pick()); }
        if (const ts::entity root = pick(); world.alive(root)) { ts::make_prefab(world, root); }
    }

    ts::world world;
    std::vector<ts::entity> all;

private:
    bool one_in(unsigned odds) { return random_() % odds == 0; }
    ts::entity pick() { return all[random_() % all.size()]; }
    std::string text() {
        const char* const texts[] = {"",         "a",        "b",    "7",  "\"\\",
                                     "\t\x01\n", "\xC3\xA9", "\xFF", "<x>"};
        return texts[random_() % std::size(texts)];
    }
    float real() {
        constexpr float infinity = std::numeric_limits<float>::infinity();
        const float hard[] = {-0.0F,
                              infinity,
                              -infinity,
                              std::numeric_limits<float>::quiet_NaN(),
                              std::bit_cast<float>(0xFFC00123U),
                              7.038531e-26F,
                              1e-45F,
                              3.4028235e38F};
        return one_in(2) ? hard[random_() % std::size(hard)]
                         : std::bit_cast<float>(static_cast<std::uint32_t>(random_()));
    }

    void furnish(ts::entity each) {
        if (!one_in(4)) { world.add(each, ts::name{text()}); }
        if (one_in(2)) { world.add(each, position{real(), real()}, frozen{}); }
        if (one_in(2) && world.has<frozen>(each)) { world.enable<frozen>(each, false); }
        if (one_in(5)) { world.enable(each, false); }
        if (const ts::entity parent = pick(); parent < each) {
            ts::set_parent(world, each, parent);
        }
        while (one_in(2)) {
            ts::relate(world, each, pick(), likes{static_cast<int>(random_() % 9)});
        }
        if (one_in(2)) { return; }
        world.add(each, guard{pick()},
                  sundry{one_in(2),
                         static_cast<std::int64_t>(random_()),
                         random_(),
                         std::bit_cast<double>(random_()),
                         static_cast<mood>(random_() % 10),
                         text(),
                         {real(), real()},
                         {{2, pick()}, {3, std::nullopt}},
                         {{text(), 1}, {text(), 2}},
                         {{-3, true}, {4, false}},
                         {{pick(), 1}, {pick(), 1}}});
    }

    std::mt19937_64 random_;
};

/// All that a scene file keeps of an entity, read through the public calls and with no handle in
/// it.
std::vector<std::string> facts_of(const ts::world& world, ts::entity each) {
    std::vector<std::string> facts;
    const auto note = [&](auto... numbers) { (facts.push_back(std::to_string(numbers)), ...); };
    const auto number_of = [&](ts::entity of) {
        return world.alive(of) ? world.get<health>(of).points : -1;
    };
    const auto bits = [](float real) { return std::bit_cast<std::uint32_t>(real); };
    note(world.enabled(each), world.has<ts::prefab>(each), world.has<frozen>(each),
         world.enabled<frozen>(each));
    facts.emplace_back(world.has<ts::name>(each) ? world.get<ts::name>(each).text() : "/");
    for (const ts::entity child : ts::hierarchy{world}.children(each)) { note(number_of(child)); }
    const ts::relation<likes> liking{world};
    for (const ts::entity target : liking.targets(each)) {
        note(number_of(target), liking.try_get(each, target)->amount);
    }
    if (const auto* const at = world.try_get<position>(each)) { note(bits(at->x), bits(at->y)); }
    if (const auto* const rest = world.try_get<sundry>(each)) {
        note(number_of(world.get<guard>(each).post), rest->flag, rest->low, rest->high,
             std::bit_cast<std::uint64_t>(rest->real), static_cast<int>(rest->feeling),
             bits(rest->pair[0]), bits(rest->pair[1]), number_of(rest->slots.at(0).owner.value()),
             rest->slots.at(1).owner.has_value(), rest->steps.at(-3), rest->steps.at(4));
        facts.push_back(rest->text);
        const std::size_t unordered = facts.size();
        for (const auto& [key, count] : rest->stock) {
            facts.push_back(key + std::to_string(count));
        }
        for (const auto& entry : rest->grudges) {
            if (world.alive(entry.first)) { note(number_of(entry.first)); }
        }
        std::sort(facts.begin() + static_cast<std::ptrdiff_t>(unordered), facts.end());
    }
    return facts;
}

TEST_CASE("random worlds come back from scene files, read afresh or over another") {
    ts::world reused; // whose slots are given out in no order
    ts::world updated;
    ts::scene_result level;
    for (unsigned seed = 0; seed < 60; ++seed) {
        CAPTURE(seed);
        const random_scene original{seed};
        const std::string text = ts::write_scene(original.world, types());
        reused.clear();
        const ts::scene_result fresh = ts::read_scene(reused, types(), text);
        level = ts::read_scene(updated, types(), text, level);
        REQUIRE(fresh.message.empty());
        REQUIRE(level.message.empty());
        REQUIRE(ts::write_scene(reused, types()) == text);

        const auto compare = [&](const ts::world& copy, const ts::scene_result& made) {
            REQUIRE(copy.size() == original.world.size());
            for (const ts::entity each : made.entities) {
                const auto number = static_cast<std::size_t>(copy.get<health>(each).points);
                REQUIRE(facts_of(copy, each) == facts_of(original.world, original.all[number]));
            }
        };
        compare(reused, fresh);
        compare(updated, level);
    }
}

TEST_CASE("a deep chain is written and read on a small stack") {
    constexpr std::size_t depth = 3000;
    ts::world world;
    ts::entity last = world.create(ts::name{"link"});
    for (std::size_t i = 1; i < depth; ++i) {
        const ts::entity next = world.create(ts::name{"link"}, guard{last});
        ts::set_parent(world, next, last);
        last = next;
    }
    ts::world copy;
    ts::scene_result level;
    std::string text;
    test::on_small_stack([&] {
        text = ts::write_scene(world, types());
        level = ts::read_scene(copy, types(), text);
    });
    REQUIRE(level.entities.size() == depth);
    CHECK(ts::hierarchy{copy}.path(level.entities.back()).size() == 5 * depth - 1);
    CHECK((ts::write_scene(copy, types()) == text));
}

TEST_CASE("a need that an entity has lost stays lost, in its instances too") {
    ts::world world;
    const ts::entity bird = world.create(ts::name{"bird"}, flying{}, ts::prefab{});
    world.remove<position>(bird);
    const std::string text = ts::write_scene(world, types());
    ts::world copy;
    REQUIRE(ts::read_scene(copy, types(), text));
    CHECK(ts::write_scene(copy, types()) == text);

    const ts::scene_result made = ts::read_scene(
        copy, types(),
        R"({"tessera": 1, "entities": [{"instance_of": "bird", "components": {"health": {}}}]})");
    REQUIRE(made);
    CHECK_FALSE(copy.has<position>(made.entities[0]));
}

TEST_CASE("a reload leaves the value of a need that no file can give") {
    const ts::schema few = ts::schema{}.add<flying>("flying").exclude<position>();
    const char* const text = R"({"tessera": 1, "entities": [{"components": {"flying": {}}}]})";
    ts::world world;
    const ts::scene_result level = ts::read_scene(world, few, text);
    world.get<position>(level.entities.at(0)).y = 7;
    REQUIRE(ts::read_scene(world, few, text, level));
    CHECK(world.get<const position>(level.entities[0]).y == 7);
}

TEST_CASE("waiting events are not written") {
    ts::world world;
    ts::commands later{world};
    later.send(chat{"hello"});
    later.apply();
    CHECK(ts::write_scene(world, ts::schema{}.add_fields<chat>("chat")) ==
          "{\n  \"tessera\": 1,\n  \"entities\": []\n}\n");
}

TEST_CASE("a locale with a decimal comma changes nothing") {
    if (std::setlocale(LC_NUMERIC, "comma") == nullptr) { SKIP("LOCPATH does not lead to it"); }
    ts::world world;
    const ts::scene_result level = ts::read_scene(
        world, types(), R"({"tessera": 1, "resources": {"position": {"x": 1.5, "y": 1234.25}}})");
    const std::string text = ts::write_scene(world, types());
    std::setlocale(LC_NUMERIC, "C");
    CHECK(text.find(R"({"x": 1.5, "y": 1234.25})") != std::string::npos);
}

TEST_CASE("a type that cannot be written is refused by name, unless it is excluded") {
    ts::world world;
    world.create(health{});
    ts::world drawn;
    drawn.create(ts::render_id{});
    CHECK_REFUSED(ts::write_scene(drawn, {}), "render_id", "add_fields");
    CHECK_REFUSED(ts::write_scene(world, {}), "health", "not in the schema");
    CHECK_REFUSED(ts::write_scene(world, ts::schema{}.add<health>("health")), "add_fields");
    CHECK(ts::write_scene(world, ts::schema{}.exclude<health>()) ==
          "{\n  \"tessera\": 1,\n  \"entities\": [\n    {}\n  ]\n}\n");
}

} // namespace scenes::round_trip
