// The report that is a picture.
#include "harness/reports.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace bench {
namespace {

constexpr int chart_width = 900;
constexpr int margin = 16;
constexpr int plot_left = 290;
constexpr int plot_right = 690;
constexpr int plot_top = 104;
constexpr int row_height = 18;

/// The axis runs between these powers of two. A bar beyond it is cut; its figure is not.
constexpr int lowest_power = -6;
constexpr int highest_power = 3;

double x_of(double ratio) {
    const double power = std::clamp<double>(std::log2(ratio), lowest_power, highest_power);
    return std::lerp(plot_left, plot_right,
                     (power - lowest_power) / (highest_power - lowest_power));
}

std::string text_at(double x, int y, std::string_view attributes, std::string_view text) {
    std::string escaped;
    for (const char letter : text) {
        switch (letter) {
        case '&': escaped += "&amp;"; break;
        case '<': escaped += "&lt;"; break;
        case '>': escaped += "&gt;"; break;
        default: escaped += letter;
        }
    }
    return fmt::format("<text x='{:.1f}' y='{}' {}>{}</text>\n", x, y, attributes, escaped);
}

std::string upright_line(double x, int top, int bottom, std::string_view attributes) {
    return fmt::format("<path d='M{:.1f} {}V{}' {}/>\n", x, top, bottom, attributes);
}

const char* colour_of(verdict outcome) {
    if (outcome == verdict::met) { return "#2a7ab9"; }
    return outcome == verdict::no_target ? "#9aa3ab" : "#e0782f";
}

std::string axis(int bottom) {
    std::string svg;
    for (int power = lowest_power; power <= highest_power; ++power) {
        const double x = x_of(std::exp2(power));
        svg += upright_line(x, plot_top, bottom, power == 0 ? "stroke='#555'" : "stroke='#e3e6e9'");
        svg += text_at(x, plot_top - 6, "text-anchor='middle' fill='#555'",
                       fmt::format("{}{}", power < 0 ? "1/" : "", 1 << std::abs(power)));
    }
    return svg;
}

std::string bar(const row_result& entry, double ratio, std::string_view baseline, int top) {
    std::string svg = text_at(plot_left - 10, top + 13, "text-anchor='end'", entry.name);
    svg += fmt::format("<rect x='{:.1f}' y='{}' width='{:.1f}' height='12' fill='{}'/>\n",
                       std::min(x_of(ratio), x_of(1)), top + 3,
                       std::max(2.0, std::abs(x_of(ratio) - x_of(1))), colour_of(entry.judge()));
    if (entry.target) {
        svg += upright_line(x_of(*entry.target), top + 1, top + row_height - 1,
                            "stroke='#111' stroke-width='2'");
    }
    return svg + text_at(plot_right + 12, top + 13, "",
                         fmt::format("{} × {}", format_ratio(ratio), baseline));
}

} // namespace

std::string ratio_chart(const run_results& results) {
    std::string bars;
    int bottom = plot_top;
    for (const row_result& entry : results.rows) {
        const std::optional<double> ratio = entry.ratio();
        if (!ratio || !entry.baseline) { continue; }
        bars += bar(entry, *ratio, entry.baseline->label, bottom);
        bottom += row_height;
    }
    const run_context& context = results.context;
    const std::string heading =
        text_at(margin, 28, "font-size='16' font-weight='bold'",
                "Tessera's cost divided by the baseline's (lower is better)") +
        text_at(margin, 48, "fill='#555'",
                fmt::format("{}, {}, {}", context.compiler, context.flags, context.cpu)) +
        text_at(margin, 66, "fill='#555'",
                "A black mark is the target. Blue meets it, orange misses it, grey has none.");
    return fmt::format(
        "<svg xmlns='http://www.w3.org/2000/svg' width='{0}' height='{1}' viewBox='0 0 {0} {1}' "
        "font-family='sans-serif' font-size='12' fill='#111'>\n"
        "<rect width='{0}' height='{1}' fill='#fff'/>\n{2}{3}{4}</svg>\n",
        chart_width, bottom + margin, heading, axis(bottom), bars);
}

} // namespace bench
