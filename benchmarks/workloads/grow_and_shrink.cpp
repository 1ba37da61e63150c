// Frame times while a new world grows to its size and shrinks to nothing. The worst frame shows
// the hitch of a reallocation, which a mean hides.
#include "contenders/iterate.hpp"

namespace bench::grow_and_shrink_rows {
namespace {

constexpr std::size_t frames_each_way = 50;

struct tessera_scene {
    using handle = ts::entity;

    ts::world world;
    ts::query<position, const velocity> moving{world};

    handle spawn() { return world.create(position{}, velocity::from_key(1)); }
    void kill(handle entity) { world.destroy(entity); }
    void move() { moving.each(advance{}); }
    float distance_of(handle entity) { return world.get<const position>(entity).x; }
    std::size_t size() { return moving.count(); }
};

#ifdef TESSERA_BENCH_HAS_ENTT

template <class Handle>
struct entt_scene : entt_iterate<Handle, plain_shape> {
    using handle = Handle;

    entt::storage_for_t<position, Handle>& positions = this->template pool<position>();
    entt::storage_for_t<velocity, Handle>& velocities = this->template pool<velocity>();

    entt_scene() : entt_iterate<Handle, plain_shape>(0) {}

    handle spawn() {
        const handle entity = this->registry.create();
        positions.emplace(entity);
        velocities.emplace(entity, velocity::from_key(1));
        return entity;
    }
    void kill(handle entity) { this->registry.destroy(entity); }
    void move() { this->run(); }
    float distance_of(handle entity) { return positions.get(entity).x; }
    std::size_t size() { return this->moving.size(); }
};

#endif

struct worst {
    static double of(const std::vector<double>& sorted) { return sorted.back(); }
};

struct median {
    static double of(const std::vector<double>& sorted) { return sorted[sorted.size() / 2]; }
};

/// Each frame spawns, or kills at random, a fiftieth of the size, then moves all that live.
template <class Scene, class Statistic>
class frame_times {
public:
    explicit frame_times(std::size_t size) : handles_(size), death_order_{shuffled_indexes(size)} {
        measure(); // Takes the page faults, which every other row leaves out too.
    }

    double measure() {
        Scene scene;
        std::vector<double> times;
        play(scene, times, [&](std::size_t i) { handles_[i] = scene.spawn(); });
        peak_size_ = scene.size();
        first_distance_ = scene.distance_of(handles_.front());
        play(scene, times, [&](std::size_t i) { scene.kill(handles_[death_order_[i]]); });
        final_size_ = scene.size();
        std::sort(times.begin(), times.end());
        return Statistic::of(times);
    }

    void check(result_check& result) const {
        result.expect_equal(peak_size_, handles_.size(), "the size at the peak");
        result.expect_equal(final_size_, 0, "the size at the end");
        result.expect_equal(first_distance_, time_step * frames_each_way,
                            "the distance of the first entity at the peak");
    }

private:
    void play(Scene& scene, std::vector<double>& times, const auto& change) {
        std::size_t changed = 0;
        for (std::size_t frame = 1; frame <= frames_each_way; ++frame) {
            const std::size_t until = handles_.size() * frame / frames_each_way;
            const stopwatch watch;
            for (; changed < until; ++changed) { change(changed); }
            scene.move();
            times.push_back(watch.seconds());
        }
    }

    std::vector<typename Scene::handle> handles_;
    std::vector<std::uint32_t> death_order_;
    std::size_t peak_size_ = 0;
    std::size_t final_size_ = 0;
    float first_distance_ = 0;
};

#ifdef TESSERA_BENCH_HAS_ENTT
template <class Handle, class Statistic>
using entt_frame_times = frame_times<entt_scene<Handle>, Statistic>;
#endif

template <class Statistic>
row frame_row(const std::string& name) {
    return {.name = name,
            .size = 1'000'000,
            .per = "",
            .ours = contender_of<frame_times<tessera_scene, Statistic>>(),
            .baseline = TESSERA_BENCH_ENTT("EnTT", entt_frame_times, Statistic)};
}

const add_rows rows{
    frame_row<median>("grow_and_shrink/median_frame"),
    frame_row<worst>("grow_and_shrink/worst_frame"),
};

} // namespace
} // namespace bench::grow_and_shrink_rows
