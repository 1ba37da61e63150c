// Saves components that already have cereal's `serialize`, beside plain ones that need no code.
// needs: cereal
#include <tessera/tessera.hpp>

#include <cereal/archives/portable_binary.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/string.hpp>
#include <fmt/format.h>

#include <map>
#include <sstream>
#include <string>

namespace {

namespace ts = tessera;

struct position {
    float x, y;
};

struct inventory {
    std::string owner;
    std::map<std::string, int> items;

    template <class Archive>
    void serialize(Archive& archive) {
        archive(owner, items);
    }
};

template <class T>
void save_with_cereal(const T& value, ts::byte_writer& out) {
    std::ostringstream stream;
    cereal::PortableBinaryOutputArchive{stream}(value);
    out.write_string(stream.str());
}

/// cereal allocates for whatever length it reads, so use this only for files that you trust.
template <class T>
T load_with_cereal(ts::byte_reader& in) {
    std::istringstream stream{std::string{in.read_string()}};
    T value;
    try {
        cereal::PortableBinaryInputArchive{stream}(value);
    } catch (const cereal::Exception&) { in.fail(); }
    return value;
}

} // namespace

int main() {
    ts::schema types;
    types.add<position>("position");
    types.add<inventory>("inventory", 1, save_with_cereal<inventory>, load_with_cereal<inventory>);

    ts::world world;
    const ts::entity hero =
        world.create(position{3, 4}, inventory{"the hero", {{"arrow", 20}, {"rope", 1}}});

    ts::world loaded;
    ts::file_result result = ts::save_file(world, types, "hero.save");
    if (result) { result = ts::load_file(loaded, types, "hero.save"); }
    if (!result) {
        fmt::print(stderr, "{}\n", result.message);
        return 1;
    }

    const auto& [x, y] = loaded.get<const position>(hero);
    const auto& [owner, items] = loaded.get<const inventory>(hero);
    fmt::print("{} is at ({:.0f}, {:.0f})\n", owner, x, y);
    for (const auto& [item, count] : items) { fmt::print("  {} x {}\n", count, item); }
}
