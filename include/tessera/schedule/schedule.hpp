// The schedule: named systems that run as one frame.
#pragma once

#include <tessera/schedule/frame_runner.hpp>
#include <tessera/schedule/multiplex.hpp>

namespace tessera {

namespace detail {

/// Refuses a negative time, one of centuries, and one that is not a number.
[[nodiscard]] inline std::chrono::nanoseconds checked_time(std::chrono::duration<double> time,
                                                           const char* call) {
    if (!(time.count() >= 0 && time.count() <= 1e9)) {
        fail({call, " was given a time that is negative, too large or not a number"},
             "Pass a std::chrono::duration from zero to a thousand million seconds.");
    }
    return std::chrono::round<std::chrono::nanoseconds>(time);
}

} // namespace detail

/// What `schedule::add` returns. Each call returns it again. It is valid until the system is
/// removed.
class system_settings {
public:
    /// Ends before the named system starts, which then sees its commands.
    system_settings& before(std::string_view name) {
        changed().runs_before.emplace_back(name);
        return *this;
    }
    /// Starts after the named system has ended, and sees its commands.
    system_settings& after(std::string_view name) {
        changed().runs_after.emplace_back(name);
        return *this;
    }
    /// Runs in this phase, and not in "main".
    system_settings& in_phase(std::string_view name) {
        changed().phase = name;
        return *this;
    }
    /// Runs on the thread that called `run`.
    system_settings& pinned() {
        changed().is_pinned = true;
        return *this;
    }
    /// True vouches that threads may share what a per-entity system points to, so that it can split
    /// and fuse. False keeps it in one piece, and in a pass of its own.
    system_settings& split(bool allowed = true) {
        changed().split = allowed ? detail::split_choice::allowed : detail::split_choice::forbidden;
        return *this;
    }
    /// Runs only when `condition` returns true. It is asked just before, and takes parameters and
    /// arguments as a system does. Several are asked in order, until one is false.
    template <class Condition, class... Arguments>
    system_settings& run_if(Condition&& condition, Arguments&&... arguments) {
        runner_->add_condition(*system_, [&]() -> detail::routine& {
            return detail::make_condition(runner_->source(), *system_,
                                          with_arguments(std::forward<Condition>(condition),
                                                         std::forward<Arguments>(arguments)...));
        });
        return *this;
    }

private:
    friend class schedule;

    system_settings(detail::frame_runner& runner, detail::system_record& system) noexcept
        : runner_{&runner}, system_{&system} {}

    detail::system_record& changed() {
        runner_->begin_change("changed a system");
        return *system_;
    }

    detail::frame_runner* runner_;
    detail::system_record* system_;
};

/// What `schedule::add_phase` returns.
class phase_settings {
public:
    /// Runs the phase once for each `interval` of the time given to `run`, and at most `most_steps`
    /// times a frame.
    phase_settings& every(std::chrono::duration<double> interval, std::size_t most_steps = 8) {
        runner_->require_idle("changed a phase");
        const std::chrono::nanoseconds exact = detail::checked_time(interval, "every");
        if (exact.count() == 0 || most_steps == 0) {
            detail::fail({"every was given an interval or a step limit of zero"},
                         "Pass at least a nanosecond and at least one step.");
        }
        phase_->interval = exact;
        phase_->most_steps = most_steps;
        return *this;
    }

private:
    friend class schedule;

    phase_settings(detail::frame_runner& runner, detail::phase_record& phase) noexcept
        : runner_{&runner}, phase_{&phase} {}

    detail::frame_runner* runner_;
    detail::phase_record* phase_;
};

/// Runs systems side by side where their access allows, with the result of running them in order.
/// It borrows a world, and is changed only between frames.
class schedule {
public:
    /// A schedule with no systems, and the one phase "main".
    explicit schedule(world& source, schedule_options options = {})
        : link_{detail::state_of(source)},
          runner_{detail::make<detail::frame_runner>(link_.unchecked()->memory, *link_.unchecked(),
                                                     options)} {}
    schedule(schedule&& other) noexcept
        : link_{std::move(other.link_)}, runner_{std::exchange(other.runner_, nullptr)} {}
    schedule& operator=(schedule other) noexcept {
        std::swap(link_, other.link_);
        std::swap(runner_, other.runner_);
        return *this;
    }
    /// Calls the stop hooks, last system first, if the world is still there. What one throws is
    /// printed, and the others still run.
    ~schedule() {
        if (runner_ != nullptr) { detail::frame_runner::destroy(runner_); }
    }

