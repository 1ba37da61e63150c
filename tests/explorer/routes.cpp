// The explorer's routes, called as its server calls them, but on one thread and with no socket.
#include <tessera/explorer/detail/routes.hpp>
#include <tessera/fields.hpp>
#include <tessera/tessera.hpp>
#include <tessera/text.hpp>

#include <catch2/catch_test_macros.hpp>

#include <random>

namespace explorer_route_tests {
namespace ts = tessera;
using json = nlohmann::ordered_json;

enum class mood { calm, angry };
struct health {
    int points = 10;
    std::uint8_t armour = 3;
};
struct memory {
    ts::entity foe;
    mood feeling = mood::calm;
    float fear = 0.1F;
    std::uint64_t seed = 0;
    std::string words;
    std::vector<health> past;
};
struct frozen {};
struct unlisted {
    std::uint16_t bits = 0x0101;
};
struct likes {};

std::string id(ts::entity handle) { return ts::detail::exploring::handle_text(handle); }

ts::schema make_schema() {
    ts::schema made;
    made.add_fields<health>("health").add_fields<memory>("memory").add<frozen>("frozen");
    return made.add_relation<likes>("likes").exclude<unlisted>();
}

struct game {
    explicit game(bool read_only = false) : routes{world, types, read_only} {}

    /// One update, with one request in it. The answer gains its "status".
    json ask(const std::string& route, const json& body = json::object()) {
        ts::detail::exploring::request asked{route, body.dump()};
        routes.begin_update();
        if (!asked.is_refused()) { routes.answer(asked); }
        routes.end_update();
        json answer = json::parse(asked.answer_text());
        answer["status"] = asked.status;
        return answer;
    }
    int status(const std::string& route, const json& body) { return ask(route, body)["status"]; }
    int set(ts::entity owner, const char* component, const char* field, const json& value) {
        return status(
            "set",
            {{"entity", id(owner)}, {"component", component}, {"field", field}, {"value", value}});
    }
    /// One member of each row, joined with spaces.
    std::string column(const std::string& route, const json& body, const char* key = "name") {
        const json answer = ask(route, body);
        std::string all;
        for (const json& row : answer.at("rows")) {
            all.append(all.empty() ? "" : " ").append(row[key].get<std::string>());
        }
        return all;
    }
    std::string matches(const char* query) { return column("query", {{"query", query}}); }
    json component(ts::entity owner, const std::string& name) {
        const json answer = ask("entity", {{"entity", id(owner)}});
        for (const json& each : answer.at("components")) {
            if (each["name"] == name) { return each; }
        }
        return {};
    }

