// Rounds of interleaved repetitions on Google Benchmark.
#include "harness/runner.hpp"

#include "harness/heap.hpp"

#include <algorithm>
#include <array>
#include <exception>
#include <random>
#include <stdexcept>

namespace bench {
namespace {

struct pace {
    /// Rounds start until this is spent.
    double row_seconds;
    /// Rounds go on until there are this many, unless they have taken `overtime` times as long.
    int wanted_rounds;
    int repetitions;
    double repetition_seconds;
};

constexpr double overtime = 3;
constexpr pace full_pace{1.4, 4, 5, 0.006};
constexpr pace quick_pace{0.25, 1, 5, 0.003};
constexpr pace single_run{0, 1, 1, 0};

/// Keeps sums of floats exact in the result checks, however fast the machine.
constexpr std::size_t most_runs_per_repetition = 100'000;

/// A contender's state during a row.
struct lane {
    const contender* side = nullptr;
    std::vector<char> padding{};
    std::unique_ptr<instance> built{};
    std::size_t runs = 0;
    std::size_t runs_per_repetition = 1;
    std::vector<double> samples{};

    double cost_of(std::size_t count) {
        runs += count;
        return built->cost_of(count);
    }
};

/// Receives each repetition's cost for one run. Benchmarks are named by their lane's index.
class sample_collector final : public benchmark::BenchmarkReporter {
public:
    explicit sample_collector(std::vector<lane>& lanes) : lanes_{&lanes} {}

    bool ReportContext(const Context&) override { return true; }

    void ReportRuns(const std::vector<Run>& reports) override {
        for (const Run& report : reports) {
            if (report.run_type != Run::RT_Iteration) { continue; }
            lanes_->at(std::stoul(report.run_name.function_name))
                .samples.push_back(report.real_accumulated_time /
                                   static_cast<double>(report.iterations));
        }
    }

private:
    std::vector<lane>* lanes_;
};

void initialise_google_benchmark() {
    static std::string program = "tessera_bench";
    static std::string interleave = "--benchmark_enable_random_interleaving=true";
    std::array arguments{program.data(), interleave.data()};
    int count = static_cast<int>(arguments.size());
    benchmark::Initialize(&count, arguments.data());
}

/// Builds in random order behind random padding, so that no side keeps a lucky alignment.
void build(std::vector<lane>& lanes, std::size_t size) {
    static std::mt19937 random{std::random_device{}()};
    std::vector<lane*> order;
    order.reserve(lanes.size());
    for (lane& entry : lanes) { order.push_back(&entry); }
    std::shuffle(order.begin(), order.end(), random);
    for (lane* entry : order) {
        entry->padding = std::vector<char>(4096 + random() % 65'536);
        entry->built = entry->side->build(size);
        entry->runs = 0;
    }
}

/// Takes the first page faults, and finds how many runs fill a repetition, set-up included.
void calibrate(lane& entry, double repetition_seconds) {
    entry.cost_of(1);
    for (std::size_t runs = 1;; runs *= 4) {
        const stopwatch watch;
        entry.cost_of(runs);
        const double seconds = watch.seconds();
        if (seconds >= repetition_seconds / 8) {
            const double fitting = static_cast<double>(runs) * repetition_seconds / seconds;
            entry.runs_per_repetition = std::clamp<std::size_t>(static_cast<std::size_t>(fitting),
                                                                1, most_runs_per_repetition);
            return;
        }
        if (runs >= most_runs_per_repetition / 4) {
            entry.runs_per_repetition = most_runs_per_repetition;
            return;
        }
    }
}

void repeat_interleaved(std::vector<lane>& lanes, int repetitions, bool warm_caches) {
    [[maybe_unused]] static const bool initialised = (initialise_google_benchmark(), true);
    benchmark::ClearRegisteredBenchmarks();
    for (std::size_t index = 0; index < lanes.size(); ++index) {
        lane& entry = lanes[index];
        const auto runs = static_cast<benchmark::IterationCount>(entry.runs_per_repetition);
        const auto repetition = [&entry, runs, warm_caches](benchmark::State& state) {
            // Whoever ran last has filled the caches with their own data.
            if (warm_caches) { entry.cost_of(1 + entry.runs_per_repetition / 4); }
            while (state.KeepRunningBatch(runs)) {
                state.SetIterationTime(entry.cost_of(entry.runs_per_repetition));
            }
        };
        benchmark::RegisterBenchmark(std::to_string(index).c_str(), repetition)
            ->UseManualTime()
            ->Iterations(runs)
            ->Repetitions(repetitions);
    }
    sample_collector collector{lanes};
    benchmark::RunSpecifiedBenchmarks(&collector, ".");
}

void check(lane& entry) {
    result_check result{entry.runs};
    entry.built->check(result);
    if (const std::string failure = result.failure(); !failure.empty()) {
        throw std::runtime_error{entry.side->label + ": " + failure};
    }
}

void run_round(std::vector<lane>& lanes, std::size_t size, const pace& plan) {
    release_free_pages();
    build(lanes, size);
    const bool batched = plan.repetition_seconds > 0 && !lanes.front().side->measures_itself;
    if (batched) {
        for (lane& entry : lanes) { calibrate(entry, plan.repetition_seconds); }
    }
    repeat_interleaved(lanes, batched ? plan.repetitions : 1, batched);
    for (lane& entry : lanes) { check(entry); }
    for (lane& entry : lanes) { entry.built.reset(); }
}

void run_rounds(std::vector<lane>& lanes, std::size_t size, const pace& plan, int least_rounds) {
    const stopwatch watch;
    for (int rounds = 1;; ++rounds) {
        run_round(lanes, size, plan);
        const double allowed = plan.row_seconds * (rounds < plan.wanted_rounds ? overtime : 1);
        if (rounds >= least_rounds && watch.seconds() >= allowed) { return; }
    }
}

const pace& pace_for(const row& entry, effort level) {
    if (level == effort::check || entry.unit != unit::seconds) { return single_run; }
    return level == effort::quick ? quick_pace : full_pace;
}

const char* name_of(unit measure) {
    switch (measure) {
    case unit::bytes: return "bytes";
    case unit::allocations: return "allocations";
    case unit::seconds: break;
    }
    return "seconds";
}

} // namespace

row_result run_row(const row& entry, std::size_t size, effort level) {
    row_result result{.name = entry.name,
                      .size = size,
                      .per = entry.per,
                      .unit = name_of(entry.unit),
                      .target = entry.target,
                      .limit = entry.limit};

    std::vector<lane> lanes;
    const auto enter = [&](const contender& side) {
        if (side.build != nullptr) { lanes.push_back({.side = &side}); }
    };
    enter(entry.ours);
    enter(entry.baseline);
    for (const contender& peer : entry.peers) { enter(peer); }

    try {
        run_rounds(lanes, size, pace_for(entry, level),
                   level == effort::full ? entry.least_rounds : 1);
    } catch (const std::exception& error) {
        result.failure = error.what();
        return result;
    }

    for (lane& side : lanes) {
        measurement found = summarise(side.side->label, std::move(side.samples));
        if (!entry.per.empty()) { found.median /= static_cast<double>(size); }
        if (side.side == &entry.ours) {
            result.ours = std::move(found);
        } else if (side.side == &entry.baseline) {
            result.baseline = std::move(found);
        } else {
            result.peers.push_back(std::move(found));
        }
    }
    return result;
}

} // namespace bench
