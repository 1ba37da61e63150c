// The life of a schedule's systems, and the phases of its frames.
#pragma once

#include <tessera/schedule/detail/explain.hpp>
#include <tessera/schedule/detail/frame_runner.hpp>
#include <tessera/schedule/detail/mistakes.hpp>
#include <tessera/schedule/detail/stage_runner.hpp>
#include <tessera/schedule/detail/state_changes.hpp>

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

/// The oldest object that was made after the one of this number, or null.
inline const listing* next_made(const object_list& list, std::uint64_t number) noexcept {
    const listing* next = nullptr;
    for (const listing* each = list.first; each != nullptr && each->number > number;
         each = each->next) {
        next = each;
    }
    return next;
}

/// The time that passes for a phase. What is less than a nanosecond is carried to the next frame.
inline nanoseconds at_speed(phase_record& phase, nanoseconds elapsed) noexcept {
    if (phase.speed == 1) { return elapsed; }
    const double exact =
        smaller(static_cast<double>(elapsed.count()) * phase.speed + phase.spare_nanoseconds, 1e18);
    const auto whole = static_cast<nanoseconds::rep>(exact);
    phase.spare_nanoseconds = exact - static_cast<double>(whole);
    return nanoseconds{whole};
}

/// Time that `most_steps` cannot make up is dropped. A phase that is sped up may take more steps.
inline std::size_t steps_due(phase_record& phase, nanoseconds elapsed) noexcept {
    phase.owed += at_speed(phase, elapsed);
    const auto due = static_cast<std::size_t>(phase.owed / phase.interval);
    phase.owed %= phase.interval;
    const double most = static_cast<double>(phase.most_steps) * larger(phase.speed, 1.0);
    return static_cast<double>(due) <= most ? due : static_cast<std::size_t>(most);
}

TESSERA_DETAIL_COLD_BODY frame_runner::frame_runner(world_state& state, schedule_options options)
    : members{state.memory}, state_{state}, board_{schedule_board::of(state)},
      stages_{
          make<stage_runner>(state.memory, state, options.fuse, options.wake_threshold, listener)} {
    name_clock(members.phases.front());
}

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
    system_record& added = members.add(
        source(), name, [&](system_record& fresh) { build_for(fresh, 0, [&] { build(fresh); }); });
    stages_->forget_graph(); // a parameter's constructor may have asked for the plan
    has_newcomers_ = true;
    return added;
}

TESSERA_DETAIL_COLD_BODY system_record&
frame_runner::replace(std::string_view name, function_ref<void(system_parts&)> build) {
    begin_change("replaced a system");
    require_unfrozen(state_, "replaced a system");
    system_record& system = members.named(name, "replace was given");
    const scoped_count editing{editing_};
    system_parts fresh{source()};
    build_for(system, 0, [&] { build(fresh); });
    stop(system);
    stages_->forget_graph();
    system.replace_function(source(), fresh);
    has_newcomers_ = true;
    return system;
}

TESSERA_DETAIL_COLD_BODY void frame_runner::build_for(const system_record& system, std::size_t part,
                                                      function_ref<void()> build) {
    const scope_guard built{[this, outer = board_.building] { board_.building = outer; }};
    board_.building = {system.system, part, ++board_.builds, &has_run_};
    build();
}

TESSERA_DETAIL_COLD_BODY phase_record& frame_runner::add_phase(std::string_view name) {
    begin_change("added a phase");
    phase_record& added = members.add_phase(name);
    if (added.clock == 0) { name_clock(added); }
    return added;
}

/// Phases of one name in several schedules get different keys, in the order that they were made.
TESSERA_DETAIL_COLD_BODY void frame_runner::name_clock(phase_record& phase) const noexcept {
    const auto is_taken = [&](std::uint64_t key) {
        for (const listing* each = state_.inspection.schedules.first; each != nullptr;
             each = each->next) {
            for (const phase_record& other :
                 static_cast<frame_runner*>(each->object)->members.phases) {
                if (other.clock == key) { return true; }
            }
        }
        return false;
    };
    std::uint64_t key = hash_text(phase.name);
    while (is_taken(key)) { ++key; }
    phase.clock = key;
}

