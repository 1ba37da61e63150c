// The reports that are tables.
#include "harness/reports.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace bench {
namespace {

constexpr bool right = true;

/// Two runs of one binary differ by about this much, whatever the spread within each.
constexpr double least_real_change = 0.05;

std::string describe(const run_context& context) {
    std::string text = fmt::format("- Compiler: {}\n- Flags: {}\n- CPU: {}\n- Date: {}\n",
                                   context.compiler, context.flags, context.cpu, context.date);
    for (const std::string& note : context.notes) { text += fmt::format("- {}\n", note); }
    return text;
}

std::string cost_cell(const row_result& entry, const measurement& found) {
    std::string text = format_cost(found.median, entry.unit);
    if (found.samples > 1) { text += fmt::format(" ±{:.0f}%", found.spread * 100); }
    return text;
}

std::string ratio_cell(const row_result& entry) {
    const std::optional<double> ratio = entry.ratio();
    return ratio ? format_ratio(*ratio) : "";
}

std::string target_cell(const row_result& entry) {
    std::string text = entry.target ? fmt::format("{:g}", *entry.target) : "";
    if (entry.limit) { text += (text.empty() ? "" : ", ") + format_cost(*entry.limit, entry.unit); }
    return text;
}

std::string peers_cell(const row_result& entry) {
    std::string text;
    for (const measurement& peer : entry.peers) {
        if (peer.median <= 0) { continue; }
        text += fmt::format("{}{} {}", text.empty() ? "" : ", ", peer.label,
                            format_ratio(entry.ours.median / peer.median));
    }
    return text;
}

std::string tally(const run_results& results) {
    std::size_t met = 0;
    std::size_t missed = 0;
    std::string failures;
    for (const row_result& entry : results.rows) {
        const verdict outcome = entry.judge();
        if (outcome == verdict::met) { ++met; }
        if (outcome == verdict::missed || outcome == verdict::missed_within_spread) { ++missed; }
        if (outcome == verdict::failed) {
            failures += fmt::format("\n{} failed its check. {}\n", entry.name, entry.failure);
        }
    }
    return fmt::format("Targets met: {} of {}.\n{}", met, met + missed, failures);
}

bool comparable(const row_result& a, const row_result& b) {
    return a.failure.empty() && b.failure.empty() && a.unit == b.unit && a.per == b.per;
}

/// The factor by which a row got dearer. The ratio is preferred: it cancels the machine's drift.
double change_between(const row_result& before, const row_result& after) {
    const double old_cost = after.ratio() ? before.ratio().value_or(0) : 0;
    if (old_cost > 0) { return after.ratio().value_or(0) / old_cost; }
    return before.ours.median == after.ours.median ? 1 : after.ours.median / before.ours.median;
}

double noise_between(const row_result& a, const row_result& b) {
    return a.unit == "seconds" ? std::max(least_real_change, std::hypot(a.spread(), b.spread()))
                               : 0;
}

} // namespace

std::string ratio_report(const run_results& results, table_style style) {
    table ratios{.columns = {{"Workload"},
                             {"Size", right},
                             {"Per"},
                             {"Tessera", right},
                             {"Baseline"},
                             {"Its cost", right},
                             {"Ratio", right},
                             {"Target", right},
                             {"Verdict"},
                             {"Ratio to others"}}};
    for (const row_result& entry : results.rows) {
        ratios.rows.push_back(
            {entry.name, format_count(entry.size), entry.per.empty() ? "run" : entry.per,
             entry.failure.empty() ? cost_cell(entry, entry.ours) : "",
             entry.baseline ? entry.baseline->label : "",
             entry.baseline ? cost_cell(entry, *entry.baseline) : "", ratio_cell(entry),
             target_cell(entry), name_of(entry.judge()), peers_cell(entry)});
    }
    return fmt::format("{}\n{}\nCosts are medians ± half the interquartile range. A ratio is "
                       "Tessera's cost divided by the other's: lower is better.\n{}",
                       describe(results.context), ratios.render(style), tally(results));
}

std::string comparison_report(const run_results& before, const run_results& after) {
    table changes{.columns = {{"Workload"},
                              {"Cost before", right},
                              {"Cost after", right},
                              {"Ratio before", right},
                              {"Ratio after", right},
                              {"Change", right},
                              {"Reading"}}};
    const auto add_remark = [&](const row_result& entry, const char* remark) {
        changes.rows.push_back({entry.name, "", "", "", "", "", remark});
    };
    for (const row_result& now : after.rows) {
        const row_result* old = before.find(now.name);
        if (old == nullptr || !comparable(*old, now)) {
            add_remark(now,
                       old == nullptr ? "only after" : "failed its check, or changed its unit");
            continue;
        }
        const double change = change_between(*old, now) - 1;
        std::string reading = change < 0 ? "better" : "WORSE";
        if (std::abs(change) <= noise_between(*old, now)) { reading = "same"; }
        if (old->size != now.size) { reading += ", at another size"; }
        changes.rows.push_back({now.name, cost_cell(*old, old->ours), cost_cell(now, now.ours),
                                ratio_cell(*old), ratio_cell(now),
                                fmt::format("{:+.0f}%", change * 100), reading});
    }
    for (const row_result& old : before.rows) {
        if (after.find(old.name) == nullptr) { add_remark(old, "only before"); }
    }
    return fmt::format("Before:\n{}\nAfter:\n{}\n{}\nThe change is in the ratio where both runs "
                       "have one, else in the cost.\n",
                       describe(before.context), describe(after.context),
                       changes.render(table_style::terminal));
}

std::string growth_report(const run_results& smaller, const run_results& larger,
                          table_style style) {
    table growth{.columns = {{"Workload"},
                             {"From", right},
                             {"To", right},
                             {"Tessera grows", right},
                             {"Baseline grows", right},
                             {"Ratio before", right},
                             {"Ratio after", right},
                             {"Verdict"}}};
    for (const row_result& to : larger.rows) {
        const row_result* from = smaller.find(to.name);
        if (from == nullptr || from->size == to.size || !comparable(*from, to)) { continue; }
        const double sizes =
            to.per.empty() ? static_cast<double>(to.size) / static_cast<double>(from->size) : 1;
        const auto growth_cell = [&](const measurement& old, const measurement& now) {
            return old.median > 0 ? format_ratio(now.median / old.median / sizes) + "x" : "";
        };
        std::string baseline_growth;
        verdict outcome = verdict::no_baseline;
        if (from->ratio() && to.ratio() && from->baseline && to.baseline) {
            baseline_growth = growth_cell(*from->baseline, *to.baseline);
            const double excess = change_between(*from, to) - 1;
            outcome = excess <= 0                          ? verdict::met
                      : excess <= noise_between(*from, to) ? verdict::missed_within_spread
                                                           : verdict::missed;
        }
        growth.rows.push_back({to.name, format_count(from->size), format_count(to.size),
                               growth_cell(from->ours, to.ours), baseline_growth, ratio_cell(*from),
                               ratio_cell(to), name_of(outcome)});
    }
    return fmt::format("{}\nGrowth is of the cost per entity. The target is to grow by no more "
                       "than the baseline does.\n",
                       growth.render(style));
}

} // namespace bench
