// Where a world's memory goes.
#pragma once

#include <tessera/inspect/detail/text.hpp>

#include <algorithm>
#include <vector>

namespace tessera {

/// The memory that grows with a world's entities. It leaves out what components own themselves,
/// resources, and the bookkeeping of types, edges, queries and commands.
struct memory_report {
    /// One archetype, or the pool of one sparse component.
    struct row {
        std::string components;   ///< their names, with commas between
        std::size_t entities = 0; ///< that are in it, or have a value in it
        std::size_t chunks = 0;   ///< spare ones too; zero for a pool
        std::size_t used = 0;     ///< bytes of living values and, in an archetype, handles
        std::size_t held = 0;     ///< bytes allocated: also spare rows, enable bits and stamps
    };

    std::vector<row> archetypes;  ///< those that hold memory, the largest first
    std::vector<row> pools;       ///< of sparse components, the largest first
    std::size_t entity_table = 0; ///< bytes held by the table that finds an entity from its handle

    /// The bytes held by the archetypes, the pools and the entity table together.
    [[nodiscard]] std::size_t total() const noexcept {
        std::size_t bytes = entity_table;
        for (const row& each : archetypes) { bytes += each.held; }
        for (const row& each : pools) { bytes += each.held; }
        return bytes;
    }
};

/// Measures the memory that a world holds for its entities. It takes time in proportion to its
/// chunks.
[[nodiscard]] inline memory_report report_memory(const world& measured) {
    const detail::world_state& state = detail::state_of(measured);
    memory_report report;
    report.entity_table = detail::entity_table_bytes(state);
    detail::for_each_footprint(state, [&](const detail::footprint& each) {
        std::vector<memory_report::row>& rows = each.is_pool ? report.pools : report.archetypes;
        rows.push_back({detail::component_names(state, each.components), each.entities, each.chunks,
                        each.used, each.held});
    });
    for (auto* rows : {&report.archetypes, &report.pools}) {
        std::sort(rows->begin(), rows->end(), [](const auto& a, const auto& b) {
            return a.held != b.held ? a.held > b.held : a.components < b.components;
        });
    }
    return report;
}

} // namespace tessera

/// Prints a memory report as a table, with a line for each archetype and pool.
template <>
struct fmt::formatter<tessera::memory_report> {
    static constexpr auto parse(fmt::format_parse_context& context) { return context.begin(); }

    template <class Context>
    auto format(const tessera::memory_report& report, Context& context) const {
        auto out = context.out();
        const auto line = [&](const auto&... cells) {
            out = fmt::format_to(out, "{:>12} {:>12} {:>10} {:>7}  {}\n", cells...);
        };
        line("bytes held", "bytes used", "entities", "chunks", "what");
        for (const auto& each : report.archetypes) {
            line(each.held, each.used, each.entities, each.chunks, "[" + each.components + "]");
        }
        for (const auto& each : report.pools) {
            line(each.held, each.used, each.entities, "", "pool of " + each.components);
        }
        line(report.entity_table, "", "", "", "entity table");
        line(report.total(), "", "", "", "total");
        return out;
    }
};
