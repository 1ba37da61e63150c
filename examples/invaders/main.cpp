// A small, complete game for the terminal: input, spawning, collisions, a computed score, a
// hierarchy, a save file and undo. rules.hpp has the systems. Type keys and press Enter, or give
// each line as an argument.
#include "invaders/rules.hpp"

#include <iostream>
#include <span>
#include <string>
#include <vector>

namespace invaders {
namespace {

constexpr const char* help = "a left, d right, f fire, . wait, u undo, s save, l load, q quit\n";
constexpr const char* save_path = "invaders.save";
constexpr std::size_t remembered_turns = 16;

class game {
public:
    game() {
        populate(world_);
        add_systems(world_, turn_);
        play('.');
    }

    /// Returns false to quit.
    bool type(std::string_view keys) {
        for (const char key : keys) {
            if (key == 'q') { return false; }
            press(key);
        }
        draw();
        return true;
    }

    void draw() {
        std::vector<std::string> rows(height, std::string(width, ' '));
        visible_.each([&](const place& at, const glyph& shown) {
            if (at.x < 0 || at.x >= width || at.y < 0 || at.y >= height) { return; }
            rows[static_cast<std::size_t>(at.y)][static_cast<std::size_t>(at.x)] = shown.symbol;
        });
        std::cout << "wave " << world_.resource<const campaign>().wave << ", score "
                  << score_.value() << '\n';
        for (const std::string& row : rows) { std::cout << ':' << row << ":\n"; }
        if (ships_.empty()) { std::cout << "Game over. Undo, load or quit.\n"; }
    }

private:
    void press(char key) {
        if (std::string_view{"adf."}.find(key) != std::string_view::npos) {
            if (ships_.empty()) { return; }
            history_.capture(++moves_);
            play(key);
        } else if (key == 'u') {
            if (history_.restore(moves_)) {
                --moves_;
            } else {
                std::cout << "There is nothing to undo.\n";
            }
        } else if (key == 's') {
            report(ts::save_file(world_, types_, save_path), "Saved.");
        } else if (key == 'l') {
            if (report(ts::load_file(world_, types_, save_path), "Loaded.")) { history_.clear(); }
        } else {
            std::cout << help;
        }
    }

    void play(char key) {
        world_.set_resource(input{key});
        turn_.run(std::chrono::seconds{1});
    }

    static bool report(const ts::file_result& result, std::string_view success) {
        std::cout << (result ? success : result.message) << '\n';
        return static_cast<bool>(result);
    }

    ts::world world_;
    ts::schedule turn_{world_};
    ts::computed<int> score_ =
        ts::aggregate(world_, [](trophy won) { return won.points; }, ts::folds::sum);
    ts::query<const place, const glyph> visible_{world_};
    ts::query<ts::with<ship>> ships_{world_};
    ts::snapshot_ring history_{world_, remembered_turns};
    std::uint64_t moves_ = 0;
    ts::schema types_ = saved_types();
};

} // namespace
} // namespace invaders

int main(int count, char** arguments) {
    invaders::game game;
    std::cout << invaders::help;
    game.draw();
    if (count > 1) {
        for (const char* line : std::span{arguments + 1, arguments + count}) {
            if (!game.type(line)) { break; }
        }
    } else {
        for (std::string line; std::getline(std::cin, line) && game.type(line);) {}
    }
}
