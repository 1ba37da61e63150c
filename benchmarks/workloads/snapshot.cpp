// Capturing and restoring a whole world, and the next frame of a ring.
#include "contenders/components.hpp"
#include "harness/workload.hpp"

#include <tessera/core.hpp>
#include <tessera/snapshot/snapshot.hpp>
#include <tessera/snapshot/snapshot_ring.hpp>

#include <cstring>

namespace bench::snapshot_rows {
namespace {

namespace ts = tessera;

/// The limit: three long copies into memory that is mapped already.
template <class Payload>
struct plain_copy {
    struct arrays {
        std::vector<ts::entity> handles;
        std::vector<position> positions;
        std::vector<Payload> payloads;
    };

    explicit plain_copy(std::size_t size) {
        for (std::size_t i = 0; i < size; ++i) {
            live.handles.emplace_back(static_cast<std::uint32_t>(i), 1);
            live.positions.push_back(position_at(i));
            live.payloads.push_back(Payload::from_key(key_at(i)));
        }
        saved.handles.resize(size);
        saved.positions.resize(size);
        saved.payloads.resize(size);
    }

    void run() {
        const auto copy = [](auto& to, const auto& from) {
            std::memcpy(to.data(), from.data(), from.size() * sizeof from[0]);
        };
        copy(saved.handles, live.handles);
        copy(saved.positions, live.positions);
        copy(saved.payloads, live.payloads);
    }

    void check(result_check& result) const {
        result.expect(saved.handles == live.handles, "the handles were copied");
        result.expect_equal(saved.payloads.back().key(), live.payloads.back().key(),
                            "the last key");
    }

    arrays live;
    arrays saved;
};

/// An entity's `x` is its key, and `y` counts the frames in which it was written.
template <class Payload>
struct captured_world {
    explicit captured_world(std::size_t size) : handles(size) { populate(); }

    void populate() {
        world.create_with(handles, [](std::size_t i) {
            return std::tuple{position_at(i), Payload::from_key(key_at(i))};
        });
    }

    void write_all() {
        ts::query<position, Payload>{world}.each([](position& place, Payload& payload) {
            place.y += 1;
            payload = Payload::from_key(payload.key());
        });
    }

    void check_contents(result_check& result, std::size_t writes) {
        std::size_t right = 0;
        std::size_t found = 0;
        for (std::size_t i = 0; i < handles.size(); ++i) {
            const position& place = world.get<const position>(handles[i]);
            const int key = world.get<const Payload>(handles[i]).key();
            right += place.x == position_at(i).x && key == key_at(i) ? 1U : 0U;
            found += static_cast<std::size_t>(place.y);
        }
        result.expect_equal(right, handles.size(), "the number of entities with their own values");
        result.expect_equal(found, writes, "the number of writes that came back");
    }

    ts::world world;
    std::vector<ts::entity> handles;
};

/// It pays for new memory, and for freeing the snapshot before.
template <class Payload>
struct fresh_capture : captured_world<Payload> {
    using captured_world<Payload>::captured_world;

    void run() { saved = ts::capture(this->world); }

    void check(result_check& result) {
        this->world.clear();
        ts::restore(this->world, saved);
        this->check_contents(result, 0);
    }

    ts::snapshot saved;
};

template <class Payload, bool Cleared>
struct full_restore : captured_world<Payload> {
    explicit full_restore(std::size_t size) : captured_world<Payload>{size} {
        if constexpr (Cleared) { // as after long churn: rows are in no order of slot
            this->world.destroy_many(shuffled(this->handles));
            this->populate();
        }
        saved = ts::capture(this->world);
    }

    void prepare() {
        if constexpr (Cleared) {
            this->world.clear();
        } else {
            this->write_all();
        }
    }
    void run() { ts::restore(this->world, saved); }
    void check(result_check& result) { this->check_contents(result, 0); }

    ts::snapshot saved;
};

/// With a `RunLength`, 1% of the positions are written between frames; with none, everything is.
template <std::size_t RunLength>
struct ring_capture : captured_world<velocity> {
    explicit ring_capture(std::size_t size) : captured_world{size}, history{world, 2} {
        for (int i = 0; i < 4; ++i) {
            prepare();
            run();
        }
    }

    void prepare() {
        if constexpr (RunLength == 0) {
            write_all();
            writes += handles.size();
        } else {
            for (std::size_t left = handles.size() / 100; left != 0;) {
                const std::size_t length = std::min(left, RunLength);
                const std::size_t first = random() % (handles.size() - length);
                for (std::size_t i = first; i < first + length; ++i) {
                    world.get<position>(handles[i]).y += 1;
                }
                left -= length;
                writes += length;
            }
        }
    }
    void run() { history.capture(++frame); }

    void check(result_check& result) {
        world.clear();
        result.expect(history.restore(frame), "the ring holds its last frame");
        check_contents(result, writes);
    }

    ts::snapshot_ring history;
    std::mt19937 random{1};
    std::uint64_t frame = 0;
    std::size_t writes = 0;
};

template <class Ours, class Payload = velocity>
row against_memcpy(const char* name, std::size_t size = 1'000'000) {
    return {.name = name,
            .size = size,
            .max_size = size * 10,
            .target = 1.5,
            .ours = contender_of<Ours>(),
            .baseline = contender_of<plain_copy<Payload>>("memcpy")};
}

template <std::size_t RunLength>
row next_frame(const char* name, double target) {
    return {.name = name,
            .size = 1'000'000,
            .max_size = 10'000'000,
            .target = target,
            .ours = contender_of<ring_capture<RunLength>>(),
            .baseline = contender_of<fresh_capture<velocity>>("full snapshot")};
}

const add_rows rows{
    against_memcpy<fresh_capture<velocity>>("snapshot/capture"),
    against_memcpy<fresh_capture<wide_payload>, wide_payload>("snapshot/capture/wide", 250'000),
    against_memcpy<ring_capture<0>>("snapshot/capture/ring_all_written"),
    against_memcpy<full_restore<velocity, false>>("snapshot/restore"),
    against_memcpy<full_restore<wide_payload, false>, wide_payload>("snapshot/restore/wide",
                                                                    250'000),
    against_memcpy<full_restore<velocity, true>>("snapshot/restore/cleared_and_shuffled"),
    next_frame<1000>("snapshot/next/runs_of_1000", 0.1),
    next_frame<100>("snapshot/next/runs_of_100", 0.1),
    next_frame<1>("snapshot/next/scattered", 0.6),
};

} // namespace
} // namespace bench::snapshot_rows
