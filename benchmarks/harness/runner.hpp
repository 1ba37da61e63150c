// Measures one row.
#pragma once

#include "harness/results.hpp"
#include "harness/workload.hpp"

#include <cstddef>

namespace bench {

enum class effort {
    check, ///< Each contender runs once, for its result check.
    quick,
    full,
};

/// Runs the row in rounds until its time is spent. A round builds every contender afresh at
/// another place in memory, lets Google Benchmark interleave their repetitions at random, and
/// checks their results. Interleaving within a row keeps only that row's worlds in memory.
[[nodiscard]] row_result run_row(const row& entry, std::size_t size, effort level);

} // namespace bench
