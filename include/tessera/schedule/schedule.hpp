// The schedule: named systems that run as one frame.
#pragma once

#include <tessera/schedule/detail/executor_ref.hpp>
#include <tessera/schedule/detail/state_table.hpp>
#include <tessera/schedule/frame_runner.hpp>
#include <tessera/schedule/multiplex.hpp>
#include <tessera/schedule/plan.hpp>
#include <tessera/schedule/profiler.hpp>

#include <optional>

namespace tessera {

namespace detail {
class frame_runner;
struct phase_record;
struct system_record;
} // namespace detail

/// What `schedule::add` returns. Each call returns it again. It is valid until the system is
/// removed.
class system_settings {
public:
    /// Ends before the named system or set starts, which then sees its commands.
    system_settings& before(std::string_view name);
    /// Starts after the named system or set has ended, and sees its commands.
    system_settings& after(std::string_view name);
    /// Runs in this phase, and not in "main".
    system_settings& in_phase(std::string_view name);
    /// Takes on the conditions and the order of a set, which is made if it is new.
    system_settings& in_set(std::string_view name);
    /// Runs once each time that a state gets this value, and not in a phase.
    template <class State>
    system_settings& on_enter(State value) {
        return add_trigger({detail::erase_state(value), false});
    }
    /// Runs once each time that a state leaves this value, and not in a phase.
    template <class State>
    system_settings& on_exit(State value) {
        return add_trigger({detail::erase_state(value), true});
    }
    /// Runs on the thread that called `run`.
    system_settings& pinned();
    /// True vouches that threads may share what a per-entity system points to, so that it can split
    /// and fuse. False keeps it in one piece, and in a pass of its own.
    system_settings& split(bool allowed = true);
    /// Runs only when `condition` returns true. It is asked just before, and takes parameters and
    /// arguments as a system does. Several are asked in order, until one is false.
    template <class Condition, class... Arguments>
    system_settings& run_if(Condition&& condition, Arguments&&... arguments) {
        return add_condition([&](world& source, detail::system_parts& parts) -> detail::routine& {
            return detail::make_condition(source, parts,
                                          with_arguments(std::forward<Condition>(condition),
                                                         std::forward<Arguments>(arguments)...));
        });
    }

private:
    friend class schedule;

    system_settings(detail::frame_runner& runner, detail::system_record& system) noexcept
        : runner_{&runner}, system_{&system} {}

    system_settings&
    add_condition(detail::function_ref<detail::routine&(world&, detail::system_parts&)> build);
    system_settings& add_trigger(detail::state_trigger change);
    detail::system_record& changed();

    detail::frame_runner* runner_;
    detail::system_record* system_;
};

/// What `schedule::set` returns. Each call returns it again.
class set_settings {
public:
    /// All its systems end before the named system or set starts, which then sees their commands.
    set_settings& before(std::string_view name) {
        settings_.before(name);
        return *this;
    }
    /// All its systems start after the named system or set has ended, and see its commands.
    set_settings& after(std::string_view name) {
        settings_.after(name);
        return *this;
    }
    /// Nests it in another set, whose conditions and order then count for its systems too.
    set_settings& in_set(std::string_view name) {
        settings_.in_set(name);
        return *this;
    }
    /// Its systems run only when `condition` returns true. That is asked once for all of them in
    /// each step of a phase, and takes parameters and arguments as a system does.
    template <class Condition, class... Arguments>
    set_settings& run_if(Condition&& condition, Arguments&&... arguments) {
        settings_.run_if(std::forward<Condition>(condition), std::forward<Arguments>(arguments)...);
        return *this;
    }

private:
    friend class schedule;

    explicit set_settings(system_settings settings) noexcept : settings_{settings} {}

    system_settings settings_;
};

/// What `schedule::add_phase` returns.
class phase_settings {
public:
    /// Runs the phase once for each `interval` of the time given to `run`, and at most `most_steps`
    /// times a frame.
    phase_settings& every(std::chrono::duration<double> interval, std::size_t most_steps = 8);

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
    explicit schedule(world& source, schedule_options options = {});
    /// Takes over the other's systems and phases. It is safe while the other runs.
    schedule(schedule&& other) noexcept
        : link_{std::move(other.link_)}, runner_{std::exchange(other.runner_, nullptr)} {}
    /// Destroys these systems, and takes over the other's.
    schedule& operator=(schedule other) noexcept {
        std::swap(link_, other.link_);
        std::swap(runner_, other.runner_);
        return *this;
    }
    /// Calls the stop hooks, last system first, if the world is still there. What one throws is
    /// printed, and the others still run.
    ~schedule();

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

