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
    std::vector<row> pools;       ///< likewise
    std::size_t entity_table = 0; ///< bytes

    /// The bytes held by all of these.
    [[nodiscard]] std::size_t total() const noexcept {
        std::size_t bytes = entity_table;
        for (const row& each : archetypes) { bytes += each.held; }
        for (const row& each : pools) { bytes += each.held; }
        return bytes;
    }
};

namespace detail {

[[nodiscard]] inline std::size_t bytes_held(const column& values, std::size_t capacity) noexcept {
    std::size_t bytes = capacity * values.stride;
    if (values.marks == nullptr) { return bytes; }
    bytes += sizeof(column_metadata);
    for (const row_flags* flags : {values.marks->present, values.marks->disabled}) {
        bytes += flags != nullptr ? sizeof(row_flags) : 0;
    }
    for (const stamp_track* track : values.marks->stamps) {
        if (track == nullptr) { continue; }
        bytes += sizeof(stamp_track) + (track->rows != nullptr ? capacity * sizeof(stamp) : 0);
    }
    return bytes;
}

[[nodiscard]] inline memory_report::row measure(const store& data, const archetype& type) {
    memory_report::row row{.components = component_names(data, type.ids.view().subspan(1)),
                           .entities = type.size(),
                           .chunks = type.chunks.size()};
    for (const chunk* home : type.chunks) {
        row.held += sizeof(chunk) + (home->column_count + home->guests.capacity()) * sizeof(column);
        row.held += home->special != nullptr ? sizeof(special_rows) : 0;
        home->for_each_column(
            [&](const column& values) { row.held += bytes_held(values, home->capacity); });
        for (const column& values : home->table()) {
            row.used += std::size_t{home->size} * values.stride;
        }
    }
    return row;
}

} // namespace detail

/// Measures a world. It takes time in proportion to its chunks.
[[nodiscard]] inline memory_report report_memory(const world& measured) {
    const detail::store& data = detail::state_of(measured);
    memory_report report;
    report.entity_table = data.entities.records.capacity() * sizeof(detail::entity_record);
    for (const detail::archetype* each : data.archetypes.all()) {
        if (!each->chunks.empty()) { report.archetypes.push_back(detail::measure(data, *each)); }
    }
    for (const detail::component_record* each : data.components.all()) {
        if (each->pool.bytes() == 0) { continue; }
        report.pools.push_back({.components = std::string{each->type->name},
                                .entities = each->pool.taken(),
                                .used = each->pool.taken() * each->type->size,
                                .held = each->pool.bytes()});
    }
    for (auto* rows : {&report.archetypes, &report.pools}) {
        std::sort(rows->begin(), rows->end(), [](const auto& a, const auto& b) {
            return a.held != b.held ? a.held > b.held : a.components < b.components;
        });
    }
    return report;
}

} // namespace tessera

/// A table, one line a row.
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
