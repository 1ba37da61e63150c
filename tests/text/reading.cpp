// Reading scene files: what they make, and what is said about their mistakes.
#include "support/counting_resource.hpp"
#include "support/refusal.hpp"
#include "support/small_stack.hpp"
#include "support/temporary_folder.hpp"
#include "text/types.hpp"

#include <catch2/matchers/catch_matchers_string.hpp>

namespace scenes::reading {

using Catch::Matchers::ContainsSubstring;

std::string kept_file(const char* name) {
    return test::text_in(std::filesystem::path{__FILE__}.parent_path() / name);
}

std::string file_of(const std::string& entities) {
    return R"({"tessera": 1, "entities": [)" + entities + "]}";
}

std::string rewritten(const std::string& text) {
    ts::world world;
    const ts::scene_result result = ts::read_scene(world, types(), text);
    return result ? ts::write_scene(world, types()) : result.message;
}

TEST_CASE("a kept scene file of format 1 reads, and is written, as it always was") {
    ts::world world;
    const ts::scene_result level = ts::read_scene(world, types(), kept_file("format_1.json"));
    REQUIRE(level.message.empty());
    const ts::hierarchy tree{world};
    const ts::entity sniper = tree.find("sniper");
    const ts::entity gun = tree.find("sniper/gun");

    CHECK(level.entities.size() == 10);
    CHECK(level.entities[0] == sniper);
    CHECK(world.get<const health>(sniper).points == 80);
    CHECK(world.get<const health>(sniper).most == 90);
    CHECK(world.get<const position>(sniper).y == 1.5F);
    CHECK(world.get<const guard>(sniper).post == tree.find("red/flag"));
    CHECK(world.get<const guard>(gun).post == sniper);
    CHECK(world.get<const health>(gun).points == 2);
    CHECK_FALSE(world.has<frozen>(sniper));
    CHECK(tree.children(sniper).size() == 2);
    CHECK(ts::relation<member_of>{world}.target(sniper) == tree.find("red"));
    CHECK(world.resource<const rules>().waves == std::vector{4, 8, 16});

    const std::string written = kept_file("format_1_written.json");
    CHECK(ts::write_scene(world, types()) == written);
    CHECK(rewritten(written) == written);
}

TEST_CASE("a file as editors save it reads like a clean one") {
    const std::string clean = rewritten(
        file_of(R"({"name": "a", "components": {"health": {"points": 4, "most": 1000}}})"));
    CHECK_THAT(clean, ContainsSubstring(R"("health": {"points": 4, "most": 1000})"));
    CHECK(rewritten("\xEF\xBB\xBF// a level\r\n{\"entities\": [{\"components\": {\"health\":\r\n"
                    "\t{\"most\": 1e3, /* few */ \"points\": 4.0}}, \"name\": \"\\u0061\"}],\r\n"
                    "\"$schema\": \"level.json\", \"tessera\": 1.0} // the end") == clean);
}

TEST_CASE("a mistake is named with its place, and leaves the world untouched") {
    const auto with = [](const std::string& components) {
        return file_of(R"({"name": "red", "children": [{}, {"components": {)" + components +
                       "}}]}");
    };
    std::string multiplying = R"({"name": "0", "prefab": true})";
    std::string waiting = R"({"name": "300", "prefab": true})";
    for (int i = 1; i < 300; ++i) {
        const std::string start = R"({"prefab": true, "name": ")" + std::to_string(i) + "\", ";
        const std::string child = R"({"instance_of": ")" + std::to_string(i - 1) + "\"}";
        if (i < 4) {
            multiplying.append(",").append(start).append("\"children\": [").append(child);
            for (int copy = 0; copy < 200; ++copy) { multiplying.append(",").append(child); }
            multiplying += "]}";
        }
        waiting.append(",")
            .append(start)
            .append(R"("instance_of": ")")
            .append(std::to_string(i + 1))
            .append("\"}");
    }
    const std::pair<std::string, const char*> cases[] = {
        {with("\n  \"health\": {\"pionts\": 1}"),
         R"(line 2, column 14, entity "red/[1]", health: there is no field "pionts"; the nearest is "points")"},
        {with("\n\"sundry\": {\"text\": \"\xC3\xA9\", \"slots\": [{}, {\"count\": 256}]}"),
         "line 2, column 49, entity \"red/[1]\", sundry.slots[1].count: expected a whole number "
         "from 0 to 255, not 256"},
        {with(R"("Helth": {})"), R"(no type "Helth"; the nearest is "health")"},
        {with(R"("health": {}, "health": {})"), "given twice"},
        {with(R"("health": {"most": 1, "most": 2})"), "given twice"},
        {with(R"("health": null)"), "expected an object"},
        {with(R"("health": {"most": 1.5})"), "not 1.5"},
        {with(R"("position": {"x": 1e39})"), "fits in a float"},
        {with(R"("position": {"x": "1,5"})"), "without quotes"},
        {with(R"("frozen": false)"), "{} for a tag"},
        {with(R"("sundry": {"high": 9007199254740993.0})"), "in plain digits"},
        {with(R"("sundry": {"feeling": "angyr"})"), R"(the nearest is "angry")"},
        {with(R"("sundry": {"pair": [1]})"), "an array of 2, not an array of 1"},
        {with(R"("sundry": {"stock": {"a": 1, "a": 2}})"), "given twice"},
        {with(R"("guard": {"post": "rde"})"),
         R"(guard.post: there is no entity "rde"; the nearest is "red")"},
        {with(R"("guard": {"post": "stranger"})"), "there is no entity"},
        {with(R"("guard": {"post": 0})"), "no entity has the id 0"},
        {with(R"("health": {},)"), "no comma after the last item"},
        {file_of(R"({"compnents": {}})"), R"(the nearest is "components")"},
        {file_of(R"({"name": "a/b"})"), "with no '/'"},
        {file_of(R"({"id": 1}, {"id": 1})"), "another entity has the id 1"},
        {file_of(R"({"disabled": ["health"]})"), R"(has no "health")"},
        {file_of(R"({"name": "a"}, {"name": "a", "relations": {"likes": "a"}})"),
         "several entities"},
        {file_of(R"({"name": "a"}, {"instance_of": "a"})"), "is no prefab"},
        {file_of(R"({"name": "a", "prefab": true, "instance_of": "b"},
                    {"name": "b", "prefab": true, "instance_of": "a"})"),
         "cycle"},
        {file_of(R"({"name": "a", "prefab": true, "children": [{"instance_of": "a"}]})"), "cycle"},
        {file_of(R"({"name": "a", "relations": {"follows": "b"}},
                    {"name": "b", "relations": {"follows": "a"}})"),
         "cycle"},
        {file_of(R"({"name": "a", "relations": {"follows": ["a", "a"]}})"), "exclusive"},
        {file_of(R"({"relations": {"like": []}})"), R"(the nearest is "likes")"},
        {R"({"tessera": 1, "resources": {"rules": {}}, "entities": [3]})", "not 3"},
        {R"({"tessera": 2, "later": 0})", "the format that this release reads, not 2"},
        {with(R"("position": {"x": NaN})"), "in quotes"},
        {file_of(R"({"name": "a", "prefab": true, "children": [{"name": "gun"}]},
                    {"instance_of": "a", "children": [{"name": "Gun "}]})"),
         R"(the prefab's child is "gun")"},
        {"[]", R"("tessera": 1)"},
        {"", "line 1, column 1: this is not valid JSON"},
        {file_of("") + std::string{"\0x", 2}, "UTF-8"},
        {std::string(1'000'000, '['), "more than 512 deep"},
        {file_of(multiplying), "more than 4,194,304 entities"},
        {file_of(waiting), "more than 256 prefabs"},
    };
    ts::world world;
    world.create(ts::name{"stranger"});
    const std::uint64_t before = ts::checksum(world, types());
    for (const auto& each : cases) {
        ts::scene_result result;
        test::on_small_stack([&] { result = ts::read_scene(world, types(), each.first); });
        CHECK_THAT(result.message, ContainsSubstring(each.second));
        CHECK(ts::checksum(world, types()) == before);
    }
}

