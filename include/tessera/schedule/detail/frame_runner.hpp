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
    void add_condition(system_record& system, function_ref<routine&()> build);
    /// False if there is no such system.
    bool remove(std::string_view name);

    /// With no `elapsed`, each fixed phase takes one step.
    void run(const executor_ref& threads, std::optional<std::chrono::nanoseconds> elapsed);

    [[nodiscard]] plan describe();
    [[nodiscard]] std::string describe_conflict(std::string_view a, std::string_view b) const;

    system_table members;
    profiler* listener = nullptr;
    std::atomic<bool> times_every_frame{false}; ///< light systems too
    bool ignores_explorer_pause = false;

private:
    static constexpr std::uint64_t frames_between_samples = 128;

    void start_newcomers();
    void stop_all() noexcept;

    world_state& state_;
    listing listed_{state_.inspection.schedules, this};
    stage_runner* stages_;
    std::uint64_t frames_ = 0;
    std::uint32_t running_ = 0;
    std::uint32_t editing_ = 0; ///< a system or a condition is being built or destroyed
    bool has_newcomers_ = false;
};

} // namespace tessera::detail

#if !defined(TESSERA_COMPILED)
#include <tessera/schedule/detail/frame_runner.ipp>
#endif