    /// Gives a system another function, with any parameters. It keeps its place, settings,
    /// conditions and unread events. The old function is stopped and destroyed, and the new one
    /// starts afresh.
    template <class System, class... Arguments>
        requires(!detail::is_access_set<std::remove_cvref_t<System>>)
    system_settings replace(std::string_view name, System&& system, Arguments&&... arguments) {
        return insert<void>(
            name,
            with_arguments(std::forward<System>(system), std::forward<Arguments>(arguments)...),
            true);
    }
    /// Gives a system another function, which is held to a declared set.
    template <class... Items, class System, class... Arguments>
    system_settings replace(std::string_view name, access_set<Items...> /*declared*/,
                            System&& system, Arguments&&... arguments) {
        return insert<access_set<Items...>>(
            name,
            with_arguments(std::forward<System>(system), std::forward<Arguments>(arguments)...),
            true);
    }

    /// The conditions and the order that a set of systems shares. The set is made if it is new.
    set_settings set(std::string_view name);

    /// Calls a system's stop hooks and destroys it. False if there is none of that name.
    bool remove(std::string_view name);

    /// Whether there is a system of this name.
    [[nodiscard]] bool contains(std::string_view name) const;

    /// Switches a system on or off. It keeps its state and its place.
    void enable(std::string_view name, bool on = true);

    /// Whether a system is switched on.
    [[nodiscard]] bool enabled(std::string_view name) const;

    /// Adds a phase after those added before. "main" is first unless it is added too.
    phase_settings add_phase(std::string_view name);

    /// Runs a frame on this thread. Each phase runs once.
    void run() { run_frame({}, nullptr); }
    /// Runs a frame on this thread and the executor's.
    template <executor Executor>
    void run(Executor& threads) {
        run_frame(detail::executor_ref{threads}, nullptr);
    }
    /// Runs a frame in which `elapsed` has passed for the phases with a fixed step.
    void run(std::chrono::duration<double> elapsed) { run_frame({}, &elapsed); }
    /// Runs a frame on this thread and the executor's, in which `elapsed` has passed for the phases
    /// with a fixed step.
    template <executor Executor>
    void run(Executor& threads, std::chrono::duration<double> elapsed) {
        run_frame(detail::executor_ref{threads}, &elapsed);
    }

    /// Runs one step of one phase on this thread, even if it is paused. The time that it has left
    /// over stays. A phase with no fixed step is told that `step` has passed.
    void run_phase(std::string_view phase, std::optional<std::chrono::duration<double>> step = {}) {
        run_step(phase, {}, step);
    }
    /// Runs one step of one phase on this thread and the executor's, even if it is paused.
    template <executor Executor>
    void run_phase(std::string_view phase, Executor& threads,
                   std::optional<std::chrono::duration<double>> step = {}) {
        run_step(phase, detail::executor_ref{threads}, step);
    }

    /// Scales the time that a phase gets from `run`: 0.5 is slow motion, and zero pauses it, so
    /// that its systems do not run. Call it between frames, or from a system that has the whole
    /// world.
    void set_speed(std::string_view phase, double factor);

    /// The factor that `set_speed` gave a phase, or 1.
    [[nodiscard]] double speed(std::string_view phase) const;

    /// How many commands have been skipped in its frames so far, because their targets had died.
    [[nodiscard]] std::uint64_t skipped_commands() const;

    /// How far a phase is towards its next fixed step, from 0 up to 1, for interpolating.
    [[nodiscard]] double step_fraction(std::string_view phase) const;

    /// What runs together, what waits and why, and when commands apply.
    [[nodiscard]] tessera::plan plan() const;

    /// What keeps two systems apart, as in "both write position". Empty if they do not conflict.
    [[nodiscard]] std::string conflict_between(std::string_view a, std::string_view b) const;

    /// How long a system's last run took, summed over threads and without applying commands. Fused
    /// ones share a time. Until this is first called, one that takes under two microseconds is
    /// timed only now and then. Call it between frames.
    [[nodiscard]] std::chrono::nanoseconds time_of(std::string_view name) const;

    /// The names of the systems, in the order they were added.
    [[nodiscard]] std::vector<std::string_view> systems() const;

    /// Borrows a profiler. Null takes it away.
    void set_profiler(profiler* listener);

private:
    [[nodiscard]] detail::frame_runner& runner() const;

    template <class Declared, class Bound>
    system_settings insert(std::string_view name, Bound bound, bool replaces = false) {
        return add_system(name, replaces, [&](world& source, detail::system_parts& parts) {
            detail::install_system<Declared>(source, parts, std::move(bound));
        });
    }
    system_settings add_system(std::string_view name, bool replaces,
                               detail::function_ref<void(world&, detail::system_parts&)> build);
    void run_frame(const detail::executor_ref& threads,
                   const std::chrono::duration<double>* elapsed);
    void run_step(std::string_view phase, const detail::executor_ref& threads,
                  std::optional<std::chrono::duration<double>> step);

    detail::world_link link_;
    detail::frame_runner* runner_;
};

} // namespace tessera

#if !defined(TESSERA_COMPILED)
#include <tessera/schedule/detail/schedule.ipp>
#endif
