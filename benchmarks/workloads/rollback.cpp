// Going back eight frames, then refreshing a group and a mirror.
#include "contenders/populations.hpp"

#include <tessera/computed.hpp>
#include <tessera/mirror.hpp>
#include <tessera/snapshot/snapshot.hpp>
#include <tessera/snapshot/snapshot_ring.hpp>

#include <cstring>

namespace bench::rollback_rows {
namespace {

/// Every `y` is zero in the state that the world goes back to.
struct shown_world {
    shown_world(std::size_t size, ts::update_mode mode) : handles(size) {
        world.create_with(handles, [](std::size_t i) {
            return std::tuple{ts::render_id{0}, position_at(i), velocity::from_key(key_at(i))};
        });
        mirror.bind<position>({.name = "positions", .stride = sizeof(position), .mode = mode});
        refresh();
    }

    void refresh() {
        members = grounded.size();
        mirror.sync();
    }

    void check(result_check& result) {
        result.expect_equal(members, handles.size(), "the size of the group");
        std::size_t right = 0;
        for (const auto& batch : mirror.batches()) {
            const std::byte* const values = batch.buffer("positions").bytes().data();
            right += count_indexes(batch.size(), [&](std::size_t slot) {
                position found{};
                std::memcpy(&found, values + slot * sizeof found, sizeof found);
                return found.y == 0;
            });
        }
        result.expect_equal(right, handles.size(), "the number of positions back in the mirror");
    }

    ts::world world;
    std::vector<ts::entity> handles;
    ts::entity_group grounded{world, [](const position& place) { return place.y == 0; }};
    ts::host_device device;
    ts::mirror<ts::host_device, const position> mirror{world, device};
    std::size_t members = 0;
};

/// Each of the eight frames writes the same 1% of the entities, in runs of 100 that start anywhere.
struct ring_rollback : shown_world {
    explicit ring_rollback(std::size_t size) : shown_world{size, ts::update_mode::reactive} {
        history.capture(0);
    }

    void prepare() {
        constexpr std::size_t run_length = 100;
        std::vector<ts::entity> written;
        while (written.size() < handles.size() / 100) {
            const std::size_t first = random() % (handles.size() - run_length);
            for (std::size_t i = 0; i < run_length; ++i) { written.push_back(handles[first + i]); }
        }
        for (std::uint64_t frame = 1; frame <= 8; ++frame) {
            for (const ts::entity entity : written) { world.get<position>(entity).y += 1; }
            history.capture(frame);
        }
        refresh();
    }

    void run() {
        if (history.restore(0)) { refresh(); }
    }

    ts::snapshot_ring history{world, 9};
    std::mt19937 random{1};
};

/// Everything is written first, so that the restore can skip nothing.
struct full_rollback : shown_world {
    explicit full_rollback(std::size_t size) : shown_world{size, ts::update_mode::each_update} {}

    void prepare() {
        ts::query<position, velocity>{world}.each([](position& place, velocity& speed) {
            place.y += 1;
            speed.y += 1;
        });
        mirror.sync();
    }

    void run() {
        ts::restore(world, saved);
        grounded.force_refresh();
        refresh();
    }

    ts::snapshot saved = ts::capture(world);
};

const add_rows rows{
    {.name = "snapshot/rollback",
     .max_size = 1'000'000,
     .target = 0.15,
     .ours = contender_of<ring_rollback>(),
     .baseline = contender_of<full_rollback>("full restore and rebuild")},
};

} // namespace
} // namespace bench::rollback_rows
