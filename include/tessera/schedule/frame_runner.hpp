// Runs frames: phases, stages, and the commands between them.
#pragma once

#include <tessera/schedule/detail/frame_graph.hpp>

#include <optional>

namespace tessera {

/// Choices for a whole schedule. None of them changes a result.
struct schedule_options {
    /// Lets neighbouring per-entity systems share one pass, where that cannot show.
    bool fuse = false;
    /// The least work, by recent timings, for which another thread is woken. Zero: any work.
    std::chrono::nanoseconds wake_threshold = std::chrono::microseconds{50};
};

namespace detail {

/// All of a schedule, at an address that never changes.
class frame_runner : pinned {
public:
    frame_runner(world_state& state, schedule_options options)
        : members{state.memory}, state_{state}, options_{options} {}

    /// Refuses a change during a frame. The graph is built again when it is next needed.
    void begin_change(const char* action) {
        require_idle(action);
        graph_.reset();
    }

    void require_idle(const char* action) const {
        if (running_ != 0) {
            fail({"a system, a hook or an observer ", action, " while that schedule was running"},
                 "Do it between frames.");
        }
    }

    [[nodiscard]] world& source() const { return *world_link{state_}.state("a schedule").owner; }

    const frame_graph& graph() {
        if (!graph_) { graph_.emplace(state_, members, options_.fuse, listener); }
        return *graph_;
    }

    /// With no `elapsed`, each fixed phase takes one step.
    void run(const executor_ref& threads, std::optional<nanoseconds> elapsed) {
        require_idle("ran a schedule");
        require_free(state_, "ran a schedule");
        const std::span<stage* const> stages = graph().stages();
        const scoped_count running{running_};
        const profiled_scope profiled{listener, "frame"};
        scope_guard on_throw{[&] {
            for (const system_record* each : members.systems()) { discard(*each); }
        }};

        if (has_newcomers) { start_newcomers(); }
        sampling_ = frames_++ % frames_between_samples == 0 || times_every_frame;
        std::size_t first = 0;
        for (phase_record& phase : members.phases) {
            std::size_t last = first;
            while (last < stages.size() && &stages[last]->phase == &phase) { ++last; }
            for (std::size_t left = steps_due(phase, elapsed); left != 0; --left) {
                for (std::size_t at = first; at < last; ++at) { run_stage(at, threads); }
            }
            first = last;
        }
        on_throw.dismiss();
    }

    /// Calls the stop hooks of a system that has started.
    void stop(system_record& system) {
        if (!system.started) { return; }
        const scoped_count running{running_};
        scope_guard on_throw{[&] { discard(system); }};
        run_alone(system.stoppers);
        system.started = false;
        on_throw.dismiss();
    }

    system_table members;
    profiler* listener = nullptr;
    bool has_newcomers = false;
    std::atomic<bool> times_every_frame{false}; ///< light systems too

private:
    static constexpr std::uint64_t frames_between_samples = 128;

    static void discard(const system_record& system) noexcept {
        system.notify(parameter_event::discard);
        for (routine* each : system.starters) { each->notify(parameter_event::discard); }
        for (routine* each : system.stoppers) { each->notify(parameter_event::discard); }
    }

    static void run_alone(const buffer<routine*>& hooks) {
        for (routine* each : hooks) {
            each->run();
            each->notify(parameter_event::apply);
        }
    }

    void start_newcomers() {
        for (system_record* each : members.systems()) {
            if (!each->started) { run_alone(each->starters); }
            each->started = true;
        }
        has_newcomers = false;
    }

    /// Time that `most_steps` cannot make up is dropped.
    static std::size_t steps_due(phase_record& phase, std::optional<nanoseconds> elapsed) noexcept {
        if (!elapsed || phase.interval == nanoseconds{0}) { return 1; }
        phase.owed += *elapsed;
        const auto due = static_cast<std::size_t>(phase.owed / phase.interval);
        phase.owed %= phase.interval;
        return smaller(due, phase.most_steps);
    }

    void run_stage(std::size_t number, const executor_ref& threads) {
        stage& nodes = *graph_->stages()[number];
        if (nodes.first_system().runs_alone) {
            nodes[0].run_timed();
        } else {
            if (threads.concurrency > 1) { distrust_timings_after_growth(); }
            const bool sampled = sampling_ || std::exchange(nodes.is_suspect, false);
            if (threads.concurrency > 1 && nodes.expected >= options_.wake_threshold) {
                run_in_parallel(nodes, threads, sampled);
            } else {
                run_in_order(nodes, sampled);
            }
        }
        if (!nodes.deferring.empty()) {
            const profiled_scope profiled{listener, "apply commands"};
            const scoped_count settle_once{state_.deferred_notify_depth};
            for (const system_record* each : nodes.deferring) {
                each->notify(parameter_event::apply);
            }
        }
        settle(state_);
    }

    void distrust_timings_after_growth() noexcept {
        const std::size_t size = state_.entities.living;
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
            nodes[at].divide(threads.concurrency, options_.wake_threshold);
            nodes[at].is_sampled = sampled;
        }
        const frozen_world frozen{state_};
        const nanoseconds start = clock_now();
        dispatcher_.run(nodes.steps.view(), threads, options_.wake_threshold);
        note_time(nodes, clock_now() - start);
        nodes.expected = nanoseconds{0};
        for (const work_node* each : nodes.steps) { nodes.expected += each->expected; }
    }

    static void note_time(stage& nodes, nanoseconds took) noexcept {
        nodes.is_suspect = took > nodes.last_took * 3 / 2 + step::light * 8;
        nodes.last_took = took;
    }

    world_state& state_;
    schedule_options options_;
    std::optional<frame_graph> graph_;
    dispatcher dispatcher_;
    std::uint64_t frames_ = 0;
    std::size_t timed_size_ = 0; ///< the fewest entities there have been since timings were reset
    std::uint32_t running_ = 0;
    bool sampling_ = false;
};

} // namespace detail
} // namespace tessera
