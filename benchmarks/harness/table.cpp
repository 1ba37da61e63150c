// Lays out tables and numbers.
#include "harness/table.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace bench {
namespace {

/// Counts UTF-8 characters, since cells hold signs such as the plus-minus.
std::size_t width_of(std::string_view text) {
    return static_cast<std::size_t>(std::count_if(text.begin(), text.end(), [](char byte) {
        return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80U;
    }));
}

std::string three_digits(double value) {
    const int decimals = value >= 100 ? 0 : value >= 10 ? 1 : value >= 1 ? 2 : 3;
    return fmt::format("{:.{}f}", value, decimals);
}

} // namespace

std::string table::render(table_style style) const {
    const bool markdown = style == table_style::markdown;
    std::vector<std::string> titles;
    std::vector<std::string> rules;
    for (std::size_t i = 0; i < columns.size(); ++i) {
        std::size_t width = width_of(columns[i].title);
        for (const auto& cells : rows) { width = std::max(width, width_of(cells[i])); }
        titles.push_back(columns[i].title);
        rules.emplace_back(width, '-');
        if (markdown && columns[i].right_aligned) { rules.back().back() = ':'; }
    }

    std::string text;
    const auto add_line = [&](const std::vector<std::string>& cells) {
        text += markdown ? "| " : "";
        for (std::size_t i = 0; i < columns.size(); ++i) {
            const std::string padding(rules[i].size() - width_of(cells[i]), ' ');
            text += columns[i].right_aligned ? padding + cells[i] : cells[i] + padding;
            text += markdown ? " | " : "  ";
        }
        text.erase(text.find_last_not_of(' ') + 1);
        text += '\n';
    };
    add_line(titles);
    add_line(rules);
    for (const auto& cells : rows) { add_line(cells); }
    return text;
}

std::string format_count(std::size_t count) {
    if (count > 0 && count % 1'000'000 == 0) { return fmt::format("{}M", count / 1'000'000); }
    if (count > 0 && count % 1'000 == 0) { return fmt::format("{}k", count / 1'000); }
    return fmt::format("{}", count);
}

std::string format_cost(double cost, std::string_view unit) {
    if (unit == "bytes") { return three_digits(cost) + " B"; }
    if (unit != "seconds") { return fmt::format("{:g} {}", cost, unit); }
    if (cost >= 1) { return three_digits(cost) + " s"; }
    if (cost >= 1e-3) { return three_digits(cost * 1e3) + " ms"; }
    if (cost >= 1e-6) { return three_digits(cost * 1e6) + " µs"; }
    return three_digits(cost * 1e9) + " ns";
}

std::string format_ratio(double ratio) {
    if (ratio > 0 && ratio < 0.01) { return fmt::format("{:.2g}", ratio); }
    return fmt::format("{:.{}f}", ratio, ratio < 0.2 ? 3 : 2);
}

} // namespace bench
