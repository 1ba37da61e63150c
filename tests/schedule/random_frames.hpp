// Seeded random schedules, and all that can be seen of a world after them.
#pragma once

#include <tessera/schedule.hpp>

#include <catch2/catch_test_macros.hpp>

#include <bit>
#include <condition_variable>
#include <mutex>
#include <random>
#include <thread>
#include <vector>

namespace random_frames {

namespace ts = tessera;

struct heat {
    std::uint32_t value;
};
struct mass {
    std::uint32_t value;
};
struct charge {
    std::uint32_t value;
};
struct spark {
    std::uint32_t value;
};
struct marked {};
struct weather {
    std::uint32_t value;
    ts::entity leader;
};
struct ping {
    std::uint32_t value;
};

} // namespace random_frames

template <>
struct tessera::component_traits<random_frames::spark> {
    static constexpr auto storage = tessera::storage::sparse;
};

namespace random_frames {

/// Depends on the order of its operands, so that two systems never commute.
constexpr std::uint32_t mix(std::uint32_t a, std::uint32_t b) {
    return std::rotl(a * 2654435761U, 11) + b;
}

inline ts::system_settings add_random_system(ts::schedule& frame, const std::string& name,
                                             std::uint32_t k) {
    const auto warm = [k](heat& h, const mass& m) { h.value = mix(h.value, m.value + k); };
    const auto change = [k](ts::entity e, const heat& h, ts::resource<const weather> sky,
                            ts::commands& later) {
        switch (mix(h.value, k) % 97) {
        case 0: later.destroy(e); break;
        case 1: later.add(later.create(heat{h.value + 1}, mass{k}), charge{1}); break;
        case 2: later.add(e, marked{}, spark{k}); break;
        case 3: later.remove<marked, spark>(e); break;
        case 4: later.enable<mass>(e, h.value % 3 != 0); break;
        // Commands from distant rows fold into one move, unless a piece's end parts them.
        case 5: later.add(sky->leader, charge{h.value}); break;
        case 6: later.remove<charge>(sky->leader); break;
        default: break;
        }
    };
    switch (k % 13) {
    case 0: return frame.add(name, warm);
    case 1: return frame.add(name, change);
    case 2: return frame.add(name, ts::multiplex(warm, change));
    case 3: return frame.add(name, [k](mass& m, ts::with<marked>) { m.value = mix(m.value, k); });
    case 4:
        return frame.add(name, [](mass& m, const spark* s, ts::without<marked>) {
            m.value = mix(m.value, s != nullptr ? s->value : 1);
        });
    case 5:
        return frame.add(name, [](std::span<charge> c, std::span<const heat> h) {
            for (std::size_t i = 0; i < c.size(); ++i) { c[i].value = mix(c[i].value, h[i].value); }
        });
    case 6:
        return frame.add(name, [](const mass& m, ts::reduction<float> sum) {
            *sum += static_cast<float>(m.value) * (m.value % 2 == 0 ? 1e-3F : -1e3F);
        });
    case 7:
        return frame.add(name, [](ts::changed<mass>, heat& h, ts::event_writer<ping> out) {
            if (++h.value % 16 == 0) { out.send({h.value}); }
        });
    case 8:
        return frame.add(name, [](ts::event_reader<ping> in, ts::resource<weather> sky) {
            for (const ping& each : in) { sky->value = mix(sky->value, each.value); }
        });
    case 9:
        return frame.add(name,
                         [seen = k](charge& c) mutable { c.value = seen = mix(seen, c.value); });
    case 10:
        return frame.add(
            name, [](spark& s, ts::query<const heat>& heats, ts::resource<const weather> sky) {
                const heat* const leader = heats.try_get<const heat>(sky->leader);
                s.value = mix(s.value, leader != nullptr ? leader->value : sky->value);
            });
    case 11: return frame.add(name, [](heat& h, ts::with<spark>) { h.value = mix(h.value, 3); });
    default:
        return frame.add(name, [](ts::world& world) {
            const std::uint32_t sum = std::bit_cast<std::uint32_t>(world.resource<const float>());
            world.resource<weather>().leader = world.create(heat{sum}, mass{sum});
        });
    }
}

/// Ids, values and bits, in iteration order.
inline std::vector<std::uint64_t> contents_of(ts::world& world) {
    std::vector<std::uint64_t> seen{world.resource<weather>().value,
                                    std::bit_cast<std::uint32_t>(world.resource<float>())};
    ts::query<const heat, ts::maybe<const mass>, ts::maybe<const charge>, ts::maybe<const spark>>{
        world}
        .each([&](ts::entity e, const heat& h, const auto*... rest) {
            seen.insert(seen.end(), {e.bits(), h.value, std::uint64_t{world.has<marked>(e)},
                                     (rest != nullptr ? rest->value : ~std::uint64_t{0})...});
        });
    return seen;
}

struct outcome {
    std::vector<std::uint64_t> contents;
    std::size_t fused_steps = 0;
};

template <class Executor>
outcome play(std::uint32_t seed, bool fuse, Executor& threads) {
    std::mt19937 random{seed};
    const auto next = [&] { return static_cast<std::uint32_t>(random()); };
    ts::world world;
    world.set_resource(0.0F);
    world.create_with(seed % 8 == 0 ? 4200 : 300,
                      [&](std::size_t) { return std::tuple{heat{next()}, mass{next()}}; });
    world.create_many(150, heat{1}, mass{2}, charge{3}, spark{4});
    world.create_many(70, heat{5}, mass{6}, marked{});
    world.set_resource(weather{0, world.create(heat{7})});

    ts::schedule frame{world, {.fuse = fuse, .wake_threshold = {}}};
    for (std::uint32_t i = 0; i < 12; ++i) {
        ts::system_settings added = add_random_system(frame, std::to_string(i), next());
        if (i != 0 && next() % 6 == 0) { added.after(std::to_string(next() % i)); }
        if (next() % 8 == 0) {
            added.run_if([](ts::local<int> turns) { return ++*turns % 2 == 0; });
        }
        if (next() % 12 == 0) { added.pinned(); }
    }
    for (int i = 0; i < 3; ++i) { frame.run(threads); }

    outcome result{contents_of(world)};
    for (const ts::plan::step& each : frame.plan().steps) {
        result.fused_steps += each.systems.size() > 1 ? 1U : 0U;
    }
    return result;
}

template <class... Executors>
void check_same_as_one_thread(std::uint32_t seeds, Executors&... executors) {
    ts::thread_pool alone{1};
    std::size_t fused_steps = 0;
    for (std::uint32_t seed = 1; seed <= seeds; ++seed) {
        const outcome wanted = play(seed, false, alone);
        const auto compare = [&](auto& threads, bool fuse) {
            CAPTURE(seed, fuse, threads.concurrency());
            const outcome found = play(seed, fuse, threads);
            CHECK((found.contents == wanted.contents));
            fused_steps += found.fused_steps;
        };
        compare(alone, true);
        (compare(executors, false), ...);
        (compare(executors, true), ...);
    }
    CHECK(fused_steps >= seeds);
}

/// Lets threads prove that they are inside at the same time.
class meeting {
public:
    explicit meeting(int expected) : missing_{expected} {}

