// The list of rows that the linked workload files declare.
#include "harness/workload.hpp"

#include <algorithm>
#include <set>
#include <stdexcept>
#include <string_view>

namespace bench {
namespace {

std::vector<row>& registry() {
    static std::vector<row> rows;
    return rows;
}

std::string_view group_of(const row& entry) {
    return std::string_view{entry.name}.substr(0, entry.name.find('/'));
}

void validate(const std::vector<row>& rows) {
    std::set<std::string_view> names;
    for (const row& entry : rows) {
        const auto require = [&](bool holds, const char* fault) {
            if (!holds) { throw std::logic_error{"the row \"" + entry.name + "\" " + fault}; }
        };
        require(names.insert(entry.name).second, "is declared twice");
        require(entry.ours.build != nullptr, "needs .ours");
        require(entry.size > 0 && entry.size <= entry.max_size, "needs 0 < .size <= .max_size");
        require(!entry.target || !entry.baseline.label.empty(), "has a .target but no .baseline");
        require(entry.unit == unit::seconds || entry.ours.measures_itself,
                "is not in seconds, so its workloads need measure() in place of run()");
    }
}

} // namespace

add_rows::add_rows(std::initializer_list<row> rows) { registry().insert(registry().end(), rows); }

add_rows::add_rows(const std::vector<row>& rows) {
    registry().insert(registry().end(), rows.begin(), rows.end());
}

std::vector<row> declared_rows() {
    std::vector<const row*> order;
    for (const row& entry : registry()) { order.push_back(&entry); }
    std::sort(order.begin(), order.end(), [](const row* a, const row* b) {
        return std::pair{group_of(*a), a} < std::pair{group_of(*b), b};
    });
    std::vector<row> rows;
    rows.reserve(order.size());
    for (const row* entry : order) { rows.push_back(*entry); }
    validate(rows);
    return rows;
}

} // namespace bench
