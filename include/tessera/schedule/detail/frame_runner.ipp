// The life of a schedule's systems, and the phases of its frames.
#pragma once

#include <tessera/schedule/detail/explain.hpp>
#include <tessera/schedule/detail/frame_runner.hpp>
#include <tessera/schedule/detail/stage_runner.hpp>

#include <cstdio>

namespace tessera::detail {

/// Drops what a system's parameters have gathered, after an exception.
inline void discard_all(system_record& system) noexcept {
    const running_system named{system.alone};
    system.runs_in_parallel = false;
    system.notify(parameter_event::discard);
    for (routine* each : system.starters) { each->notify(parameter_event::discard); }
    for (routine* each : system.stoppers) { each->notify(parameter_event::discard); }
}

/// Runs a start or stop hook, and applies its commands.
inline void run_alone(system_record& system, routine& hook) {
    const running_system named{system.alone};
    scope_guard on_throw{[&] { discard_all(system); }};
    hook.run();
    hook.notify(parameter_event::apply);
    on_throw.dismiss();
}

/// For a destructor, which has nobody to throw to.
inline void run_and_report(system_record& system, routine& hook) noexcept {
#if defined(__cpp_exceptions)
    const auto report = [&](const char* what) {
        std::fprintf(stderr,
                     "tessera: the stop hook of system \"%s\" threw while its schedule was being "
                     "destroyed: %s\n         Remove the system first, to catch what it throws.\n",
                     system.name.c_str(), what);
    };
    try {
        run_alone(system, hook);
    } catch (const std::exception& error) { report(error.what()); } catch (...) {
        report("an exception that is no std::exception");
    }
#else
    run_alone(system, hook);
#endif
}

/// Time that `most_steps` cannot make up is dropped.
inline std::size_t steps_due(phase_record& phase, std::optional<nanoseconds> elapsed) noexcept {
    if (!elapsed || phase.interval == nanoseconds{0}) { return 1; }
    phase.owed += *elapsed;
    const auto due = static_cast<std::size_t>(phase.owed / phase.interval);
    phase.owed %= phase.interval;
    return smaller(due, phase.most_steps);
}

TESSERA_DETAIL_COLD_BODY frame_runner::frame_runner(world_state& state, schedule_options options)
    : members{state.memory}, state_{state},
      stages_{make<stage_runner>(state.memory, state, options.fuse, options.wake_threshold,
                                 listener)} {}

TESSERA_DETAIL_COLD_BODY frame_runner::~frame_runner() { unmake(state_.memory, stages_); }

TESSERA_DETAIL_COLD_BODY void frame_runner::destroy(frame_runner*& doomed) noexcept {
    frame_runner* self = doomed;
    const world_link keeps_memory{self->state_};
    self->require_idle("destroyed a schedule");
    if (self->editing_ != 0) {
        fail({"a schedule was destroyed while one of its systems was being added or removed"},
             "Destroy it after that call has returned.");
    }
    self->stop_all();
    if (std::exchange(doomed, nullptr) != self) {
        fail({"a stop hook moved or assigned a schedule that was being destroyed"},
             "Leave the schedule alone in its stop hooks.");
    }
    unmake(self->state_.memory, self);
}

TESSERA_DETAIL_COLD_BODY void frame_runner::stop_all() noexcept {
    const scoped_count running{running_};
    for (std::size_t at = members.systems().size(); at-- != 0;) {
        system_record& system = *members.systems()[at];
        for (routine* each : system.stoppers) {
            if (system.started && !state_.is(lock_closed)) { run_and_report(system, *each); }
        }
    }
}

TESSERA_DETAIL_BODY void frame_runner::require_idle(const char* action) const {
    if (running_ != 0) {
        fail({"a system, a hook or an observer ", action, " while that schedule was running"},
             "Do it between frames.");
    }
}

TESSERA_DETAIL_COLD_BODY void frame_runner::begin_change(const char* action) {
    require_idle(action);
    stages_->forget_graph();
}

TESSERA_DETAIL_COLD_BODY system_record& frame_runner::add(std::string_view name,
                                                          function_ref<void(system_parts&)> build) {
    begin_change("added a system");
    require_unfrozen(state_, "added a system");
    const scoped_count editing{editing_};
    system_record& added = members.add(source(), name, build);
    stages_->forget_graph(); // a parameter's constructor may have asked for the plan
    has_newcomers_ = true;
    return added;
}

TESSERA_DETAIL_COLD_BODY void frame_runner::add_condition(system_record& system,
                                                          function_ref<routine&()> build) {
    begin_change("changed a system");
    require_unfrozen(state_, "added a run condition");
    const scoped_count editing{editing_};
    system.add_condition(build());
    stages_->forget_graph();
}

TESSERA_DETAIL_COLD_BODY bool frame_runner::remove(std::string_view name) {
    system_record* const doomed = members.find(name);
    if (doomed == nullptr) { return false; }
    require_idle("removed a system");
    if (doomed->started) {
        const scoped_count running{running_};
        for (routine* each : doomed->stoppers) { run_alone(*doomed, *each); }
        doomed->started = false;
        has_newcomers_ = true; // it stays, if memory runs out below
    }
    stages_->forget_graph();
    const scoped_count editing{editing_};
    members.remove(doomed);
    return true;
}

TESSERA_DETAIL_COLD_BODY void frame_runner::start_newcomers() {
    for (system_record* each : members.systems()) {
        if (each->started) { continue; }
        for (routine* hook : each->starters) { run_alone(*each, *hook); }
        each->started = true;
    }
    has_newcomers_ = false;
}

TESSERA_DETAIL_BODY void frame_runner::run(const executor_ref& threads,
                                           std::optional<nanoseconds> elapsed) {
    require_idle("ran a schedule");
    require_free(state_, "ran a schedule");
    if (state_.inspection.paused && !ignores_explorer_pause) [[unlikely]] { return; }
    const slice<stage* const> stages = stages_->graph(members).stages();
    const scoped_count running{running_};
    const profiled_scope profiled{listener, "frame"};
    if (threads.queue != nullptr) { threads.queue->begin_use(); }
    // What its systems read is no input of a computed whose function runs the frame.
    const scope_guard ended{[&, outer = std::exchange(current_refresh, nullptr)] {
        current_refresh = outer;
        ++state_.progress.frames;
        if (threads.queue != nullptr) { threads.queue->end_use(); }
    }};
    scope_guard on_throw{[&] {
        for (system_record* each : members.systems()) { discard_all(*each); }
    }};

    if (has_newcomers_) { start_newcomers(); }
    const bool sampling = frames_++ % frames_between_samples == 0 || times_every_frame;
    std::size_t first = 0;
    for (phase_record& phase : members.phases) {
        std::size_t last = first;
        while (last < stages.size() && &stages[last]->phase == &phase) { ++last; }
        for (std::size_t left = steps_due(phase, elapsed); left != 0; --left) {
            for (std::size_t at = first; at < last; ++at) {
                stages_->run(*stages[at], threads, sampling);
            }
        }
        first = last;
    }
    on_throw.dismiss();
}

TESSERA_DETAIL_COLD_BODY plan frame_runner::describe() { return explain(stages_->graph(members)); }

TESSERA_DETAIL_COLD_BODY std::string frame_runner::describe_conflict(std::string_view a,
                                                                     std::string_view b) const {
    return explain_conflict(members.named(a, "conflict_between was given"),
                            members.named(b, "conflict_between was given"));
}

} // namespace tessera::detail