    ts::world world;
    ts::schema types = make_schema();
    ts::entity red = world.create(ts::name{"red"}, memory{});
    ts::entity ann = world.create(ts::name{"ann"}, health{});
    ts::entity bob = world.create(ts::name{"Bob"}, health{}, frozen{});
    ts::detail::exploring::explorer_routes routes;
};

TEST_CASE_METHOD(game, "looking leaves no stamp, refreshes nothing and changes no checksum") {
    ts::relate<likes>(world, ann, bob);
    int refreshes = 0;
    const ts::computed lazy{world, [&](ts::query<const health>& all) {
                                return ++refreshes + static_cast<int>(all.count());
                            }};
    ts::snapshot_ring ring{world, 2};
    ring.capture(1);
    const ts::watch values{world, world.id_of<health>()};
    const ts::watch members{world};
    const ts::stamp moment = values.now();
    const std::uint64_t sum = ts::checksum(world, types);

    for (const char* route : {"status", "types", "tree", "entity", "resources", "query", "frame",
                              "memory", "computeds", "history", "diff", "scene"}) {
        CAPTURE(route);
        CHECK(status(route,
                     {{"entity", id(ann)}, {"query", "health, likes -> health"}, {"from", 1}}) ==
              200);
    }
    CHECK(set(ann, "health", "/armour", 256) == 400);

    CHECK(refreshes == 0);
    CHECK(!values.changed_since(moment));
    CHECK(!members.changed_since(moment));
    CHECK(ts::checksum(world, types) == sum);
    CHECK(ask("computeds")["computeds"][0]["dirty"] == true);
    CHECK(lazy.value() == 3);
    const json node = ask("computeds")["computeds"][0];
    CHECK(node["dirty"] == false);
    CHECK(node["refreshes"] == 1);
    CHECK(node["reads"] == json{"health"});
}

TEST_CASE_METHOD(game, "every window of the tree is a slice of a plain walk") {
    std::mt19937 random{1};
    std::vector<ts::entity> all{red, ann, bob};
    for (int i = 0; i < 300; ++i) {
        all.push_back(i % 2 == 0 ? world.create() : world.create(health{}));
        if (i % 3 != 0) {
            ts::set_parent(world, all.back(),
                           all[random() % std::min<std::size_t>(all.size() - 1, 9)]);
        }
    }
    ts::relate<likes>(world, ann, bob); // whose holder is no row
    json open = json::array();
    for (const std::size_t at : {0U, 2U, 4U, 5U, 7U}) { open.push_back(id(all[at])); }

    std::vector<std::string> expected;
    const std::function<void(ts::entity)> walk = [&](ts::entity top) {
        expected.push_back(id(top));
        if (std::ranges::count(open, json(id(top))) == 0) { return; }
        for (const ts::entity child : ts::hierarchy{world}.children(top)) { walk(child); }
    };
    for (const ts::entity each : ts::temp_query{world, {}}.entities()) {
        if (!ts::hierarchy{world}.parent(each) && !world.has<ts::link<likes>>(each)) { walk(each); }
    }
    REQUIRE(expected.size() > 100);
    for (std::size_t offset = 0; offset < expected.size() + 5; ++offset) {
        const json answer = ask("tree", {{"open", open}, {"offset", offset}, {"limit", 3}});
        REQUIRE(answer["total"] == expected.size());
        REQUIRE(answer["rows"].size() ==
                std::min<std::size_t>(3, expected.size() - std::min(offset, expected.size())));
        for (std::size_t at = 0; at < answer["rows"].size(); ++at) {
            REQUIRE(answer["rows"][at]["id"] == expected[offset + at]);
        }
    }
    CHECK(column("tree", {{"search", "bO"}}) == "Bob");
    CHECK(column("tree", {{"search", std::to_string(ann.index())}}) == "ann");
    CHECK(status("tree", {{"limit", 1001}}) == 400);
}

TEST_CASE_METHOD(game, "a typed query gives its rows, or the place of its mistake") {
    ts::set_parent(world, ann, red);
    ts::set_parent(world, bob, ann);
    ts::relate<likes>(world, ann, red);
    ts::relate<likes>(world, ann, bob);
    ts::relate<likes>(world, red, ann);

    CHECK(matches("health, !frozen") == "ann");
    CHECK(matches("frozen | memory") == "red Bob");
    CHECK(matches("\"health\", ?frozen, !likes") == "Bob");
    CHECK(matches("likes(red/ann/Bob)") == "ann");
    CHECK(matches("name, !likes(red)") == "red Bob");
    CHECK(matches("likes->frozen") == "ann");
    CHECK(matches("likes(*) -> likes -> frozen") == "red");
    CHECK(matches("^memory") == "ann Bob");
    CHECK(matches("child_of -> ^memory") == "Bob");
    CHECK(ask("query", {{"query", "likes -> health"}})["rows"][0]["cells"][0]["text"] ==
          "{points: 10, armour: 3}");

    const std::pair<const char*, int> mistakes[] = {
        {"health, !frozn", 9}, {"?helth", 1},           {"health | x", 9}, {"health frozen", 7},
        {"health,", 7},        {"likes(nobody)", 6},    {"likes(red", 9},  {"health -> frozen", 0},
        {"\"health", 0},       {"!health | frozen", 0}, {"likes ->", 8},   {"^likes", 1}};
    for (const auto& [text, at] : mistakes) {
        CAPTURE(text);
        CHECK(ask("query", {{"query", text}})["at"] == at);
    }

    const std::string pieces[] = {"health", "likes", "child_of", "red", "prefab", ",", ",",
                                  "!",      "?",     "^",        "|",   "(",      ")", "->",
                                  "\"",     " ",     "*",        "1v1", "é"};
    std::mt19937 random{2};
    for (int round = 0; round < 2000; ++round) {
        std::string text;
        for (auto n = random() % 7; n != 0; --n) { text += pieces[random() % std::size(pieces)]; }
        const json answer = ask("query", {{"query", text}});
        REQUIRE((answer.contains("rows") || answer.at("at") <= text.size()));
    }
}

TEST_CASE_METHOD(game, "an edit changes one field, exactly, or nothing") {
    const ts::watch values{world, world.id_of<health>()};
    world.get<health>(ann).armour = 77; // since the page last looked
    const ts::stamp moment = values.now();
    CHECK(set(ann, "health", "/points", -5) == 200);
    CHECK(values.changed_since(moment));
    for (const json& wrong : {json(1.5), json("7"), json(1e10), json(), json::array()}) {
        CHECK(set(ann, "health", "/points", wrong) == 400);
    }
    CHECK(set(ann, "health", "/point", 1) == 404);
    CHECK(component(ann, "health")["text"] == "{points: -5, armour: 77}");

    CHECK(set(red, "memory", "/foe", "ann") == 200);
    CHECK(set(red, "memory", "/feeling", "angry") == 200);
    CHECK(set(red, "memory", "/fear", "-inf") == 200);
    CHECK(set(red, "memory", "/seed", ~std::uint64_t{0}) == 200);
    CHECK(set(red, "memory", "/words", "<b>\n") == 200);
    CHECK(set(red, "memory", "/past", 3) == 200);
    CHECK(set(red, "memory", "/past/0/armour", 9) == 200);
    CHECK(set(red, "memory", "/past", 1) == 200);
    CHECK(set(red, "memory", "/past", 1'000'000'000) == 400);
    CHECK(component(red, "memory")["text"] ==
          "{foe: " + id(ann) +
              R"(, feeling: angry, fear: -inf, seed: 18446744073709551615, )"
              R"(words: "<b>\n", past: [{points: 10, armour: 9}]})");

    world.set_resource(health{});
    CHECK(status("set", {{"component", "health"}, {"field", "/points"}, {"value", 4}}) == 200);
    CHECK(ask("resources")["components"][0]["text"] == "{points: 4, armour: 3}");
}

TEST_CASE_METHOD(game, "what the world would abort on is refused") {
    ts::relate<likes>(world, red, bob);
    ts::set_parent(world, bob, red);
    world.destroy(ann);
    const ts::entity heir = world.create(health{});
    REQUIRE(heir.index() == ann.index());
    const ts::entity holder = ts::relation<likes>{world}.holder(red, bob);
    const std::uint64_t sum = ts::checksum(world, types);

    const json rest = {{"component", "health"},
                       {"field", "/points"},
                       {"value", 1},
                       {"enabled", false},
                       {"name", "x"}};
    for (const std::string route :
         {"set", "add", "remove", "enable", "rename", "reparent", "destroy"}) {
        for (const json& who : {json(id(ann)), json(id(holder)), json("0v0"), json(""), json(7)}) {
            if (route == "destroy" && who == id(holder)) { continue; }
            json body = rest;
            body["entity"] = who;
            CAPTURE(route, who);
            CHECK(status(route, body) >= 400);
        }
    }
    CHECK(status("reparent", {{"entity", "red"}, {"parent", "red/Bob"}}) == 409);
    CHECK(status("reparent", {{"entity", "red"}, {"parent", "red"}}) == 409);
    CHECK(status("create", {{"parent", id(holder)}}) == 409);
    CHECK(status("rename", {{"entity", "red"}, {"name", "a/b"}}) == 400);
    CHECK(status("enable", {{"entity", "red"}, {"component", "frozen"}, {"enabled", true}}) == 404);
    CHECK(status("add", {{"entity", "red"}, {"component", "child_of"}}) == 404);
    CHECK(set(red, "memory", "/foe", id(ann)) == 404);
    CHECK(status("tree", json::parse("{\"open\":" + std::string(99, '[') + std::string(99, ']') +
                                     '}')) == 400);
    CHECK(status("tree", json::array()) == 400);
    CHECK(ts::checksum(world, types) == sum);
}

TEST_CASE_METHOD(game, "entities are built, exported and destroyed") {
    const json made = ask("create", {{"parent", "red"}})["id"];
    CHECK(status("rename", {{"entity", made}, {"name", "flag"}}) == 200);
    CHECK(status("add", {{"entity", made}, {"component", "health"}}) == 200);
    CHECK(status("add", {{"entity", made}, {"component", "frozen"}}) == 200);
    CHECK(status("enable", {{"entity", made}, {"component", "frozen"}, {"enabled", false}}) == 200);
    CHECK(status("remove", {{"entity", "ann"}, {"component", "health"}}) == 200);
    CHECK(status("reparent", {{"entity", made}, {"parent", "ann"}}) == 200);
    CHECK(matches("health, !frozen, child_of(ann)") == "flag");

    ts::world copy;
    REQUIRE(ts::read_scene(copy, types, ask("scene")["text"].get<std::string>()));
    CHECK(copy.get<health>(ts::hierarchy{copy}.find("ann/flag")).points == 10);
    CHECK(status("destroy", {{"entity", "ann"}}) == 200);
    CHECK(world.size() == 2);
}

TEST_CASE_METHOD(game, "dead handles, run-time components and types without fields are shown") {
    world.get<memory>(red).foe = ann;
    world.get<memory>(red).words = "\xFF";
    world.destroy(ann);
    std::uint8_t level = 0xAB;
    const ts::component_value scripted{
        ts::define_component(world, {.name = "mana pool", .size = 1, .alignment = 1}), &level};
    world.add_by_id(red, {&scripted, 1});
    world.add(red, unlisted{});

    const json fields = component(red, "memory")["fields"];
    CHECK(fields[0]["text"] == id(ann));
    CHECK(fields[0]["alive"] == false);
    CHECK(fields[2]["text"] == "0.1");
    CHECK(fields[4]["text"] == "\xEF\xBF\xBD");
    CHECK(component(red, "mana pool")["text"] == "1 bytes: ab");
    CHECK(component(red, "explorer_route_tests::unlisted")["text"] == "2 bytes: 01 01");
    CHECK(matches("\"mana pool\"") == "red");
    CHECK(set(red, "mana pool", "", 1) == 409);
    CHECK(ask("scene")["left_out"].size() == 1);
}

TEST_CASE("a read-only explorer refuses every change") {
    game locked{true};
    for (const char* route : {"set", "add", "remove", "enable", "rename", "create", "reparent",
                              "destroy", "pause", "step", "switch", "rewind"}) {
        CHECK(locked.status(route, {{"entity", "ann"}, {"paused", true}}) == 403);
    }
    CHECK(locked.matches("health") == "ann Bob");
}

struct counting_profiler final : ts::profiler {
    void begin(std::string_view /*name*/) noexcept override { ++calls; }
    void end(std::string_view /*name*/) noexcept override {}
    std::atomic<int> calls{0};
};

TEST_CASE_METHOD(game, "the last writer is the system that changed the value, on any thread") {
    world.create_many(20'000, health{});
    ts::thread_pool pool{3};
    ts::schedule frame{world, {.fuse = false, .wake_threshold = std::chrono::nanoseconds{0}}};
    counting_profiler own;
    frame.set_profiler(&own);
    frame.add("heal", [](health& life, ts::without<frozen>) { ++life.points; });
    frame.add("thaw", [](health& life, ts::with<frozen>) { --life.points; });
    frame.add("idle", [](health& /*life*/) {});
    CHECK(!component(ann, "health").contains("changed_by"));
    CHECK(!component(bob, "health").contains("changed_by"));

    frame.run(pool);
    CHECK(component(ann, "health")["changed_by"] == "heal");
    CHECK(component(bob, "health")["changed_by"] == "thaw");
    CHECK(own.calls >= 4);
    world.get<health>(ann).points = 0;
    CHECK(component(ann, "health")["changed_by"] == "code outside the schedule");
    CHECK(set(ann, "health", "/points", 1) == 200);
    CHECK(component(ann, "health")["changed_by"] == "the explorer");

    const json shown = ask("frame");
    const json& idle = shown["schedules"][0]["steps"][2];
    CHECK(idle["times"].size() == 1);
    CHECK(idle["waits_for"][0]["reason"].get<std::string>().ends_with("health"));
    CHECK(shown["spans"].back()["name"] == "frame");

    frame.add("half built", [] {}).after("not added yet");
    CHECK(ask("frame")["schedules"][0]["steps"].empty());
}

TEST_CASE_METHOD(game, "a paused game steps, goes back through its ring, and loses nothing") {
    ts::schedule frame{world};
    frame.add("heal", [](health& life, ts::without<frozen>) { ++life.points; });
    ts::snapshot_ring ring{world, 4};
    std::uint64_t tick = 0;
    const auto play = [&] { // as a game does that ignores what `update` returns
        frame.run();
        ring.capture(++tick);
        ask("status");
        return world.get<const health>(ann).points;
    };
    CHECK(play() == 11);
    world.destroy(bob);
    world.add(red, frozen{});
    CHECK(play() == 12);
    CHECK(status("rewind", {{"frame", 1}}) == 409);

    ask("pause", {{"paused", true}});
    CHECK(play() == 12);
    CHECK(ask("history")["frames"] == json{1, 2});
    CHECK(column("diff", {{"from", 1}, {"to", 2}}, "change") == "added changed destroyed");
    const json change = ask("diff", {{"from", 1}, {"only", "health"}})["rows"][0];
    CHECK(change["before"]["text"] == "{points: 11, armour: 3}");
    CHECK(change["after"]["text"] == "{points: 12, armour: 3}");

    world.get<health>(ann).points = 50; // in no frame of the ring
    CHECK(status("rewind", {{"frame", 9}}) == 404);
    CHECK(status("rewind", {{"frame", 1}}) == 200);
    CHECK(play() == 11);
    CHECK(world.alive(bob));
    ask("rewind");
    CHECK(play() == 50);

    ask("step");
    CHECK(play() == 51);
    CHECK(play() == 51);
    ask("pause", {{"paused", false}});
    CHECK(play() == 52);
    CHECK(status("switch", {{"schedule", 1}, {"system", "heal"}, {"enabled", false}}) == 200);
    CHECK(status("switch", {{"schedule", 1}, {"system", "hell"}, {"enabled", false}}) == 404);
    CHECK(play() == 52);
}

TEST_CASE_METHOD(game, "memory is told by archetype and by type") {
    world.create_many(998, health{});
    const json report = ask("memory");
    const auto row = std::ranges::find(report["types"], json("health"),
                                       [](const json& each) { return each["name"]; });
    REQUIRE(row != report["types"].end());
    CHECK((*row)["used"] == 1000 * sizeof(health));
    CHECK((*row)["held"] >= (*row)["used"]);
}

} // namespace explorer_route_tests
