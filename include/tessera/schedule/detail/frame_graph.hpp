// A schedule's systems as stages of steps, with the dependencies between them.
#pragma once

#include <tessera/schedule/detail/constraints.hpp>
#include <tessera/schedule/detail/fusing.hpp>
#include <tessera/schedule/detail/phase_clocks.hpp>
#include <tessera/schedule/detail/step.hpp>
#include <tessera/schedule/detail/system_table.hpp>

namespace tessera::detail {

/// Steps with no barrier between them. Commands apply after each stage.
struct stage : pinned {
    stage(memory_resource& memory, phase_record& of) noexcept
        : phase{of}, sets{memory}, steps{memory}, deferring{memory} {}

    [[nodiscard]] step& operator[](std::size_t at) const noexcept {
        return static_cast<step&>(*steps[at]);
    }
    [[nodiscard]] system_record& first_system() const noexcept { return *(*this)[0].members()[0]; }

    phase_record& phase;
    buffer<system_record*> sets;              ///< whose conditions are asked as it begins
    const system_record* begun_for = nullptr; ///< a set, if that is why it is a stage of its own
    buffer<work_node*> steps;
    buffer<system_record*> deferring;
    nanoseconds expected{0}; ///< for the steps that are not light
    nanoseconds last_took{0};
    bool is_suspect = false; ///< it has slowed, and a light step may be why
};

class frame_graph : pinned {
public:
    frame_graph(world_state& state, system_table& members, bool fuses, profiler* const& listener)
        : state_{state}, listener_{listener}, fuses_{fuses}, stages_{state.memory},
          asked_{state.memory}, objects_{state.memory} {
        for (const system_record* each : members.systems()) {
            static_cast<void>(members.require_phase(each->phase, subject(*each, *each) + " is in"));
        }
        list_members_of_sets(members);
        add_phase(members, members.state_changes);
        for (phase_record& phase : members.phases) { add_phase(members, phase); }
        for (stage* each : stages_) { connect(*each); }
    }

    [[nodiscard]] slice<stage* const> stages() const noexcept { return stages_.view(); }

private:
    static void list_members_of_sets(const system_table& members) {
        for (system_record* set : members.sets()) { set->members.clear(); }
        for (system_record* each : members.systems()) {
            each->all_sets.clear();
            each->list_sets(each->all_sets);
            for (system_record* set : each->all_sets) { set->members.push_back(each); }
        }
    }

    [[nodiscard]] static bool takes_clock(const system_record& system) noexcept {
        for (const access_entry& each : entries_of(system.access)) {
            if (each.names(access_kind::resource, type_of<fixed_clocks>)) { return true; }
        }
        return false;
    }

    void add_phase(const system_table& members, phase_record& phase) {
        buffer<system_record*> systems{state_.memory};
        for (system_record* each : members.systems()) {
            if (each->triggers.empty()
                    ? &phase == &members.state_changes || each->phase != phase.name
                    : &phase != &members.state_changes) {
                continue;
            }
            each->position = systems.size();
            systems.push_back(each);
        }
        const buffer<constraint> constraints = constraints_among(state_, members, systems.view());

        asked_.clear();
        phase.first_stage = stages_.size();
        phase.has_clock_reader = false;
        for (const std::size_t at :
             order_systems(state_.memory, systems.view(), constraints.view())) {
            place(*systems[at], phase);
            for_each_label(*systems[at], [&](const system_record& label) {
                phase.has_clock_reader = phase.has_clock_reader || takes_clock(label);
            });
        }
        phase.last_stage = stages_.size();
    }

    /// A set's conditions are asked as a stage begins, so that must come after the systems whose
    /// work they may look at. Returns a set of `system` for which the open stage will not do.
    [[nodiscard]] const system_record* set_that_waits(const system_record& system) const noexcept {
        for (system_record* set : system.all_sets) {
            if (set->conditions.empty() || contains(asked_, set)) { continue; }
            const stage& open = *stages_.back();
            for (std::size_t at = 0; at < open.steps.size(); ++at) {
                for (const system_record* earlier : open[at].members()) {
                    if (earlier->conflict_with(*set) || is_told_to_follow(system, *earlier)) {
                        return set;
                    }
                }
            }
        }
        return nullptr;
    }

    [[nodiscard]] bool needs_new_stage(const system_record& system,
                                       const phase_record& phase) const noexcept {
        if (stages_.empty() || &stages_.back()->phase != &phase || system.runs_alone ||
            stages_.back()->first_system().runs_alone) {
            return true;
        }
        for (const system_record* each : stages_.back()->deferring) {
            if (is_told_to_follow(system, *each)) { return true; }
        }
        return false;
    }

    [[nodiscard]] static bool can_join(const step& shared, const system_record& system) noexcept {
        for (const system_record* member : shared.members()) {
            if (!can_fuse(*member, system)) { return false; }
        }
        return shared.members().size() < most_members;
    }

    void place(system_record& system, phase_record& phase) {
        const bool needs_stage = needs_new_stage(system, phase);
        const system_record* const waiting = needs_stage ? nullptr : set_that_waits(system);
        if (needs_stage || waiting != nullptr) {
            stages_.push_back(&objects_.keep<stage>(state_.memory, phase));
            stages_.back()->begun_for = waiting;
        }
        stage& open = *stages_.back();
        for (system_record* set : system.all_sets) {
            if (contains(asked_, set)) { continue; }
            asked_.push_back(set);
            open.sets.push_back(set);
        }
        if (fuses_ && !open.steps.empty() && can_join(open[open.steps.size() - 1], system)) {
            open[open.steps.size() - 1].include(system);
        } else {
            open.steps.push_back(&objects_.keep<step>(state_, system, step_count_++, listener_));
        }
        if (system.defers) { open.deferring.push_back(&system); }
    }

    [[nodiscard]] static bool must_wait(const step& later, const step& earlier) noexcept {
        for (const system_record* second : later.members()) {
            for (const system_record* first : earlier.members()) {
                if (first->conflict_with(*second) || is_told_to_follow(*second, *first)) {
                    return true;
                }
            }
        }
        return false;
    }

    /// Nearest first, so that no dependency is made that others imply.
    void connect(stage& nodes) const {
        precedence order{state_.memory, nodes.steps.size()};
        for (std::size_t later = 0; later < nodes.steps.size(); ++later) {
            nodes.expected += nodes[later].expected;
            for (std::size_t earlier = later; earlier-- != 0;) {
                if (order.precedes(earlier, later) || !must_wait(nodes[later], nodes[earlier])) {
                    continue;
                }
                order.inherit(earlier, later);
                nodes[earlier].successors.push_back(&nodes[later]);
                ++nodes[later].predecessors;
            }
        }
    }

    world_state& state_;
    profiler* const& listener_;
    bool fuses_;
    std::size_t step_count_ = 0;
    buffer<stage*> stages_;
    buffer<system_record*> asked_; ///< the sets that a stage of the open phase asks
    keeper objects_;
};

} // namespace tessera::detail
