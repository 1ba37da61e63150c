// Reading a scene file into a world, against the JSON library's own parse of it into a tree.
#include "harness/workload.hpp"

#include <tessera/text.hpp>

#include <fmt/format.h>

#include <optional>
#include <string>

namespace bench::scene_file_rows {
namespace {

namespace ts = tessera;

struct position {
    float x = 0;
    float y = 0;
    float z = 0;
};
struct health {
    int points = 0;
    int most = 100;
};
struct guard {
    ts::entity post;
};

enum class style : std::uint8_t {
    flat,      ///< no names, and two components each
    linked,    ///< named squads of ten, whose members refer to their leader
    instances, ///< each overrides two fields of a prefab
};

std::string entity_text(style kind, std::size_t i) {
    const std::string parts =
        fmt::format(R"("position": {{"x": {}.5, "y": 2, "z": -3}}, "health": {{"points": 1}})", i);
    if (kind == style::flat) { return fmt::format(R"({{"components": {{{}}}}})", parts); }
    if (kind == style::instances) {
        return fmt::format(
            R"({{"instance_of": "unit", "components": {{"position": {{"x": {}}}, "health": {{"points": 1}}}}}})",
            i);
    }
    return fmt::format(
        R"({{"name": "unit {}", "components": {{{}, "guard": {{"post": "unit {}"}}}}{})", i, parts,
        i - i % 10, i % 10 == 0 ? R"(, "children": [)" : "}");
}

std::string scene_text(style kind, std::size_t size) {
    std::string text = R"({"tessera": 1, "entities": [
        {"name": "unit", "prefab": true, "components": {"position": {"y": 2}, "health": {}}})";
    for (std::size_t i = 0; i < size; ++i) {
        text += kind == style::linked && i % 10 == 1 ? "\n" : ",\n";
        text += entity_text(kind, i);
        if (kind == style::linked && (i % 10 == 9 || i + 1 == size)) { text += "]}"; }
    }
    return text + "]}";
}

/// Neither side is timed while it frees the result of the run before.
class json_tree {
public:
    json_tree(std::size_t size, style kind)
        : text_{scene_text(kind, size)},
          roots_{1 + (kind == style::linked ? (size + 9) / 10 : size)} {}

    void prepare() { tree_ = nullptr; }
    void run() { tree_ = nlohmann::json::parse(text_); }
    void check(result_check& result) {
        result.expect_equal(tree_["entities"].size(), roots_, "the number of roots");
    }

private:
    std::string text_;
    std::size_t roots_;
    nlohmann::json tree_;
};

class tessera_scene {
public:
    tessera_scene(std::size_t size, style kind) : text_{scene_text(kind, size)}, size_{size} {
        types_.add_fields<position>("position")
            .add_fields<health>("health")
            .add_fields<guard>("guard");
    }

    void prepare() {
        level_ = {};
        world_.emplace();
    }
    void run() { level_ = ts::read_scene(*world_, types_, text_); }
    void check(result_check& result) {
        std::size_t right = 0;
        ts::query<const position, const health>{*world_}.each(
            [&](const position& at, const health& life) {
                right += at.y == 2 && life.points == 1;
            });
        result.expect_equal(right, size_, "the number of right entities");
    }

private:
    std::string text_;
    std::size_t size_;
    ts::schema types_;
    std::optional<ts::world> world_;
    ts::scene_result level_;
};

row reading_row(const char* variant, style kind) {
    return {.name = std::string{"scene/read a scene file/"} + variant,
            .max_size = 1'000'000,
            .target = 2,
            .ours = contender_of<tessera_scene>("Tessera", kind),
            .baseline = contender_of<json_tree>("nlohmann/json's parse", kind)};
}

const add_rows rows{
    reading_row("flat", style::flat),
    reading_row("names, children and references", style::linked),
    reading_row("instances", style::instances),
};

} // namespace
} // namespace bench::scene_file_rows