    /// False if the others never came.
    bool attend() {
        std::unique_lock lock{mutex_};
        --missing_;
        arrived_.notify_all();
        return arrived_.wait_for(lock, std::chrono::seconds{20}, [&] { return missing_ <= 0; });
    }

private:
    std::mutex mutex_;
    std::condition_variable arrived_;
    int missing_;
};

/// Two systems meet, one of them pinned; then one throws, and the next frame works. Then two
/// pieces of a loop meet, while each runs a loop of its own.
template <class Executor>
void check_overlap_and_recovery(Executor& threads) {
    ts::world world;
    ts::schedule frame{world};
    meeting both{2};
    std::atomic<int> met{0};
    std::thread::id pinned_on;
    int turns = 0;
    frame.add("free", [&] {
        met += both.attend() ? 1 : 0;
        if (++turns == 2) { throw std::runtime_error{"second turn"}; }
    });
    frame
        .add("pinned",
             [&] {
                 pinned_on = std::this_thread::get_id();
                 met += both.attend() ? 1 : 0;
             })
        .pinned();

    frame.run(threads);
    CHECK(met == 2);
    CHECK(pinned_on == std::this_thread::get_id());
    CHECK_THROWS_AS(frame.run(threads), std::runtime_error);
    frame.run(threads);
    CHECK(turns == 3);

    world.create_many(2, int{});
    const ts::query<const int> all{world};
    meeting pieces{2};
    met = 0;
    all.par_each(threads, [&](int /*outer*/) {
        if (pieces.attend()) {
            all.par_each([&](int /*inner*/) { ++met; });
        }
    });
    CHECK(met == 4);
}

} // namespace random_frames
