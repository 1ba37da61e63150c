#include <tessera/storage/stamps.hpp>

#include <catch2/catch_test_macros.hpp>

#include <array>
#include <random>
#include <vector>

namespace row_tests {

using namespace tessera::detail;
using tessera::stamp;

/// Every range between the rows where word arithmetic goes wrong.
std::vector<row_range> awkward_ranges() {
    constexpr row_index ends[] = {0, 1, 63, 64, 65, 128, 200, most_rows - 1, most_rows};
    std::vector<row_range> ranges;
    for (const row_index first : ends) {
        for (const row_index last : ends) {
            if (first <= last) { ranges.push_back({first, last}); }
        }
    }
    return ranges;
}

/// A mix of empty, full and ragged words.
row_mask random_mask(unsigned seed) {
    std::mt19937_64 random{seed};
    row_mask mask{};
    for (std::uint64_t& word : mask.words) {
        word = std::array<std::uint64_t, 3>{0, whole_block, random()}[random() % 3];
    }
    return mask;
}

TEST_CASE("a mask's searches agree with a scan of its bits") {
    for (unsigned seed = 0; seed < 6; ++seed) {
        const row_mask mask = random_mask(seed);
        for (const row_range rows : awkward_ranges()) {
            CAPTURE(seed, rows.first, rows.last);
            row_index count = 0;
            for (row_index row = rows.first; row < rows.last; ++row) {
                count += mask.test(row) ? 1U : 0U;
            }
            row_range run{rows.first, 0};
            while (run.first < rows.last && !mask.test(run.first)) { ++run.first; }
            for (run.last = run.first; run.last < rows.last && mask.test(run.last);) { ++run.last; }

            REQUIRE(mask.count(rows) == count);
            REQUIRE(mask.first_run(rows).first == run.first);
            REQUIRE(mask.first_run(rows).last == run.last);
        }
    }
}

TEST_CASE("stamping a range metadata its rows exactly, or else their blocks") {
    const row_mask some = random_mask(1);
    for (const row_range rows : awkward_ranges()) {
        for (const row_mask* mask : {&some, static_cast<const row_mask*>(nullptr)}) {
            CAPTURE(rows.first, rows.last, mask != nullptr);
            std::vector<stamp> row_stamps(most_rows);
            stamp_track exact;
            stamp_track coarse;
            exact.rows = row_stamps.data();
            exact.raise(rows, mask, 5);
            coarse.raise(rows, mask, 5);

            row_flags expected;
            for (row_index row = rows.first; row < rows.last; ++row) {
                expected.set(row, mask == nullptr || mask->test(row));
            }
            bool agree = true;
            for (block_index block = 0; block < most_blocks; ++block) {
                const std::uint64_t bits = expected.mask.words[block];
                agree = agree && exact.newer(block, whole_block, 4) == bits &&
                        coarse.newer(block, whole_block, 4) == (bits != 0 ? whole_block : 0) &&
                        exact.newer(block, whole_block, 5) == 0;
            }
            REQUIRE(agree);
        }
    }
}

} // namespace row_tests