    /// Adds a function, a lambda, an object or a `multiplex`; `std::ref` borrows an object. The
    /// `arguments` are for parameters that take one: computeds, groups and rvalues are kept, and
    /// other lvalues borrowed.
    template <class System, class... Arguments>
        requires(!detail::is_access_set<std::remove_cvref_t<System>>)
    system_settings add(std::string_view name, System&& system, Arguments&&... arguments) {
        return insert<void>(name, with_arguments(std::forward<System>(system),
                                                 std::forward<Arguments>(arguments)...));
    }
    /// Adds a system that is held to a declared set. One that takes `auto&` gets a `world_view`.
    template <class... Items, class System, class... Arguments>
    system_settings add(std::string_view name, access_set<Items...> /*declared*/, System&& system,
                        Arguments&&... arguments) {
        return insert<access_set<Items...>>(
            name,
            with_arguments(std::forward<System>(system), std::forward<Arguments>(arguments)...));
    }

    /// Calls a system's stop hooks and destroys it. False if there is none of that name.
    bool remove(std::string_view name) { return runner().remove(name); }

    /// Whether there is a system of this name.
    [[nodiscard]] bool contains(std::string_view name) const {
        return runner().members.find(name) != nullptr;
    }

    /// Switches a system on or off. It keeps its state and its place.
    void enable(std::string_view name, bool on = true) {
        runner().require_idle("switched a system");
        runner_->members.named(name, "enable was given").enabled = on;
    }

    /// Whether a system is switched on.
    [[nodiscard]] bool enabled(std::string_view name) const {
        return runner().members.named(name, "enabled was given").enabled;
    }

    /// Adds a phase after those added before. "main" is first unless it is added too.
    phase_settings add_phase(std::string_view name) {
        runner().begin_change("added a phase");
        return {*runner_, runner_->members.add_phase(name)};
    }

    /// Runs a frame on this thread. Each phase runs once.
    void run() { runner().run({}, std::nullopt); }
    /// Runs a frame on this thread and the executor's.
    template <executor Executor>
    void run(Executor& threads) {
        runner().run(detail::executor_ref{threads}, std::nullopt);
    }
    /// Runs a frame in which `elapsed` has passed for the phases with a fixed step.
    void run(std::chrono::duration<double> elapsed) {
        runner().run({}, detail::checked_time(elapsed, "run"));
    }
    /// The same, on this thread and the executor's.
    template <executor Executor>
    void run(Executor& threads, std::chrono::duration<double> elapsed) {
        runner().run(detail::executor_ref{threads}, detail::checked_time(elapsed, "run"));
    }

    /// How far a phase is towards its next fixed step, from 0 up to 1, for interpolating.
    [[nodiscard]] double step_fraction(std::string_view phase) const {
        const auto found = runner().members.require_phase(phase, "step_fraction was given");
        if (found->interval.count() == 0) { return 0; }
        return std::chrono::duration<double>{found->owed} / found->interval;
    }

    /// What runs together, what waits and why, and when commands apply.
    [[nodiscard]] tessera::plan plan() const { return runner().describe(); }

    /// What keeps two systems apart, as in "both write position". Empty if they do not conflict.
    [[nodiscard]] std::string conflict_between(std::string_view a, std::string_view b) const {
        return runner().describe_conflict(a, b);
    }

    /// How long a system's last run took, summed over threads and without applying commands. Fused
    /// ones share a time. Until this is first called, one that takes under two microseconds is
    /// timed only now and then. Call it between frames.
    [[nodiscard]] std::chrono::nanoseconds time_of(std::string_view name) const {
        runner().times_every_frame = true;
        return runner_->members.named(name, "time_of was given").time;
    }

    /// The names of the systems, in the order they were added.
    [[nodiscard]] std::vector<std::string_view> systems() const {
        std::vector<std::string_view> names;
        for (const detail::system_record* each : runner().members.systems()) {
            names.push_back(each->system);
        }
        return names;
    }

    /// Borrows a profiler. Null takes it away.
    void set_profiler(profiler* listener) {
        runner().require_idle("set the profiler");
        runner_->listener = listener;
    }

private:
    [[nodiscard]] detail::frame_runner& runner() const {
        static_cast<void>(link_.state("a schedule"));
        if (runner_ == nullptr) {
            detail::fail({"a schedule was used while it was being destroyed"},
                         "Do not use it from the destructor of one of its systems.");
        }
        return *runner_;
    }

    template <class Declared, class Bound>
    system_settings insert(std::string_view name, Bound bound) {
        detail::frame_runner& target = runner();
        return {target, target.add(name, [&](detail::system_parts& parts) {
                    detail::install_system<Declared>(target.source(), parts, std::move(bound));
                })};
    }

    detail::world_link link_;
    detail::frame_runner* runner_;
};

} // namespace tessera