TESSERA_DETAIL_COLD_BODY void frame_runner::add_condition(system_record& system,
                                                          function_ref<routine&()> build) {
    begin_change("changed a system");
    require_unfrozen(state_, "added a run condition");
    const scoped_count editing{editing_};
    build_for(system, system.conditions.size() + 1, [&] { system.add_condition(build()); });
    stages_->forget_graph();
}

TESSERA_DETAIL_COLD_BODY bool frame_runner::remove(std::string_view name) {
    system_record* const doomed = members.find(name);
    if (doomed == nullptr) { return false; }
    require_idle("removed a system");
    stop(*doomed);
    stages_->forget_graph();
    const scoped_count editing{editing_};
    members.remove(doomed);
    return true;
}

TESSERA_DETAIL_COLD_BODY void frame_runner::stop(system_record& system) {
    if (!system.started) { return; }
    const scoped_count running{running_};
    for (routine* each : system.stoppers) { run_alone(system, *each); }
    system.started = false;
    has_newcomers_ = true; // it stays, if its removal fails
}

TESSERA_DETAIL_COLD_BODY void frame_runner::discard_everything() noexcept {
    for (system_record* each : members.systems()) { discard_all(*each); }
    for (system_record* each : members.sets()) { discard_all(*each); }
}

TESSERA_DETAIL_COLD_BODY void frame_runner::start_newcomers() {
    const scoped_count starting{board_.states_wait}; // a hook may run another schedule
    for (system_record* each : members.systems()) {
        if (each->started) { continue; }
        for (routine* hook : each->starters) { run_alone(*each, *hook); }
        each->started = true;
    }
    has_newcomers_ = false;
}

TESSERA_DETAIL_BODY void frame_runner::run(const executor_ref& threads,
                                           std::optional<nanoseconds> elapsed,
                                           const phase_record* only) {
    require_idle("ran a schedule");
    require_free(state_, "ran a schedule");
    if (state_.inspection.paused && !ignores_explorer_pause) [[unlikely]] { return; }
    stages_->graph(members);
    const scoped_count running{running_};
    const profiled_scope profiled{listener, "frame"};
    if (threads.queue != nullptr) { threads.queue->begin_use(); }
    // What its systems read is no input of a computed whose function runs the frame.
    const scope_guard ended{[&, outer = std::exchange(current_refresh, nullptr),
                             outer_time = board_.now, skipped = board_.skipped_commands] {
        current_refresh = outer;
        board_.now = outer_time;
        skipped_commands += board_.skipped_commands - skipped;
        ++state_.progress.frames;
        if (threads.queue != nullptr) { threads.queue->end_use(); }
    }};
    scope_guard on_throw{[this] { discard_everything(); }};

    // A nested frame that is given no time has that of the system that runs it.
    const bool is_nested = board_.open_frames != 0;
    const scoped_count open{board_.open_frames};
    step_time frame = is_nested && !elapsed ? board_.now : step_time{.lacks_time = !elapsed};
    if (elapsed) { frame.step = frame.real_step = *elapsed; }
    if (elapsed || !is_nested) {
        real_nanoseconds_ += only == nullptr ? static_cast<std::uint64_t>(frame.step.count()) : 0;
        frame.real_total = nanoseconds{static_cast<nanoseconds::rep>(real_nanoseconds_)};
    }

    real_total_ = frame.real_total;
    has_run_ = true;
    const bool looks_for_mistakes = frames_ % frames_between_samples == 0 || has_newcomers_;
    is_sampling_ = frames_++ % frames_between_samples == 0 || times_every_frame;
    if (has_newcomers_) { start_newcomers(); }
    change_states(threads, is_nested || only != nullptr);
    run_phases(threads, frame, elapsed.has_value(), only);
    if (looks_for_mistakes) { warn_of_mistakes(state_, members); }
    on_throw.dismiss();
}

