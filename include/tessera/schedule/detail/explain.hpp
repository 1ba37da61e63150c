// Puts a frame's graph into words.
#pragma once

#include <tessera/schedule/detail/frame_graph.hpp>
#include <tessera/schedule/plan.hpp>

namespace tessera::detail {

/// Empty if the two do not conflict.
[[nodiscard]] inline std::string explain_conflict(const system_record& a, const system_record& b) {
    const access_conflict conflict = a.conflict_with(b);
    if (!conflict) { return {}; }
    if (conflict.left.kind == access_kind::world) {
        return std::string{a.runs_alone ? a.system : b.system}.append(" takes the whole world");
    }
    std::string what = conflict.left.kind == access_kind::resource ? "resource "
                       : conflict.left.kind == access_kind::events ? "event "
                                                                   : "";
    what.append(conflict.left.type->name);
    if (conflict.left.writes() && conflict.right.writes()) { return what.insert(0, "both write "); }
    std::string text{conflict.left.writes() ? a.system : b.system};
    text.append(" writes ").append(what).append(", which ");
    return text.append(conflict.left.writes() ? b.system : a.system).append(" reads");
}

[[nodiscard]] inline std::string explain_wait(const step& earlier, const step& later) {
    for (const system_record* second : later.members()) {
        for (const system_record* first : earlier.members()) {
            if (first->conflict_with(*second)) { return explain_conflict(*first, *second); }
        }
    }
    return "ordered by before or after";
}

[[nodiscard]] inline std::string explain_end(const stage& ending, const stage* next) {
    if (next == nullptr || &next->phase != &ending.phase) { return "end of phase"; }
    if (next->begun_for != nullptr) {
        return std::string{"the conditions of "}
            .append(next->begun_for->system)
            .append(" are asked");
    }
    for (const stage* each : {&ending, next}) {
        if (each->first_system().runs_alone) {
            return std::string{each->first_system().system}.append(" takes the whole world");
        }
    }
    return std::string{next->first_system().system}.append(" is ordered after them");
}

[[nodiscard]] inline plan::step explain_step(const step& node) {
    plan::step told;
    const system_record& first = *node.members().front();
    if (node.members().size() > 1) { told.notes.emplace_back("fused"); }
    if (node.splits()) {
        told.notes.emplace_back("splits");
    } else if (first.rows != nullptr) {
        told.notes.emplace_back("not split: ").append(first.obstacle_to_splitting());
    }
    if (first.runs_alone) { told.notes.emplace_back("alone"); }
    if (first.is_pinned) { told.notes.emplace_back("pinned"); }
    for (const system_record* member : node.members()) {
        told.systems.emplace_back(member->system);
        const std::string_view whose = node.members().size() > 1 ? member->system : "";
        const auto note = [&](std::string_view text) {
            told.notes.emplace_back(whose).append(whose.empty() ? "" : " ").append(text);
        };
        for (const system_record* set : member->sets) {
            note(std::string{"in "}.append(set->system));
        }
        for (const state_trigger& each : member->triggers) {
            note(each.is_exit ? "on exit" : "on enter");
        }
        if (!member->conditions.empty()) { note("conditional"); }
        if (!member->enabled) { note("off"); }
    }
    return told;
}

[[nodiscard]] inline plan explain(const frame_graph& graph) {
    plan told;
    const slice<stage* const> stages = graph.stages();
    for (std::size_t number = 0; number < stages.size(); ++number) {
        const stage& nodes = *stages[number];
        plan::stage& out = told.stages.emplace_back();
        out.phase = nodes.phase.name;
        out.interval = nodes.phase.interval;
        out.first_step = told.steps.size();
        out.step_count = nodes.steps.size();
        out.reason = explain_end(nodes, number + 1 < stages.size() ? stages[number + 1] : nullptr);
        for (const system_record* each : nodes.deferring) {
            out.applies.emplace_back(each->system);
        }

        for (std::size_t at = 0; at < nodes.steps.size(); ++at) {
            told.steps.push_back(explain_step(nodes[at]));
        }
        for (std::size_t at = 0; at < nodes.steps.size(); ++at) {
            const step& earlier = nodes[at];
            for (const work_node* successor : earlier.successors) {
                const auto& later = static_cast<const step&>(*successor);
                plan::step& waiter = told.steps[later.position];
                waiter.waits_for.push_back({earlier.position, explain_wait(earlier, later)});
                waiter.wave = larger(waiter.wave, told.steps[earlier.position].wave + 1);
            }
        }
    }
    return told;
}

} // namespace tessera::detail
