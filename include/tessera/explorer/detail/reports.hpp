// The views that only read: types, schedules, memory and computeds.
#pragma once

#include <tessera/explorer/detail/frame_recorder.hpp>
#include <tessera/explorer/detail/node_inspection.hpp>
#include <tessera/explorer/detail/values.hpp>

#include <set>

namespace tessera::detail::exploring {

[[nodiscard]] inline page_json report_types(const catalogue& names) {
    page_json components = page_json::array();
    for (const auto& [name, each] : names.components) {
        components.push_back(
            {{"name", name}, {"size", each.type->size}, {"addable", can_add(each)}});
    }
    page_json relations = page_json::array();
    for (const auto& [name, each] : names.relations) { relations.push_back(name); }
    return {{"components", components}, {"relations", relations}};
}

/// The components and resources that a set writes, or only reads.
[[nodiscard]] inline page_json types_reached(const catalogue& names, const runtime_access& access,
                                             bool writes) {
    std::set<std::string> found;
    for (const access_entry& entry : entries_of(access)) {
        if (!entry.reaches() || entry.writes() != writes) { continue; }
        if (entry.kind == access_kind::world) {
            found.insert("the whole world");
        } else {
            const component_id id = names.state.components.find(*entry.type);
            found.insert(id != no_component ? names.label(id) : std::string{entry.type->name});
        }
    }
    return found;
}

[[nodiscard]] inline page_json report_step(const catalogue& names, const frame_runner& runner,
                                           const plan::step& step) {
    page_json systems = page_json::array();
    std::string title;
    for (const std::string& name : step.systems) {
        const system_record& system = *runner.members.find(name);
        systems.push_back({{"name", name},
                           {"enabled", system.enabled},
                           {"reads", types_reached(names, system.access, false)},
                           {"writes", types_reached(names, system.access, true)}});
        title.append(title.empty() ? "" : " + ").append(name);
    }
    page_json waits = page_json::array();
    for (const plan::dependency& wait : step.waits_for) {
        waits.push_back({{"step", wait.step}, {"reason", wait.reason}});
    }
    return {{"title", title},
            {"systems", systems},
            {"wave", step.wave},
            {"notes", step.notes},
            {"waits_for", waits}};
}

[[nodiscard]] inline page_json report_schedule(const catalogue& names, frame_runner& runner,
                                               std::uint64_t number, const frame_recorder& times) {
    const plan planned = runner.present_plan();
    page_json steps = page_json::array();
    for (const plan::step& step : planned.steps) {
        page_json& shown = steps.emplace_back(report_step(names, runner, step));
        shown["times"] = times.history(number, shown["title"].get<std::string>());
    }
    page_json stages = page_json::array();
    for (const plan::stage& stage : planned.stages) {
        stages.push_back({{"phase", stage.phase},
                          {"first_step", stage.first_step},
                          {"step_count", stage.step_count},
                          {"applies", stage.applies},
                          {"reason", stage.reason}});
    }
    return {{"id", number},
            {"ignores_pause", runner.ignores_explorer_pause},
            {"times", times.history(number, "frame")},
            {"command_times", times.history(number, "apply commands")},
            {"steps", std::move(steps)},
            {"stages", stages}};
}

[[nodiscard]] inline page_json report_frame(const catalogue& names, const frame_recorder& times) {
    page_json schedules = page_json::array();
    for_each_listed(names.state.inspection.schedules, [&](std::uint64_t number, void* runner) {
        schedules.push_back(
            report_schedule(names, *static_cast<frame_runner*>(runner), number, times));
    });
    std::int64_t first = INT64_MAX;
    for (const frame_recorder::span& each : times.last_spans) {
        first = smaller(first, each.start);
    }
    page_json spans = page_json::array();
    for (const frame_recorder::span& each : times.last_spans) {
        spans.push_back({{"name", each.series->first},
                         {"thread", each.thread},
                         {"depth", each.depth},
                         {"start", frame_recorder::microseconds(each.start - first)},
                         {"end", frame_recorder::microseconds(each.end - first)}});
    }
    return {{"schedules", std::move(schedules)}, {"spans", std::move(spans)}};
}

/// A type holds its share, by size, of each archetype that has it.
[[nodiscard]] inline page_json report_bytes(const catalogue& names) {
    std::map<std::string, footprint> by_type;
    page_json archetypes = page_json::array();
    const auto row = [](const std::string& name, const footprint& of) -> page_json {
        return {{"name", name}, {"entities", of.entities}, {"used", of.used}, {"held", of.held}};
    };
    const auto size_of = [&](component_id id) { return names.state.components[id].type->size; };
    for_each_footprint(names.state, [&](const footprint& each) {
        std::size_t row_size = 0;
        for (const component_id id : each.components) { row_size += size_of(id); }
        std::string title;
        for (const component_id id : each.components) {
            const std::string name = id == entity_column_id ? "(handles)" : names.label(id);
            footprint& total = by_type[name];
            total.entities += each.entities;
            total.used += each.entities * size_of(id);
            total.held += row_size != 0 ? each.held * size_of(id) / row_size : each.held;
            if (id != entity_column_id) { title.append(title.empty() ? "" : ", ").append(name); }
        }
        if (!each.is_pool) { archetypes.push_back(row(title, each)); }
    });
    page_json types = page_json::array();
    for (const auto& [name, total] : by_type) { types.push_back(row(name, total)); }
    return {{"archetypes", std::move(archetypes)},
            {"types", std::move(types)},
            {"entity_table", entity_table_bytes(names.state)}};
}

[[nodiscard]] inline page_json report_computed(const catalogue& names, computed_node& node) {
    const node_inspection found{node};
    return {{"id", node_inspection::number(node)},
            {"dirty", found.is_dirty},
            {"eager", found.is_eager},
            {"incremental", found.is_incremental},
            {"refreshes", found.refreshes},
            {"last_cost", frame_recorder::microseconds(found.last_cost)},
            {"reads", types_reached(names, node.reads(), false)},
            {"inputs", found.inputs}};
}

[[nodiscard]] inline page_json
report_computeds(const catalogue& names, const std::map<std::uint64_t, std::string>& labels) {
    page_json nodes = page_json::array();
    for_each_listed(names.state.inspection.computeds, [&](std::uint64_t number, void* node) {
        nodes.push_back(report_computed(names, *static_cast<computed_node*>(node)));
        nodes.back()["name"] = labels.contains(number) ? labels.at(number) : "";
    });
    return {{"computeds", std::move(nodes)}};
}

} // namespace tessera::detail::exploring
