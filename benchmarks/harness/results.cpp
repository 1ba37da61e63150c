// Medians, spreads and verdicts.
#include "harness/results.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace bench {
namespace {

double quantile(const std::vector<double>& sorted, double fraction) {
    const double place = fraction * static_cast<double>(sorted.size() - 1);
    const auto below = static_cast<std::size_t>(place);
    const std::size_t above = std::min(below + 1, sorted.size() - 1);
    return std::lerp(sorted[below], sorted[above], place - static_cast<double>(below));
}

} // namespace

measurement summarise(std::string label, std::vector<double> samples) {
    std::sort(samples.begin(), samples.end());
    const double median = quantile(samples, 0.5);
    const double half_range = (quantile(samples, 0.75) - quantile(samples, 0.25)) / 2;
    return {.label = std::move(label),
            .median = median,
            .spread = median > 0 ? half_range / median : 0,
            .samples = samples.size()};
}

std::optional<double> row_result::ratio() const {
    if (!failure.empty() || !baseline || baseline->median <= 0) { return std::nullopt; }
    return ours.median / baseline->median;
}

double row_result::spread() const {
    return std::hypot(ours.spread, baseline ? baseline->spread : 0);
}

verdict row_result::judge() const {
    if (!failure.empty()) { return verdict::failed; }
    if (limit && ours.median > *limit) { return verdict::missed; }
    if (!target) { return limit ? verdict::met : verdict::no_target; }
    const std::optional<double> found = ratio();
    if (!found) { return verdict::no_baseline; }
    if (*found <= *target) { return verdict::met; }
    return *found <= *target * (1 + spread()) ? verdict::missed_within_spread : verdict::missed;
}

const row_result* run_results::find(const std::string& name) const {
    const auto found = std::find_if(rows.begin(), rows.end(),
                                    [&](const row_result& entry) { return entry.name == name; });
    return found == rows.end() ? nullptr : &*found;
}

const char* name_of(verdict outcome) {
    switch (outcome) {
    case verdict::met: return "met";
    case verdict::missed: return "MISSED";
    case verdict::missed_within_spread: return "missed, within spread";
    case verdict::no_target: return "no target";
    case verdict::no_baseline: return "no baseline";
    case verdict::failed: break;
    }
    return "CHECK FAILED";
}

} // namespace bench
