// Runs frames: phases, stages, and the commands between them.
#pragma once

#include <tessera/schedule/detail/executor_ref.hpp>
#include <tessera/schedule/detail/system_table.hpp>
#include <tessera/schedule/frame_runner.hpp>
#include <tessera/schedule/plan.hpp>

#include <optional>

namespace tessera::detail {

class stage_runner;

/// All of a schedule, at an address that never changes.
class frame_runner : pinned {
public:
    frame_runner(world_state& state, schedule_options options);
    ~frame_runner();

    /// Stops the systems, last first, and frees the runner. What a stop hook throws is printed.
    static void destroy(frame_runner*& doomed) noexcept;

    /// Refuses a change during a frame. The graph is built again when it is next needed.
    void begin_change(const char* action);
    void require_idle(const char* action) const;

    [[nodiscard]] world& source() const { return *world_link{state_}.state("a schedule").owner; }

    /// `build` gives the system its parts.
    system_record& add(std::string_view name, function_ref<void(system_parts&)> build);
    system_record& replace(std::string_view name, function_ref<void(system_parts&)> build);
    void add_condition(system_record& system, function_ref<routine&()> build);
    /// False if there is no such system.
    bool remove(std::string_view name);

    phase_record& add_phase(std::string_view name);

    /// With no `elapsed`, each fixed phase takes one step. With `only`, that phase takes one step
    /// and the others none.
    void run(const executor_ref& threads, std::optional<std::chrono::nanoseconds> elapsed,
             const phase_record* only);

    [[nodiscard]] plan describe();
    /// Unlike `describe`, it neither refuses nor warns. It is empty from a change to the next run.
    [[nodiscard]] plan present_plan();
    [[nodiscard]] std::string describe_conflict(std::string_view a, std::string_view b) const;

    system_table members;
    std::uint64_t skipped_commands = 0;
    profiler* listener = nullptr;
    std::atomic<bool> times_every_frame{false}; ///< light systems too
    bool ignores_explorer_pause = false;

private:
    static constexpr std::uint64_t frames_between_samples = 128;

    /// Runs `build`, whose parameters can then learn which system they are for.
    void build_for(const system_record& system, std::size_t part, function_ref<void()> build);
    void name_clock(phase_record& phase) const noexcept;

    void start_newcomers();
    void stop(system_record& system);
    void stop_all() noexcept;
    void discard_everything() noexcept;

    /// Without `until_settled`, a state that an entry system asks for waits for the next call.
    void change_states(const executor_ref& threads, bool until_settled);
    /// Runs the systems that wait for a change, which any schedule of the world may be making.
    void run_state_systems(state_trigger change, const executor_ref& threads);
    /// `frame` has the times of the frame as a whole.
    void run_phases(const executor_ref& threads, const step_time& frame, bool has_elapsed,
                    const phase_record* only);
    void run_stages(const phase_record& phase, const executor_ref& threads);

    world_state& state_;
    schedule_board& board_;
    listing listed_{state_.inspection.schedules, this};
    stage_runner* stages_;
    std::uint64_t frames_ = 0;
    std::uint32_t running_ = 0;
    std::uint32_t editing_ = 0; ///< a system or a condition is being built or destroyed
    std::uint64_t real_nanoseconds_ = 0;
    std::chrono::nanoseconds real_total_{0}; ///< of its latest frame, which may have been nested
    bool has_newcomers_ = false;
    bool has_run_ = false;
    bool is_sampling_ = false; ///< light systems are timed in this frame
};

} // namespace tessera::detail

#if !defined(TESSERA_COMPILED)
#include <tessera/schedule/detail/frame_runner.ipp>
#endif