TEST_CASE("each reading makes entities of its own, and observers see them complete") {
    ts::world world;
    std::vector<int> heard;
    const ts::subscription watching = world.on_add<guard>([&](ts::entity each) {
        const ts::entity post = world.get<const guard>(each).post;
        CHECK(ts::hierarchy{world}.parent(post) == each);
        heard.push_back(world.get<const health>(post).points +
                        world.resource<const rules>().waves[0]);
    });
    const std::string text =
        R"({"tessera": 1, "resources": {"rules": {"waves": [10]}}, "entities": [
        {"name": "a", "components": {"guard": {"post": "a/b"}, "flying": {}},
         "children": [{"name": "b", "components": {"health": {"points": 3}}}]}]})";
    const ts::scene_result first = ts::read_scene(world, types(), text);
    const ts::scene_result second = ts::read_scene(world, types(), text);

    CHECK(heard == std::vector{13, 13});
    CHECK(world.get<const guard>(second.entities[0]).post == second.entities[1]);
    CHECK(world.get<const position>(first.entities[0]).y == 50); // which `flying` needs
}

TEST_CASE("a file can use the world's prefabs, and its vectors replace theirs") {
    ts::world world;
    const ts::entity tower = world.create(ts::name{"tower"}, rules{{1, 2, 3}});
    const ts::entity gun = world.create(ts::name{"gun"}, guard{tower});
    ts::set_parent(world, gun, tower);
    ts::relate(world, gun, tower, likes{6});
    ts::make_prefab(world, tower);

    const ts::scene_result level = ts::read_scene(world, types(), file_of(R"(
        {"name": "tower", "instance_of": "tower", "components": {"rules": {"waves": [9]}}})"));
    REQUIRE(level.entities.size() == 2);
    CHECK(world.get<const rules>(level.entities[0]).waves == std::vector{9});
    CHECK(world.get<const guard>(level.entities[1]).post == level.entities[0]);
    CHECK(ts::relation<likes>{world}.try_get(level.entities[1], level.entities[0])->amount == 6);
    CHECK(world.get<const rules>(tower).waves.size() == 3);
}

TEST_CASE("reading a changed file updates what it made, in place") {
    ts::world world;
    const ts::hierarchy tree{world};
    ts::scene_result level = ts::read_scene(world, types(), file_of(R"(
        {"name": "a", "components": {"health": {"points": 1}, "frozen": {}}, "relations": {"likes": ["b", "c"]}},
        {"name": "b", "children": [{"name": "x"}, {"name": "y"}]}, {"name": "c"}, {"name": "d"})"));
    const ts::entity a = tree.find("a");
    const ts::entity y = tree.find("b/y");
    world.add(a, position{7, 7});
    ts::relate<member_of>(world, a, y);
    world.destroy(tree.find("d"));

    level = ts::read_scene(world, types(), "{", level);
    CHECK_FALSE(level);
    level = ts::read_scene(world, types(), file_of(R"(
        {"name": "b", "children": [{"name": "y"}, {"name": "new"}, {"name": "x"}]}, {"name": "d"},
        {"name": "a", "components": {"health": {"most": 2}}, "relations": {"likes": ["d", "b"]}})"),
                           level);

    CHECK(level.message.empty());
    CHECK(tree.find("a") == a);
    CHECK(*tree.children(tree.find("b")).begin() == y);
    CHECK(world.get<const health>(a).points == 0);
    CHECK(world.get<const health>(a).most == 2);
    CHECK(world.get<const position>(a).x == 7);
    CHECK_FALSE(world.has<frozen>(a));
    CHECK(ts::relation<member_of>{world}.contains(a, y));
    CHECK(ts::relation<likes>{world}.target(a) == tree.find("d"));
    CHECK(world.size() == 6 + 3);

    ts::world other;
    CHECK_REFUSED(ts::read_scene(other, types(), "", level), "another world");
}

TEST_CASE("a reading that runs out of memory leaks nothing, and leaves the world valid") {
    const std::string text = kept_file("format_1.json");
    bool finished = false;
    for (std::size_t allowed = 0; !finished; ++allowed) {
        test::counting_resource memory;
        ts::world world{&memory};
        memory.failure.blow_after(allowed);
        try {
            finished = static_cast<bool>(ts::read_scene(world, types(), text));
            REQUIRE(finished);
        } catch (const std::bad_alloc&) {
            CHECK_THAT(rewritten(ts::write_scene(world, types())), ContainsSubstring("entities"));
        }
    }
}

} // namespace scenes::reading
