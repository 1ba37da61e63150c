// What a run found, and how that is judged against the targets.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

namespace bench {

struct measurement {
    std::string label{};
    double median = 0;
    /// Half the interquartile range, as a fraction of the median.
    double spread = 0;
    std::size_t samples = 0;
};

/// `samples` must not be empty.
[[nodiscard]] measurement summarise(std::string label, std::vector<double> samples);

enum class verdict { met, missed, missed_within_spread, no_target, no_baseline, failed };

struct row_result {
    std::string name{};
    std::size_t size = 0;
    std::string per{};
    std::string unit{};
    std::optional<double> target{};
    std::optional<double> limit{};
    measurement ours{};
    std::optional<measurement> baseline{};
    std::vector<measurement> peers{};
    /// Why the result check failed; empty if it passed.
    std::string failure{};

    /// Our cost divided by the baseline's.
    [[nodiscard]] std::optional<double> ratio() const;
    /// The relative spread of the ratio, or of our cost where there is no baseline.
    [[nodiscard]] double spread() const;
    [[nodiscard]] verdict judge() const;
};

struct run_context {
    std::string compiler{};
    std::string flags{};
    std::string cpu{};
    std::string date{};
    std::vector<std::string> notes{};
};

struct run_results {
    run_context context{};
    std::vector<row_result> rows{};

    [[nodiscard]] const row_result* find(const std::string& name) const;
};

[[nodiscard]] const char* name_of(verdict outcome);

} // namespace bench
