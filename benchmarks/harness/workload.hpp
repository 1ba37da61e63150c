// What a workload file needs to declare its rows of the table.
#pragma once

#include "harness/result_check.hpp"

#include <benchmark/benchmark.h>

#include <chrono>
#include <concepts>
#include <cstddef>
#include <functional>
#include <initializer_list>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace bench {

/// One side's way to do a row's work. It is built, untimed, from the row's size and any
/// arguments given to `contender_of`, and has:
///
/// - `void run()`, which is timed, or `double measure()`, which returns its own cost;
/// - optionally `void prepare()`, called untimed before each of those;
/// - `void check(result_check&)`, called once after the last run.
template <class T>
concept workload = requires(T& work, result_check& result) { work.check(result); } &&
                   (requires(T& work) { work.run(); } || requires(T& work) {
                       { work.measure() } -> std::same_as<double>;
                   });

/// A built workload, as the runner sees it.
class instance {
public:
    virtual ~instance() = default;
    /// The total cost of `runs` runs.
    virtual double cost_of(std::size_t runs) = 0;
    virtual void check(result_check& result) = 0;
};

struct contender {
    std::string label{};
    /// Null when the contender's library is not installed.
    std::function<std::unique_ptr<instance>(std::size_t size)> build{};
    bool measures_itself = false;
};

/// Bytes and allocations are exact, so they are sampled once.
enum class unit { seconds, bytes, allocations };

struct row {
    /// Unique, as "group/workload/variant". The table is sorted by group.
    std::string name{};
    std::size_t size = 100'000;
    /// `--scale` stops here. Equal to `size` for work that has only one size.
    std::size_t max_size = 20'000'000;
    /// What `size` counts; costs are divided by it. Empty to report the cost of a whole run.
    std::string per = "entity";
    bench::unit unit = unit::seconds;
    /// The most that our cost may be, divided by the baseline's.
    std::optional<double> target{};
    /// The most that our cost may be, in `unit` for each `per`.
    std::optional<double> limit{};
    /// Rounds go on until there are this many, however long they take, except in a quick run.
    int least_rounds = 1;
    contender ours{};
    contender baseline{};
    /// Shown for comparison; no target depends on them.
    std::vector<contender> peers{};
};

/// Define one at namespace scope to put rows in the suite.
struct add_rows {
    add_rows(std::initializer_list<row> rows);
    explicit add_rows(const std::vector<row>& rows);
};

/// Sorted by group, and within a group in the order of declaration.
[[nodiscard]] std::vector<row> declared_rows();

class stopwatch {
public:
    [[nodiscard]] double seconds() const {
        return std::chrono::duration<double>{std::chrono::steady_clock::now() - start_}.count();
    }

private:
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

template <workload T>
class instance_of final : public instance {
public:
    static constexpr bool prepares = requires(T& work) { work.prepare(); };
    static constexpr bool measures_itself = requires(T& work) { work.measure(); };

    explicit instance_of(std::size_t size, const auto&... arguments) : work_(size, arguments...) {}

    double cost_of(std::size_t runs) override {
        if constexpr (prepares || measures_itself) {
            double total = 0;
            for (std::size_t i = 0; i < runs; ++i) {
                if constexpr (prepares) { work_.prepare(); }
                if constexpr (measures_itself) {
                    total += work_.measure();
                } else {
                    total += time(1);
                }
            }
            return total;
        } else {
            return time(runs);
        }
    }

    void check(result_check& result) override { work_.check(result); }

private:
    double time(std::size_t runs) {
        const stopwatch watch;
        for (std::size_t i = 0; i < runs; ++i) {
            work_.run();
            benchmark::ClobberMemory();
        }
        return watch.seconds();
    }

    T work_;
};

template <workload T, class... Arguments>
[[nodiscard]] contender contender_of(const std::string& label = "Tessera",
                                     const Arguments&... arguments) {
    return {.label = label,
            .build = [=](std::size_t size) -> std::unique_ptr<instance> {
                return std::make_unique<instance_of<T>>(size, arguments...);
            },
            .measures_itself = instance_of<T>::measures_itself};
}

} // namespace bench
