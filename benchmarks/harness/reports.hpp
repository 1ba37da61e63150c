// The reports that the suite prints and writes.
#pragma once

#include "harness/results.hpp"
#include "harness/table.hpp"

#include <string>

namespace bench {

/// The table of ratios, between the run's context and a count of the targets met.
[[nodiscard]] std::string ratio_report(const run_results& results, table_style style);

/// How each row's cost and ratio changed from one run to another.
[[nodiscard]] std::string comparison_report(const run_results& before, const run_results& after);

/// Whether our cost per entity grew by more than the baseline's between two sizes.
[[nodiscard]] std::string growth_report(const run_results& smaller, const run_results& larger,
                                        table_style style);

/// The ratios as an SVG bar chart on a logarithmic axis, with a mark at each target.
[[nodiscard]] std::string ratio_chart(const run_results& results);

} // namespace bench
