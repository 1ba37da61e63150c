// GPU sync into host memory: reactive against each-update, in time and in bytes.
#include "harness/workload.hpp"

#include <tessera/mirror.hpp>

#include <cstring>
#include <random>

namespace bench::mirror_rows {
namespace {

namespace ts = tessera;
using ts::update_mode;

struct position {
    float x, y, z;
};

/// Before each sync, 1% of the entities are written, in runs of `Run` that start anywhere. They are
/// dealt out to `Batches` batches in turn.
template <update_mode Mode, std::size_t Run, std::uint32_t Batches>
class sync_time {
public:
    explicit sync_time(std::size_t size) : entities_(size) {
        world_.create_with(std::span{entities_}, [](std::size_t i) {
            return std::tuple{ts::render_id{static_cast<std::uint32_t>(i % Batches)},
                              position{static_cast<float>(i), 0, 0}};
        });
        mirror_.bind<position>({.name = "positions", .stride = sizeof(position), .mode = Mode});
        mirror_.sync();
    }

    void prepare() {
        const std::size_t count = std::max<std::size_t>(entities_.size() / 100, 1);
        const std::size_t length = std::min(Run, count);
        for (std::size_t written = 0; written < count; written += length) {
            const std::size_t first = random_() % (entities_.size() - length + 1);
            for (std::size_t i = 0; i < length; ++i) {
                world_.get<position>(entities_[first + i]).y += 1;
            }
        }
    }

    void run() { mirror_.sync(); }

    void check(result_check& result) {
        std::size_t right = 0;
        for (const auto& batch : mirror_.batches()) {
            const std::byte* const values = batch.buffer("positions").bytes().data();
            for (std::uint32_t instance = 0; instance < batch.size(); ++instance) {
                std::uint32_t slot = instance;
                if (const ts::host_buffer* pointers = batch.pointers()) {
                    std::memcpy(&slot, pointers->bytes().data() + instance * sizeof slot,
                                sizeof slot);
                }
                position found{};
                std::memcpy(&found, values + slot * sizeof found, sizeof found);
                const position& wanted = world_.get<const position>(batch.entity_of(instance));
                right += found.x == wanted.x && found.y == wanted.y ? 1U : 0U;
            }
        }
        result.expect_equal(right, entities_.size(), "the number of right positions");
    }

    [[nodiscard]] std::size_t bytes_sent() const { return mirror_.last_sync().bytes; }

private:
    ts::world world_;
    ts::host_device device_;
    ts::mirror<ts::host_device, const position> mirror_{world_, device_};
    std::vector<ts::entity> entities_;
    std::mt19937_64 random_{1};
};

template <update_mode Mode, std::size_t Run, std::uint32_t Batches>
class sync_bytes {
public:
    explicit sync_bytes(std::size_t size) : work_{size} {}

    double measure() {
        work_.prepare();
        work_.run();
        return static_cast<double>(work_.bytes_sent());
    }
    void check(result_check& result) { work_.check(result); }

private:
    sync_time<Mode, Run, Batches> work_;
};

template <template <update_mode, std::size_t, std::uint32_t> class Work, std::size_t Run,
          std::uint32_t Batches>
row sync_row(const std::string& name, unit unit) {
    return {.name = "mirror/" + name,
            .size = 1'000'000,
            .unit = unit,
            .target = 0.05,
            .ours = contender_of<Work<update_mode::reactive, Run, Batches>>(),
            .baseline = contender_of<Work<update_mode::each_update, Run, Batches>>("each-update")};
}

const add_rows rows{
    sync_row<sync_time, 100, 1>("sync_time/runs_of_100", unit::seconds),
    sync_row<sync_time, 1000, 1>("sync_time/runs_of_1000", unit::seconds),
    sync_row<sync_time, 1000, 4>("sync_time/runs_of_1000_in_4_mixed_batches", unit::seconds),
    sync_row<sync_bytes, 100, 1>("sync_bytes/runs_of_100", unit::bytes),
    sync_row<sync_bytes, 1000, 4>("sync_bytes/runs_of_1000_in_4_mixed_batches", unit::bytes),
};

} // namespace
} // namespace bench::mirror_rows
