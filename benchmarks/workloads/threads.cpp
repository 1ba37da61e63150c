// What more threads gain, and what a schedule costs when there is nothing to gain.
#include "contenders/populations.hpp"
#include "harness/host.hpp"

#include <tessera/schedule.hpp>

#include <tuple>

namespace bench::threads_rows {
namespace {

template <std::size_t Index>
struct cell {
    std::uint64_t value;
};

constexpr std::size_t cell_types = 10;

/// Calls `use(cell<I>{})` for each I below `Count`.
template <std::size_t Count>
void for_each_cell(const auto& use) {
    [&]<std::size_t... Is>(std::index_sequence<Is...>) {
        (use(cell<Is>{}), ...);
    }(std::make_index_sequence<Count>{});
}

/// A chain of dependent multiplications, which memory does not limit.
constexpr std::uint64_t churn(std::uint64_t value) {
    for (int round = 0; round < 50; ++round) { value = (value ^ value >> 7U) * 6364136223U + 1; }
    return value;
}

/// The entities are dealt out among `Systems` independent systems.
template <std::size_t Systems>
struct compute_bound {
    ts::world world;
    ts::thread_pool pool;
    ts::schedule frame{world};
    std::size_t each;

    compute_bound(std::size_t size, std::size_t threads) : pool{threads}, each{size / Systems} {
        for_each_cell<Systems>([&]<class Cell>(Cell first) {
            world.create_many(each, first);
            frame
                .add("churn " + std::to_string(frame.systems().size()),
                     [](Cell& own) { own.value = churn(own.value); })
                .split(Systems == 1);
        });
    }

    void run() { frame.run(pool); }

    void check(result_check& result) {
        std::uint64_t wanted = 0;
        for (std::size_t run = 0; run < result.runs(); ++run) { wanted = churn(wanted); }
        std::size_t right = 0;
        for_each_cell<Systems>([&]<class Cell>(Cell /*type*/) {
            ts::query<const Cell>{world}.each([&](Cell own) { right += own.value == wanted; });
        });
        result.expect_equal(right, each * Systems, "the number of right cells");
    }
};

/// The same work as one loop inside a system.
struct parallel_loop : compute_bound<1> {
    parallel_loop(std::size_t size, std::size_t threads) : compute_bound{size, threads} {
        frame.remove("churn 0");
        frame.add("loop", [](ts::query<cell<0>>& cells) {
            cells.par_each([](cell<0>& own) { own.value = churn(own.value); });
        });
    }
};

constexpr auto count_up = []<class Cell>(Cell /*type*/) { return [](Cell& own) { ++own.value; }; };

/// One entity with ten components, each of which a tenth of the systems write.
struct one_entity {
    ts::world world;
    ts::entity only = world.create();
    std::size_t rounds;

    explicit one_entity(std::size_t systems) : rounds{systems / cell_types} {
        for_each_cell<cell_types>([&](auto first) { world.add(only, first); });
    }

    void check(result_check& result) {
        for_each_cell<cell_types>([&]<class Cell>(Cell /*type*/) {
            result.expect_equal(world.get<const Cell>(only).value, rounds * result.runs(),
                                "a cell");
        });
    }
};

template <int Threads>
struct tiny_systems : one_entity {
    ts::thread_pool pool{Threads};
    ts::schedule frame{world};

    explicit tiny_systems(std::size_t systems) : one_entity{systems} {
        std::size_t added = 0;
        for (std::size_t round = 0; round < rounds; ++round) {
            for_each_cell<cell_types>(
                [&](auto type) { frame.add(std::to_string(added++), count_up(type)); });
        }
    }

    void run() { frame.run(pool); }
};

/// Each frame follows a change to the schedule, so the graph is built anew.
struct replanned_systems : tiny_systems<1> {
    using tiny_systems::tiny_systems;

    void prepare() {
        frame.remove("extra");
        frame.add("extra", [] {});
    }
};

template <std::size_t... Is>
auto make_round(ts::world& source, std::index_sequence<Is...> /*types*/) {
    return std::tuple{ts::query<cell<Is>>{source}...};
}

struct queries_by_hand : one_entity {
    using types = std::make_index_sequence<cell_types>;

    std::vector<decltype(make_round(world, types{}))> queries;

    explicit queries_by_hand(std::size_t systems) : one_entity{systems} {
        while (queries.size() < rounds) { queries.push_back(make_round(world, types{})); }
    }

    void run() {
        for (auto& round : queries) {
            for_each_cell<cell_types>([&]<class Cell>(Cell type) {
                std::get<ts::query<Cell>>(round).each(count_up(type));
            });
        }
    }
};

/// A row for each number of threads from two up to the machine's. Only two has a target.
template <class Work>
add_rows on_each_count(const std::string& name, double target) {
    std::vector<row> rows;
    for (std::size_t threads = 2; threads <= std::max<std::size_t>(hardware_threads(), 2);
         ++threads) {
        rows.push_back({.name = name + "/" + std::to_string(threads),
                        .target = threads == 2 ? std::optional{target} : std::nullopt,
                        .ours = contender_of<Work>("Tessera", threads),
                        .baseline = contender_of<Work>("one thread", std::size_t{1})});
    }
    return add_rows{rows};
}

template <class Ours, class Baseline>
row overhead(const std::string& name, std::size_t systems, double target,
             const std::string& baseline) {
    return {.name = name,
            .size = systems,
            .max_size = 10'000,
            .per = "system",
            .target = target,
            .ours = contender_of<Ours>(),
            .baseline = contender_of<Baseline>(baseline)};
}

const add_rows wide = on_each_count<compute_bound<1>>("threads/one_wide_system", 0.55);
const add_rows narrow = on_each_count<compute_bound<20>>("threads/20_narrow_systems", 0.55);
const add_rows loop = on_each_count<parallel_loop>("threads/par_each", 0.6);

const add_rows rows{
    overhead<tiny_systems<2>, tiny_systems<1>>("threads/100_systems/two_threads", 100, 1.2,
                                               "one thread"),
    overhead<tiny_systems<1>, queries_by_hand>("threads/100_systems/one_thread", 100, 2, "by hand"),
    overhead<tiny_systems<2>, tiny_systems<1>>("threads/1000_systems/two_threads", 1000, 1.2,
                                               "one thread"),
    overhead<tiny_systems<1>, queries_by_hand>("threads/1000_systems/one_thread", 1000, 2,
                                               "by hand"),
    {.name = "threads/1000_systems/replan",
     .size = 1000,
     .max_size = 1000,
     .per = "system",
     .ours = contender_of<replanned_systems>()},
};

} // namespace
} // namespace bench::threads_rows
