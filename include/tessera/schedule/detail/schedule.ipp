// The calls of a schedule, which check their arguments and pass them to its runner.
#pragma once

#include <tessera/schedule/detail/frame_runner.hpp>
#include <tessera/schedule/schedule.hpp>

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

TESSERA_DETAIL_COLD_BODY system_settings& system_settings::before(std::string_view name) {
    changed().runs_before.emplace_back(name);
    return *this;
}

TESSERA_DETAIL_COLD_BODY system_settings& system_settings::after(std::string_view name) {
    changed().runs_after.emplace_back(name);
    return *this;
}

TESSERA_DETAIL_COLD_BODY system_settings& system_settings::in_phase(std::string_view name) {
    changed().phase = name;
    return *this;
}

TESSERA_DETAIL_COLD_BODY system_settings& system_settings::in_set(std::string_view name) {
    detail::system_record& member = changed();
    detail::system_record& set = runner_->members.open_set(runner_->source(), name);
    detail::buffer<detail::system_record*> outer{set.sets.memory()};
    set.list_sets(outer);
    if (&set == &member || detail::contains(outer, &member)) {
        detail::fail(
            {"the set \"", member.system, "\" would be inside itself, through \"", name, "\""},
            "Take away one of these in_set calls.");
    }
    if (!detail::contains(member.sets, &set)) { member.sets.push_back(&set); }
    member.is_conditional = true;
    return *this;
}

TESSERA_DETAIL_COLD_BODY system_settings&
system_settings::add_trigger(detail::state_trigger change) {
    changed().triggers.push_back(change);
    system_->is_conditional = true;
    return *this;
}

TESSERA_DETAIL_COLD_BODY system_settings& system_settings::pinned() {
    changed().is_pinned = true;
    return *this;
}

TESSERA_DETAIL_COLD_BODY system_settings& system_settings::split(bool allowed) {
    changed().split = allowed ? detail::split_choice::allowed : detail::split_choice::forbidden;
    return *this;
}

TESSERA_DETAIL_COLD_BODY system_settings& system_settings::add_condition(
    detail::function_ref<detail::routine&(world&, detail::system_parts&)> build) {
    runner_->add_condition(*system_, [&]() -> detail::routine& {
        return build(runner_->source(), system_->condition_parts);
    });
    return *this;
}

TESSERA_DETAIL_COLD_BODY detail::system_record& system_settings::changed() {
    runner_->begin_change("changed a system");
    return *system_;
}

TESSERA_DETAIL_COLD_BODY phase_settings&
phase_settings::every(std::chrono::duration<double> interval, std::size_t most_steps) {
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

TESSERA_DETAIL_COLD_BODY schedule::schedule(world& source, schedule_options options)
    : link_{detail::state_of(source)},
      runner_{detail::make<detail::frame_runner>(link_.unchecked()->memory, *link_.unchecked(),
                                                 options)} {}

TESSERA_DETAIL_COLD_BODY schedule::~schedule() {
    if (runner_ != nullptr) { detail::frame_runner::destroy(runner_); }
}

TESSERA_DETAIL_COLD_BODY bool schedule::remove(std::string_view name) {
    return runner().remove(name);
}

TESSERA_DETAIL_COLD_BODY phase_settings schedule::add_phase(std::string_view name) {
    return {runner(), runner().add_phase(name)};
}

TESSERA_DETAIL_COLD_BODY set_settings schedule::set(std::string_view name) {
    runner().begin_change("changed a set");
    return set_settings{{*runner_, runner_->members.open_set(runner_->source(), name)}};
}

TESSERA_DETAIL_COLD_BODY void schedule::set_speed(std::string_view phase, double factor) {
    if (link_.state("a schedule").is(detail::lock_frozen)) {
        detail::fail({"set_speed was called while other systems may have been running"},
                     "Call it between frames, from a command, or from a system that takes a "
                     "tessera::world&.");
    }
    if (!(factor >= 0 && factor <= 1000)) {
        detail::fail({"set_speed was given a factor that is negative, too large or not a number"},
                     "Pass one from 0 to 1,000.");
    }
    runner().members.require_phase(phase, "set_speed was given")->speed = factor;
}

TESSERA_DETAIL_BODY double schedule::speed(std::string_view phase) const {
    return runner().members.require_phase(phase, "speed was given")->speed;
}

TESSERA_DETAIL_BODY std::uint64_t schedule::skipped_commands() const {
    return runner().skipped_commands;
}

TESSERA_DETAIL_COLD_BODY tessera::plan schedule::plan() const { return runner().describe(); }

TESSERA_DETAIL_COLD_BODY std::string schedule::conflict_between(std::string_view a,
                                                                std::string_view b) const {
    return runner().describe_conflict(a, b);
}

TESSERA_DETAIL_COLD_BODY std::vector<std::string_view> schedule::systems() const {
    std::vector<std::string_view> names;
    for (const detail::system_record* each : runner().members.systems()) {
        names.push_back(each->system);
    }
    return names;
}

TESSERA_DETAIL_COLD_BODY void schedule::set_profiler(profiler* listener) {
    runner().require_idle("set the profiler");
    runner_->listener = listener;
}

TESSERA_DETAIL_COLD_BODY system_settings
schedule::add_system(std::string_view name, bool replaces,
                     detail::function_ref<void(world&, detail::system_parts&)> build) {
    detail::frame_runner& target = runner();
    const auto build_here = [&](detail::system_parts& parts) { build(target.source(), parts); };
    return {target, replaces ? target.replace(name, build_here) : target.add(name, build_here)};
}

TESSERA_DETAIL_BODY bool schedule::contains(std::string_view name) const {
    return runner().members.find(name) != nullptr;
}

TESSERA_DETAIL_BODY void schedule::enable(std::string_view name, bool on) {
    runner().require_idle("switched a system");
    runner_->members.named(name, "enable was given").enabled = on;
}

TESSERA_DETAIL_BODY bool schedule::enabled(std::string_view name) const {
    return runner().members.named(name, "enabled was given").enabled;
}

TESSERA_DETAIL_BODY double schedule::step_fraction(std::string_view phase) const {
    return runner().members.require_phase(phase, "step_fraction was given")->fraction();
}

TESSERA_DETAIL_BODY std::chrono::nanoseconds schedule::time_of(std::string_view name) const {
    runner().times_every_frame = true;
    return runner_->members.named(name, "time_of was given").time;
}

TESSERA_DETAIL_BODY void schedule::run_frame(const detail::executor_ref& threads,
                                             const std::chrono::duration<double>* elapsed) {
    runner().run(threads,
                 elapsed != nullptr ? std::optional{detail::checked_time(*elapsed, "run")}
                                    : std::nullopt,
                 nullptr);
}

TESSERA_DETAIL_BODY void schedule::run_step(std::string_view phase,
                                            const detail::executor_ref& threads,
                                            std::optional<std::chrono::duration<double>> step) {
    runner().run(threads,
                 step ? std::optional{detail::checked_time(*step, "run_phase")} : std::nullopt,
                 &*runner().members.require_phase(phase, "run_phase was given"));
}

TESSERA_DETAIL_BODY detail::frame_runner& schedule::runner() const {
    static_cast<void>(link_.state("a schedule"));
    if (runner_ == nullptr) {
        detail::fail({"a schedule was used while it was being destroyed"},
                     "Do not use it from the destructor of one of its systems.");
    }
    return *runner_;
}

} // namespace tessera
