// Loads a level from a scene file, and reloads it whenever the file changes.
//
//     level_file          edits a copy of level.json itself, to show what happens
//     level_file <path>   watches that file while you edit it, until you stop the program
//
// needs: json
#include <tessera/text.hpp>

#include <fmt/core.h>

#include <chrono>
#include <cmath>
#include <cstdio>
#include <fstream>
#include <sstream>
#include <thread>

namespace ts = tessera;

namespace {

struct position {
    float x = 0;
};
struct weapon {
    float range = 1;
};
struct guard {
    ts::entity post;
};
struct rules {
    int gold = 0;
};
/// The game adds this, and the file knows nothing of it, so it outlasts a reload.
struct experience {
    int watches = 0;
};

std::string text_in(const std::string& path) {
    std::ostringstream text;
    text << std::ifstream{path, std::ios::binary}.rdbuf();
    return text.str();
}

class game {
public:
    explicit game(std::string path) : path_{std::move(path)} {
        types_.add_fields<position>("position").add_fields<weapon>("weapon");
        types_.add_fields<guard>("guard").add_fields<rules>("rules");
        world_.set_resource(rules{});
    }

    /// A mistake leaves the world as it was, so the game goes on until the file is mended.
    void reload_if_changed() {
        std::string text = text_in(path_);
        if (text == text_) { return; }
        text_ = std::move(text);
        level_ = ts::read_scene(world_, types_, text_, level_);
        if (level_) {
            stand_watch();
        } else {
            fmt::print("{}: {}\n", path_, level_.message);
        }
        std::fflush(stdout);
    }

private:
    void stand_watch() {
        ts::query<const guard, ts::without<experience>>{world_}.add_all(experience{});
        fmt::print("The level has {} gold.\n", world_.resource<const rules>().gold);
        ts::query<const ts::name, const position, const weapon, const guard, experience>{world_}
            .each([&](const ts::name& who, const position& at, const weapon& bow, const guard& duty,
                      experience& past) {
                const position* const post = world_.try_get<const position>(duty.post);
                const bool covers = post != nullptr && std::abs(post->x - at.x) <= bow.range;
                fmt::print("  {}, on watch {}, {} its post.\n", who.text(), ++past.watches,
                           covers ? "covers" : "cannot reach");
            });
    }

    std::string path_;
    std::string text_;
    ts::schema types_;
    ts::world world_;
    ts::scene_result level_;
};

void show_edits() {
    const std::string path = "edited_level.json";
    std::string text = text_in(EXAMPLE_DIR "/level.json");
    game running{path};
    const auto edit = [&](std::string_view before, std::string_view after) {
        text.replace(text.find(before), before.size(), after);
        std::ofstream{path, std::ios::binary} << text;
        running.reload_if_changed();
    };
    edit("", "");
    edit(R"("range": 5)", R"("rnage": 8)");
    edit("rnage", "range");
    std::remove(path.c_str());
}

} // namespace

int main(int count, char** arguments) {
    if (count < 2) {
        show_edits();
        return 0;
    }
    if (!std::ifstream{arguments[1]}) {
        fmt::print(stderr, "{} cannot be opened.\n", arguments[1]);
        return 1;
    }
    for (game running{arguments[1]};; std::this_thread::sleep_for(std::chrono::milliseconds{200})) {
        running.reload_if_changed();
    }
}
