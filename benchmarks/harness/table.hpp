// A table of text, and the wording of the numbers in it.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace bench {

enum class table_style { terminal, markdown };

struct table {
    struct column {
        std::string title;
        bool right_aligned = false;
    };

    std::vector<column> columns{};
    /// One cell for each column.
    std::vector<std::vector<std::string>> rows{};

    [[nodiscard]] std::string render(table_style style) const;
};

/// "100k" or "10M" where that is exact, else the digits.
[[nodiscard]] std::string format_count(std::size_t count);
/// "1.25 ms" or "40.2 B", for a unit named as in the results file.
[[nodiscard]] std::string format_cost(double cost, std::string_view unit);
[[nodiscard]] std::string format_ratio(double ratio);

} // namespace bench
