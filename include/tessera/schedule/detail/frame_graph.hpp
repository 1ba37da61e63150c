// A schedule's systems as stages of steps, with the dependencies between them.
#pragma once

#include <tessera/schedule/detail/fusing.hpp>
#include <tessera/schedule/detail/ordering.hpp>
#include <tessera/schedule/detail/step.hpp>
#include <tessera/schedule/detail/system_table.hpp>

namespace tessera::detail {

/// Steps with no barrier between them. Commands apply after each stage.
struct stage : pinned {
    stage(memory_resource& memory, phase_record& of) noexcept
        : phase{of}, steps{memory}, deferring{memory} {}

    [[nodiscard]] step& operator[](std::size_t at) const noexcept {
        return static_cast<step&>(*steps[at]);
    }
    [[nodiscard]] system_record& first_system() const noexcept { return *(*this)[0].members()[0]; }

    phase_record& phase;
    buffer<work_node*> steps;
    buffer<system_record*> deferring;
    nanoseconds expected{0}; ///< for the steps that are not light
    nanoseconds last_took{0};
    bool is_suspect = false; ///< it has slowed, and a light step may be why
};

[[nodiscard]] inline bool is_told_to_follow(const system_record& second,
                                            const system_record& first) noexcept {
    for (const std::pmr::string& name : second.runs_after) {
        if (name == first.name) { return true; }
    }
    for (const std::pmr::string& name : first.runs_before) {
        if (name == second.name) { return true; }
    }
    return false;
}

class frame_graph : pinned {
public:
    frame_graph(world_state& state, system_table& members, bool fuses, profiler* const& listener)
        : state_{state}, listener_{listener}, fuses_{fuses}, stages_{state.memory},
          objects_{state.memory} {
        for (const system_record* each : members.systems()) {
            static_cast<void>(members.require_phase(each->phase, subject(*each) + " is in"));
        }
        for (phase_record& phase : members.phases) { add_phase(members, phase); }
        for (stage* each : stages_) { connect(*each); }
    }

    [[nodiscard]] slice<stage* const> stages() const noexcept { return stages_.view(); }

private:
    [[nodiscard]] static std::string subject(const system_record& system) {
        return std::string{"system "}.append(in_quotes(system.name));
    }

    void add_phase(system_table& members, phase_record& phase) {
        buffer<system_record*> systems{state_.memory};
        for (system_record* each : members.systems()) {
            if (each->phase != phase.name) { continue; }
            each->position = systems.size();
            systems.push_back(each);
        }

        buffer<constraint> constraints{state_.memory};
        const auto put_before = [&](const system_record& first, const system_record& second) {
            if (first.phase == second.phase) {
                constraints.push_back({first.position, second.position});
            } else {
                require_phase_order(members, first, second);
            }
        };
        for (const system_record* each : systems) {
            for (const std::pmr::string& name : each->runs_after) {
                put_before(members.named(name, subject(*each) + " is to run after"), *each);
            }
            for (const std::pmr::string& name : each->runs_before) {
                put_before(*each, members.named(name, subject(*each) + " is to run before"));
            }
        }

        for (const std::size_t at :
             order_systems(state_.memory, systems.view(), constraints.view())) {
            place(*systems[at], phase);
        }
    }

    static void require_phase_order(const system_table& members, const system_record& first,
                                    const system_record& second) {
        for (const phase_record& each : members.phases) {
            if (each.name == first.phase) { return; }
            if (each.name != second.phase) { continue; }
            fail({"system \"", first.system, "\" is to run before \"", second.system,
                  "\", but its phase \"", std::string_view{first.phase}, "\" comes after \"",
                  std::string_view{second.phase}, "\""},
                 "Move one of them to another phase, or take the before or after call away.");
        }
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
        if (needs_new_stage(system, phase)) {
            stages_.push_back(&objects_.keep<stage>(state_.memory, phase));
        }
        stage& open = *stages_.back();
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
    keeper objects_;
};

} // namespace tessera::detail