TESSERA_DETAIL_BODY void frame_runner::run_phases(const executor_ref& threads,
                                                  const step_time& frame, bool has_elapsed,
                                                  const phase_record* only) {
    const phase_record& leading = members.leading_phase();
    for (phase_record& phase : members.phases) {
        if (only != nullptr ? &phase != only : phase.speed == 0) { continue; }
        step_time now = frame;
        now.clock = phase.clock;
        now.is_fixed = phase.is_fixed();
        std::size_t steps = 1;
        if (phase.is_fixed()) {
            now.step = phase.interval;
            now.fraction = 0;
            now.lacks_time = false;
            if (has_elapsed && only == nullptr) { steps = steps_due(phase, frame.step); }
        } else {
            if (only == nullptr) { now.step = at_speed(phase, frame.step); }
            if (leading.is_fixed()) { now.fraction = leading.fraction(); }
        }
        const bool keeps_time = phase.has_clock_reader ||
                                (&phase == &leading && members.state_changes.has_clock_reader);
        for (; steps != 0; --steps) {
            // All of them, so that a step does not depend on whether a frame began just before it.
            if (phase.is_fixed()) { change_states(threads, true); }
            // A step or an entry system may have paused it.
            if (only == nullptr && phase.speed == 0) { break; }
            board_.now = now;
            run_stages(phase, threads);
            if (keeps_time) { advance_clock(state_, now); }
        }
    }
}

TESSERA_DETAIL_BODY void frame_runner::run_stages(const phase_record& phase,
                                                  const executor_ref& threads) {
    const slice<stage* const> stages = stages_->graph(members).stages();
    for (std::size_t at = phase.first_stage; at < phase.last_stage; ++at) {
        stages_->run(*stages[at], threads, is_sampling_);
    }
}

/// Every schedule of the world hears of a change at once, oldest first, so none can miss one.
TESSERA_DETAIL_BODY void frame_runner::change_states(const executor_ref& threads,
                                                     bool until_settled) {
    if (board_.states_wait != 0) { return; }
    const scoped_count changing{board_.states_wait};
    const auto tell = [&](state_trigger change) {
        std::uint64_t last = 0; // a system may make and destroy schedules
        while (const listing* const next = next_made(state_.inspection.schedules, last)) {
            last = next->number;
            static_cast<frame_runner*>(next->object)->run_state_systems(change, threads);
        }
    };
    until_settled ? settle_states(state_, tell)
                  : static_cast<void>(carry_out_requests(state_, tell));
}

TESSERA_DETAIL_COLD_BODY void frame_runner::run_state_systems(state_trigger change,
                                                              const executor_ref& threads) {
    bool is_awaited = false;
    for (system_record* each : members.systems()) {
        each->is_due = contains(each->triggers, change);
        is_awaited = is_awaited || each->is_due;
    }
    if (!is_awaited) { return; }
    const scoped_count running{running_};
    scope_guard on_throw{[this] { discard_everything(); }};
    if (has_newcomers_) { start_newcomers(); }

    // A nested frame may have brought the change in the middle of a step, which then goes on.
    buffer<bool> were_due{state_.memory};
    for (const system_record* each : members.sets()) { were_due.push_back(each->is_due); }
    const scope_guard resume{[&, outer = board_.now] {
        board_.now = outer;
        for (std::size_t at = 0; at < were_due.size(); ++at) {
            members.sets()[at]->is_due = were_due[at];
        }
    }};
    const phase_record& leading = members.leading_phase();
    board_.now = {
        .clock = leading.clock, .real_total = real_total_, .is_fixed = leading.is_fixed()};
    run_stages(members.state_changes, threads);
    on_throw.dismiss();
}

TESSERA_DETAIL_COLD_BODY plan frame_runner::present_plan() {
    return stages_->has_graph() ? explain(stages_->graph(members)) : plan{};
}

TESSERA_DETAIL_COLD_BODY plan frame_runner::describe() {
    plan told = explain(stages_->graph(members));
    warn_of_mistakes(state_, members);
    state_.warnings.for_each([&](std::string_view each) { told.warnings.emplace_back(each); });
    shell_sort(told.warnings.data(), told.warnings.size(),
               [](const std::string& a, const std::string& b) { return a < b; });
    return told;
}

TESSERA_DETAIL_COLD_BODY std::string frame_runner::describe_conflict(std::string_view a,
                                                                     std::string_view b) const {
    return explain_conflict(members.named(a, "conflict_between was given"),
                            members.named(b, "conflict_between was given"));
}

} // namespace tessera::detail
