// A feature written outside the library: a grid that reads only the rows that have changed.
//
// It stays in step through writes, spawns, deaths and rollbacks, and each frame it is compared with
// a scan of the whole world.
#include <tessera/core.hpp>
#include <tessera/snapshot.hpp>

#include <fmt/format.h>

#include <map>
#include <random>
#include <set>
#include <vector>

namespace ts = tessera;

namespace {

struct position {
    int x, y;
};

using cell = std::pair<int, int>;
/// An entity that moves to another row is listed twice until its old row has been read.
using cell_table = std::map<cell, std::multiset<ts::entity>>;

cell cell_of(const position& at) { return {at.x / 16, at.y / 16}; }

class spatial_grid {
public:
    explicit spatial_grid(ts::world& world)
        : world_{world}, members_{world}, positions_{world, world.id_of<position>()} {}

    [[nodiscard]] const cell_table& cells() const { return cells_; }

    /// Catches up with the world, and returns how many rows it had to read.
    std::size_t update() {
        if (!members_.changed_since(seen_) && !positions_.changed_since(seen_)) { return 0; }
        const ts::stamp since = std::exchange(seen_, members_.now());
        std::size_t rows_read = 0;
        const ts::temp_query placed{world_, {.all = ts::type_pack<position>{}}};
        for (const ts::masked_chunk& matches : placed.masked_chunks()) {
            rows_read += update_chunk(matches, since);
        }
        for (known_chunk& each : chunks_) {
            if (each.met != seen_) { resize(each, 0); } // it has gone, or has no match left
        }
        return rows_read;
    }

private:
    /// What one row has put in the grid. The entity is null if that is nothing.
    struct entry {
        ts::entity who;
        cell where;
    };
    struct known_chunk {
        std::vector<entry> rows;
        ts::stamp met = 0;
    };

    std::size_t update_chunk(const ts::masked_chunk& matches, ts::stamp since) {
        const ts::chunk_view chunk = matches.chunk();
        if (chunk.index() >= chunks_.size()) { chunks_.resize(chunk.index() + 1); }
        known_chunk& known = chunks_[chunk.index()];
        known.met = seen_;
        const std::size_t known_rows = known.rows.size();
        resize(known, chunk.size());

        const ts::masked_chunk replaced = ts::changed_rows(members_, chunk, since);
        const ts::masked_chunk written = ts::changed_rows(positions_, chunk, since);
        if (replaced.count() + written.count() == 0 && known_rows >= chunk.size()) { return 0; }
        std::size_t rows_read = 0;
        for (std::size_t row = 0; row < chunk.size(); ++row) {
            if (row < known_rows && !replaced.contains(row) && !written.contains(row)) { continue; }
            ++rows_read;
            erase(known.rows[row]);
            if (!matches.contains(row)) { continue; } // disabled
            const ts::entity who = chunk.entities()[row];
            known.rows[row] = {who, cell_of(world_.get<const position>(who))};
            cells_[known.rows[row].where].insert(who);
        }
        return rows_read;
    }

    void resize(known_chunk& known, std::size_t size) {
        for (std::size_t row = size; row < known.rows.size(); ++row) { erase(known.rows[row]); }
        known.rows.resize(size);
    }

    void erase(entry& old) {
        if (!old.who) { return; }
        std::multiset<ts::entity>& occupants = cells_[old.where];
        occupants.erase(occupants.find(old.who));
        if (occupants.empty()) { cells_.erase(old.where); }
        old = {};
    }

    ts::world& world_;
    ts::watch members_;
    ts::watch positions_;
    ts::stamp seen_ = 0;
    std::vector<known_chunk> chunks_; ///< by chunk index
    cell_table cells_;
};

cell_table scan(ts::world& world) {
    cell_table found;
    ts::query<const position>{world}.each(
        [&](ts::entity who, const position& at) { found[cell_of(at)].insert(who); });
    return found;
}

struct stunned {};

} // namespace

int main() {
    std::mt19937 random{1};
    const auto anywhere = [&] {
        return position{static_cast<int>(random() % 512), static_cast<int>(random() % 512)};
    };
    ts::world world;
    std::vector<ts::entity> units(10'000);
    for (ts::entity& each : units) { each = world.create(anywhere()); }

    spatial_grid grid{world};
    bool agrees = true;
    const auto report = [&](const char* event) {
        const std::size_t rows_read = grid.update();
        agrees = agrees && grid.cells() == scan(world);
        fmt::print("{:<24}{:>6} rows read, {}\n", event, rows_read, agrees ? "right" : "WRONG");
    };
    report("the first update");
    report("nothing happens");

    ts::snapshot_ring history{world, 1};
    history.capture(0);
    for (std::size_t i = 0; i < 100; ++i) { world.get<position>(units[i]) = anywhere(); }
    report("a hundred move");
    world.destroy(units[5000]);
    world.create(anywhere());
    report("one dies, one is born");
    world.enable(units[7000], false);
    world.add<stunned>(units[8000]);
    report("one hides, one is hit");
    agrees = history.restore(0) && agrees;
    report("all that is rolled back");
    world.clear();
    report("everyone dies");
    agrees = history.restore(0) && agrees;
    report("that is rolled back too");
    return agrees ? 0 : 1;
}
