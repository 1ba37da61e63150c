// What it costs to have writes stamped, and what the stamps save.
#include "contenders/iterate.hpp"
#include "harness/table.hpp"

#include <tessera/computed.hpp>

namespace bench::computed_rows {
namespace {

constexpr std::size_t million = 1'000'000;

/// A consumer looks between passes, so that each pass has a new stamp to leave.
template <class Loop>
struct watched_iterate : tessera_iterate<Loop, plain_shape> {
    using tessera_iterate<Loop, plain_shape>::tessera_iterate;

    ts::watch watch{this->world, this->world.template id_of<position>()};
    std::size_t passes_seen = 0;

    void run() {
        const ts::stamp before = watch.now();
        Loop::pass(this->moving);
        passes_seen += watch.changed_since(before) ? 1U : 0U;
    }
    void check(result_check& result) {
        expect_advanced(result, *this);
        result.expect_equal(passes_seen, result.runs(), "the number of passes that the watch saw");
    }
};

template <class Loop>
row watched(const std::string& loop, std::size_t size) {
    return {.name = "iterate/watched/" + loop + "/" + format_count(size),
            .size = size,
            .target = 1.1,
            .ours = contender_of<watched_iterate<Loop>>(),
            .baseline = contender_of<array_iterate<plain_shape>>("arrays"),
            .peers = {contender_of<tessera_iterate<Loop, plain_shape>>("unwatched")}};
}

/// Entities with a random score each, and a copy of the scores to check against.
struct scored {
    explicit scored(std::size_t size) : handles(size), scores(size) {
        for (int& each : scores) { each = next_score(); }
        world.create_with(
            handles, [&](std::size_t i) { return std::tuple{health{scores[i]}, position_at(i)}; });
    }

    int next_score() { return static_cast<int>(random() % 100'000); }
    void write(std::size_t i) { world.get<health>(handles[i]).points = scores[i] = next_score(); }
    void write_scattered() {
        for (int i = 0; i < 100; ++i) { write(random() % handles.size()); }
    }
    [[nodiscard]] std::int64_t expected_sum() const {
        return std::accumulate(scores.begin(), scores.end(), std::int64_t{0});
    }

    std::mt19937 random{1};
    ts::world world;
    std::vector<ts::entity> handles;
    std::vector<int> scores;
};

std::int64_t sum_all(ts::query<const health>& all) {
    std::int64_t total = 0;
    all.each_batch([&](std::span<const health> batch) {
        std::int64_t part = 0;
        for (const health& each : batch) { part += each.points; }
        total += part;
    });
    return total;
}

template <std::size_t Divisor>
struct read_clean : scored {
    explicit read_clean(std::size_t size) : scored{size / Divisor} { last = total.value(); }

    ts::computed<std::int64_t> total{world, sum_all};
    std::int64_t last = 0;

    void run() { last = total.value(); }
    void check(result_check& result) { result.expect_equal(last, expected_sum(), "the sum"); }
};

/// Copies `health` to `position` after a run of 1,000 writes, wherever `Terms` say.
template <class... Terms>
struct follow_writes : scored {
    explicit follow_writes(std::size_t size) : scored{size} { run(); }

    ts::query<position, const health, Terms...> followers{world};

    void prepare() {
        const std::size_t first = random() % (handles.size() - 1'000);
        for (std::size_t i = first; i < first + 1'000; ++i) { write(i); }
    }
    void run() {
        followers.each(
            [](position& place, const health& from) { place.y = static_cast<float>(from.points); });
    }
    void check(result_check& result) {
        const auto follows = [&](std::size_t i) {
            return world.get<const position>(handles[i]).y == static_cast<float>(scores[i]);
        };
        result.expect_equal(count_indexes(handles.size(), follows), handles.size(),
                            "the number of entities that are up to date");
    }
};

template <bool Incremental>
struct sum_after_writes : scored {
    explicit sum_after_writes(std::size_t size) : scored{size} { run(); }

    ts::computed<std::int64_t> total =
        Incremental ? ts::aggregate(
                          world, [](const health& each) { return std::int64_t{each.points}; },
                          ts::folds::sum)
                    : ts::computed{world, sum_all};
    std::int64_t last = 0;

    void prepare() { write_scattered(); }
    void run() { last = total.value(); }
    void check(result_check& result) { result.expect_equal(last, expected_sum(), "the sum"); }
};

struct ranked : scored {
    using scored::scored;

    std::span<const ts::entity> order;

    void prepare() { write_scattered(); }
    void check(result_check& result) {
        const auto rank = [&](std::size_t i) {
            return std::pair{scores[order[i].index()], order[i].index()};
        };
        result.expect_equal(order.size(), handles.size(), "the number of entities in the order");
        const auto ascends = [&](std::size_t i) { return rank(i) < rank(i + 1); };
        result.expect_equal(count_indexes(order.size() - 1, ascends), order.size() - 1,
                            "the number of neighbours that are in order");
    }
};

struct sorted_after_writes : ranked {
    explicit sorted_after_writes(std::size_t size) : ranked{size} { run(); }

    ts::sorted_group<int> board{world, [](const health& each) { return each.points; }};

    void run() { order = board.entities(); }
};

struct sort_again : ranked {
    using ranked::ranked;

    ts::query<const health> all{world};
    std::vector<std::uint64_t> keys;
    std::vector<ts::entity> sorted;

    void run() {
        keys.clear();
        all.each([&](ts::entity e, const health& each) {
            keys.push_back(static_cast<std::uint64_t>(each.points) << 32U | e.index());
        });
        std::sort(keys.begin(), keys.end());
        sorted.clear();
        for (const std::uint64_t key : keys) { sorted.push_back(handles[key & 0xFFFFFFFFU]); }
        order = sorted;
    }
};

template <class Ours, class Baseline>
row after_writes(const std::string& name, double target, const std::string& baseline) {
    return {.name = name,
            .size = million,
            .max_size = 10 * million,
            .per = "",
            .target = target,
            .ours = contender_of<Ours>(),
            .baseline = contender_of<Baseline>(baseline)};
}

const add_rows rows{
    watched<with_each>("each", 1'000),
    watched<with_each>("each", 100'000),
    watched<with_each>("each", 10 * million),
    watched<with_each_batch>("each_batch", 10'000),
    watched<with_each_batch>("each_batch", million),
    after_writes<read_clean<1>, read_clean<1'000>>("computed/read_clean", 1.2, "1,000 entities"),
    after_writes<follow_writes<ts::changed<health>>, follow_writes<>>("computed/changed_term", 0.02,
                                                                      "full pass"),
    after_writes<sum_after_writes<true>, sum_after_writes<false>>("computed/sum", 0.05, "rebuild"),
    after_writes<sorted_after_writes, sort_again>("computed/sorted_group", 0.05, "rebuild"),
};

} // namespace
} // namespace bench::computed_rows
