// Runs one stage of a frame, in order or in parallel, and applies its commands.
#pragma once

#include <tessera/schedule/detail/frame_graph.hpp>

#include <optional>

namespace tessera::detail {

class stage_runner : pinned {
public:
    /// `listener` is the schedule's, and may change between frames.
    stage_runner(world_state& state, bool fuses, nanoseconds wake_threshold,
                 profiler* const& listener)
        : state_{state}, listener_{listener}, wake_threshold_{wake_threshold}, fuses_{fuses},
          dispatcher_{state.attachments.get<refresh_board>()} {}

    const frame_graph& graph(system_table& members) {
        if (!graph_) { graph_.emplace(state_, members, fuses_, listener_); }
        return *graph_;
    }
    [[nodiscard]] bool has_graph() const noexcept { return graph_.has_value(); }
    void forget_graph() noexcept { graph_.reset(); }

    /// With `sampling`, light systems are timed too.
    void run(stage& nodes, const executor_ref& threads, bool sampling) {
        const scope_guard ended{[this] { ++state_.progress.stages; }};
        dispatcher_.serve_loops(state_, threads, [&] { run_stage(nodes, threads, sampling); });
    }

private:
    void run_stage(stage& nodes, const executor_ref& threads, bool sampling) {
        for (system_record* each : nodes.sets) {
            if (nodes.first_system().triggers.empty() || awaits_this_change(*each)) { ask(*each); }
        }
        if (nodes.first_system().runs_alone) {
            nodes[0].run_timed();
        } else {
            if (threads.concurrency > 1) { distrust_timings_after_growth(); }
            const bool sampled = sampling || std::exchange(nodes.is_suspect, false);
            if (threads.concurrency > 1 && nodes.expected >= wake_threshold_) {
                run_in_parallel(nodes, threads, sampled);
            } else {
                run_in_order(nodes, sampled);
            }
        }
        if (!nodes.deferring.empty()) {
            const profiled_scope profiled{listener_, "apply commands"};
            const scoped_count settle_once{state_.deferred_notify_depth};
            for (const system_record* each : nodes.deferring) {
                const running_system named{each->alone};
                each->notify(parameter_event::apply);
            }
        }
        settle(state_);
    }

    /// A set is not asked for a change of state that concerns none of its systems, since its
    /// conditions would use up the events and changes that its next step should see.
    [[nodiscard]] static bool awaits_this_change(const system_record& set) noexcept {
        for (const system_record* each : set.members) {
            if (!each->triggers.empty() && each->is_due) { return true; }
        }
        return false;
    }

    static void ask(system_record& set) {
        const running_system named{set.alone};
        set.is_due = set.takes_turn();
        if (set.defers) { set.notify(parameter_event::apply); }
    }

    void distrust_timings_after_growth() noexcept {
        const std::size_t size = entity_count(state_);
        if (size > 2 * timed_size_ + block_rows) {
            for (stage* each : graph_->stages()) {
                for (std::size_t at = 0; at < each->steps.size(); ++at) {
                    (*each)[at].forget_cost();
                }
                each->expected = larger(each->expected, step::unknown);
            }
            timed_size_ = size;
        }
        timed_size_ = smaller(timed_size_, size);
    }

    void run_in_order(stage& nodes, bool sampled) {
        const frozen_world frozen{state_};
        const nanoseconds start = clock_now();
        nanoseconds expected{0};
        for (work_node* node : nodes.steps) {
            auto& each = static_cast<step&>(*node);
            if (each.is_light() && !sampled) [[likely]] {
                each.run_untimed();
            } else {
                each.run_timed();
                expected += each.expected;
            }
        }
        nodes.expected = expected;
        note_time(nodes, clock_now() - start);
    }

    void run_in_parallel(stage& nodes, const executor_ref& threads, bool sampled) {
        for (std::size_t at = 0; at < nodes.steps.size(); ++at) {
            nodes[at].divide(threads.concurrency, wake_threshold_);
            nodes[at].is_sampled = sampled;
        }
        const frozen_world frozen{state_};
        const nanoseconds start = clock_now();
        dispatcher_.run(nodes.steps.view(), threads, wake_threshold_);
        note_time(nodes, clock_now() - start);
        nodes.expected = nanoseconds{0};
        for (const work_node* each : nodes.steps) { nodes.expected += each->expected; }
    }

    static void note_time(stage& nodes, nanoseconds took) noexcept {
        nodes.is_suspect = took > nodes.last_took * 3 / 2 + step::light * 8;
        nodes.last_took = took;
    }

    world_state& state_;
    profiler* const& listener_;
    nanoseconds wake_threshold_;
    bool fuses_;
    std::optional<frame_graph> graph_;
    dispatcher dispatcher_;
    std::size_t timed_size_ = 0; ///< the fewest entities there have been since timings were reset
};

} // namespace tessera::detail
