// Making packets: their time, their bytes, many peers, and a scene of tumbling cubes.
#include "contenders/components.hpp"
#include "harness/workload.hpp"

#include <tessera/replicate.hpp>

#include <cmath>
#include <deque>

namespace bench::replicate_rows {
namespace {

namespace ts = tessera;
using bytes = std::vector<std::byte>;

struct client {
    client(ts::replicator& server, const ts::schema& types)
        : id{server.add_peer()}, replica{world, types} {}

    ts::peer id;
    ts::world world;
    ts::replica replica;
    bytes packet;
    bytes answer = replica.acknowledgement();
};

struct written_world {
    written_world(std::size_t size, std::size_t run_length) : handles(size), length{run_length} {
        world.create_with(handles, [](std::size_t i) {
            return std::tuple{position_at(i), velocity::from_key(key_at(i))};
        });
    }

    /// Writes a hundredth of the positions, each once: a run at a random place in each stretch.
    std::size_t write_some() {
        std::size_t written = 0;
        for (std::size_t from = 0; from < handles.size(); from += length * 100) {
            const std::size_t stretch = std::min(length * 100, handles.size() - from);
            const std::size_t count = std::max<std::size_t>(stretch / 100, 1);
            const std::size_t first = from + random() % (stretch - count + 1);
            for (std::size_t i = first; i < first + count; ++i) {
                world.get<position>(handles[i]).y += 1;
            }
            written += count;
        }
        return written;
    }

    const ts::schema types =
        ts::schema{}.add_fields<position>("position").add_fields<velocity>("velocity");
    ts::world world;
    std::vector<ts::entity> handles;
    std::size_t length;
    std::mt19937 random{1};
};

/// The server's work for a frame: it reads each peer's acknowledgement and makes its packet.
struct packets : written_world {
    packets(std::size_t size, std::size_t run_length, std::size_t peers)
        : written_world{size, run_length} {
        for (std::size_t i = 0; i < peers; ++i) { clients.emplace_back(server, types); }
        run();
    }

    void prepare() {
        deliver();
        write_some();
    }
    void run() {
        for (client& each : clients) {
            server.acknowledge(each.id, each.answer);
            server.packet_for(each.id, each.packet);
        }
    }
    void deliver() {
        for (client& each : clients) {
            each.replica.apply(each.packet);
            each.replica.acknowledgement(each.answer);
        }
    }

    void check(result_check& result) {
        deliver();
        std::size_t right = 0;
        for (const client& each : clients) {
            for (const ts::entity e : handles) {
                const position* const theirs = each.world.try_get<position>(each.replica.local(e));
                right += theirs != nullptr && theirs->y == world.get<const position>(e).y ? 1U : 0U;
            }
        }
        result.expect_equal(right, handles.size() * clients.size(), "the positions that arrived");
    }

    ts::replicator server{world, types};
    std::deque<client> clients;
};

struct packet_bytes : packets {
    packet_bytes(std::size_t size, std::size_t run_length) : packets{size, run_length, 1} {}

    double measure() {
        run();
        return static_cast<double>(clients[0].packet.size());
    }
};

struct changed_bytes : written_world {
    using written_world::written_world;

    double measure() {
        written = write_some();
        return static_cast<double>(written * (sizeof(position) + 8));
    }
    void check(result_check& result) const {
        result.expect(written * 100 >= handles.size() - 100, "a hundredth was written");
    }

    std::size_t written = 0;
};

/// By bytes, which is the quicker form of a save.
struct full_save : written_world {
    explicit full_save(std::size_t size) : written_world{size, 1} {}

    void run() { file = ts::save(world, plain); }
    void check(result_check& result) const {
        ts::world loaded;
        result.expect(ts::load(loaded, plain, file) && loaded.size() == handles.size(),
                      "the save loads");
    }

    const ts::schema plain = ts::schema{}.add<position>("position").add<velocity>("velocity");
    bytes file;
};

struct orientation {
    float x = 0, y = 0, z = 0, w = 1;
};

/// A cube that has been kicked: it flies, bounces and spins. This stays on the server.
struct tumbling {
    velocity speed;
    velocity spin; ///< radians a second
    int frames_left;
};

/// At 60 frames a second, a tenth of the cubes tumble for one to three seconds each, and then
/// others do. Each way of the link loses one message in twenty.
class cubes {
public:
    cubes(std::size_t size, std::size_t frames_each_way)
        : handles_(size), packets_(frames_each_way), answers_(frames_each_way) {
        world_.create_with(handles_, [](std::size_t i) {
            const std::size_t row = i / 30;
            return std::tuple{position{static_cast<float>(i % 30), static_cast<float>(row), 0.25F},
                              orientation{}};
        });
        for (int frame = 0; frame < 120; ++frame) { play(); } // until the client has them all
    }

    /// The mean size of a packet, over ten seconds.
    double measure() {
        constexpr int frames = 600;
        std::size_t total = 0;
        for (int frame = 0; frame < frames; ++frame) { total += play(); }
        return static_cast<double>(total) / frames;
    }

    void check(result_check& result) {
        hers_.replica.apply(server_.packet_for(hers_.id));
        float worst = 0;
        for (const ts::entity e : handles_) {
            const auto& a = world_.get<const position>(e);
            const auto& b = hers_.world.get<const position>(hers_.replica.local(e));
            const auto& p = world_.get<const orientation>(e);
            const auto& q = hers_.world.get<const orientation>(hers_.replica.local(e));
            for (const float error : {a.x - b.x, a.y - b.y, a.z - b.z}) {
                worst = std::max(worst, std::abs(error) / step);
            }
            for (const float error : {p.x - q.x, p.y - q.y, p.z - q.z, p.w - q.w}) {
                worst = std::max(worst, std::abs(error) / turn_step);
            }
        }
        result.expect(worst < 0.501F, "every cube is within half a step");
        result.expect_equal(moving_.count(), handles_.size() / 10, "the number of moving cubes");
    }

private:
    static constexpr float step = 1.0F / 512;      // metres
    static constexpr float turn_step = 1.0F / 362; // 9 bits from -0.707 to 0.707
    static constexpr float seconds = 1.0F / 60;

    float between(float low, float high) {
        return low + (high - low) * static_cast<float>(random_() % 4096) / 4096;
    }

    static void tumble(position& at, orientation& q, tumbling& cube) {
        velocity& v = cube.speed;
        v.z -= 9.8F * seconds;
        at = {at.x + v.x * seconds, at.y + v.y * seconds, at.z + v.z * seconds};
        if (at.z < 0.25F) { // a bounce turns it, and changes its spin
            at.z = 0.25F;
            v = {0.9F * v.x - 0.2F * v.y, 0.9F * v.y + 0.2F * v.x, -0.7F * v.z};
            cube.spin = {-0.8F * cube.spin.y, 0.8F * cube.spin.z, 0.8F * cube.spin.x};
        }
        const velocity h{cube.spin.x * seconds / 2, cube.spin.y * seconds / 2,
                         cube.spin.z * seconds / 2};
        q = {q.x + h.x * q.w + h.y * q.z - h.z * q.y, q.y + h.y * q.w + h.z * q.x - h.x * q.z,
             q.z + h.z * q.w + h.x * q.y - h.y * q.x, q.w - h.x * q.x - h.y * q.y - h.z * q.z};
        const float length = std::sqrt(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w);
        q = {q.x / length, q.y / length, q.z / length, q.w / length};
    }

    void move_cubes() {
        for (const ts::entity e : handles_) {
            auto* const cube = world_.try_get<tumbling>(e);
            if (cube != nullptr && --cube->frames_left == 0) { world_.remove<tumbling>(e); }
        }
        while (moving_.count() < handles_.size() / 10) {
            world_.add(handles_[random_() % handles_.size()],
                       tumbling{{between(-3, 3), between(-3, 3), between(2, 6)},
                                {between(-3, 3), between(-3, 3), between(-3, 3)},
                                static_cast<int>(between(60, 180))});
        }
        moving_.each([](position& at, orientation& q, tumbling& cube) { tumble(at, q, cube); });
    }

    /// Returns the size of the frame's packet.
    std::size_t play() {
        move_cubes();
        const std::size_t size = packets_.emplace_back(server_.packet_for(hers_.id)).size();
        if (random_() % 20 != 0) { hers_.replica.apply(packets_.front()); }
        answers_.push_back(hers_.replica.acknowledgement());
        if (random_() % 20 != 0) { server_.acknowledge(hers_.id, answers_.front()); }
        packets_.pop_front();
        answers_.pop_front();
        return size;
    }

    const ts::schema types_ = ts::schema{}
                                  .add_fields<position>("position")
                                  .add_fields<orientation>("orientation")
                                  .precision<position>(step)
                                  .precision<orientation>(turn_step);
    ts::world world_;
    std::vector<ts::entity> handles_;
    ts::query<position, orientation, tumbling> moving_{world_};
    ts::replicator server_{world_, types_};
    client hers_{server_, types_};
    std::deque<bytes> packets_;
    std::deque<bytes> answers_;
    std::mt19937 random_{1};
};

constexpr std::size_t one = 1;

row packet_time(const char* name, std::size_t run_length) {
    return {.name = name,
            .size = 1'000'000,
            .max_size = 2'000'000,
            .target = 0.05,
            .ours = contender_of<packets>("Tessera", run_length, one),
            .baseline = contender_of<full_save>("full save")};
}

row packet_size(const char* name, std::size_t run_length) {
    return {.name = name,
            .size = 1'000'000,
            .max_size = 2'000'000,
            .per = "",
            .unit = unit::bytes,
            .target = 1.2,
            .ours = contender_of<packet_bytes>("Tessera", run_length),
            .baseline = contender_of<changed_bytes>("values and 8 bytes each", run_length)};
}

row cube_bytes(const char* name, std::size_t frames_each_way) {
    return {.name = name,
            .size = 901,
            .max_size = 901,
            .per = "",
            .unit = unit::bytes,
            .limit = 256'000.0 / 8 / 60, // 256 kbit/s
            .ours = contender_of<cubes>("Tessera", frames_each_way)};
}

const add_rows rows{
    packet_time("replicate/packet/runs_of_1000", 1000),
    packet_time("replicate/packet/runs_of_100", 100),
    packet_size("replicate/bytes/runs_of_100", 100),
    packet_size("replicate/bytes/scattered", 1),
    {.name = "replicate/100_peers",
     .size = 20'000,
     .max_size = 20'000,
     .target = 10,
     .ours = contender_of<packets>("Tessera", std::size_t{10}, std::size_t{100}),
     .baseline = contender_of<packets>("one peer", std::size_t{10}, one)},
    cube_bytes("replicate/901_cubes/round_trip_0_ms", 0),
    cube_bytes("replicate/901_cubes/round_trip_33_ms", 1),
    cube_bytes("replicate/901_cubes/round_trip_67_ms", 2),
    cube_bytes("replicate/901_cubes/round_trip_100_ms", 3),
};

} // namespace
} // namespace bench::replicate_rows
