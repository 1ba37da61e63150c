// One system of a schedule, with its types erased.
#pragma once

#include <tessera/schedule/detail/pass.hpp>
#include <tessera/schedule/detail/state_table.hpp>
#include <tessera/schedule/profiler.hpp>

#include <chrono>
#include <string>
#include <vector>

namespace tessera::detail {

[[nodiscard]] inline std::string in_quotes(std::string_view name) {
    return std::string{'"'}.append(name).append("\"");
}

enum class split_choice : std::uint8_t { automatic, allowed, forbidden };

/// A set is a record too: one with a name, an order and conditions, but no function.
struct system_record : system_parts, access_scope {
    /// `schedule_systems` are all those of its schedule.
    system_record(world& source, std::string_view title,
                  const buffer<system_record*>& schedule_systems)
        : system_parts{source}, name{title, &state_of(source).memory}, hash{hash_text(title)},
          phase{name.get_allocator()}, runs_before{name.get_allocator()},
          runs_after{name.get_allocator()}, access{source}, lookups{source},
          condition_parts{source}, sets{state_of(source).memory}, all_sets{state_of(source).memory},
          members{state_of(source).memory}, triggers{state_of(source).memory},
          peers_{schedule_systems} {
        system = alone.system = name;
        state = &state_of(source);
        permits = [](const access_scope& scope, component_id id, bool writes, route way) {
            const auto& self = static_cast<const system_record&>(scope);
            return self.may_reach(id, writes, way) || self.peer_may_reach(id, writes, way);
        };
    }

    /// Works out the access and builds the pass, once the parts are there.
    void complete(world& source);

    /// Takes the function that `fresh` has, and gives it the old one. If it throws, nothing
    /// changes.
    void replace_function(world& source, system_parts& fresh);

    void add_condition(routine& condition);

    /// Adds the sets that it is in, at any depth, each after those that it is nested in.
    void list_sets(buffer<system_record*>& out) const;

    [[nodiscard]] access_conflict conflict_with(const system_record& other) const noexcept;

    /// Whether its jobs touch nothing but their parameters and their own members.
    [[nodiscard]] bool is_self_contained() const noexcept {
        for (const job* each : jobs) {
            if (!each->is_self_contained && split != split_choice::allowed) { return false; }
        }
        return true;
    }

    /// Null if it can split.
    [[nodiscard]] const char* obstacle_to_splitting() const noexcept;

    void notify(parameter_event event) const;

    /// Whether it is to run now.
    [[nodiscard]] TESSERA_DETAIL_INLINE bool takes_turn() const {
        return (enabled && !is_conditional) || ask_conditions();
    }

    std::pmr::string name;
    std::uint64_t hash;
    std::pmr::string phase;
    std::pmr::vector<std::pmr::string> runs_before;
    std::pmr::vector<std::pmr::string> runs_after;
    runtime_access access;
    runtime_access lookups;          ///< all of `access` but the row that its jobs are visiting
    system_parts condition_parts;    ///< owns the conditions, which outlast a replaced function
    buffer<system_record*> sets;     ///< that it was put in
    buffer<system_record*> all_sets; ///< from `list_sets`, as of the last graph
    buffer<system_record*> members;  ///< a set's systems at any depth, as of the last graph
    buffer<state_trigger> triggers;  ///< if it has any, it runs only on those changes
    pass* rows = nullptr;
    /// Stands for it in its start and stop hooks and while its commands apply, and checks nothing.
    access_scope alone;
    std::atomic<bool> runs_in_parallel{false}; ///< right now
    std::chrono::nanoseconds time{0};
    std::size_t position = 0; ///< among the systems of its phase, while they are being ordered
    split_choice split = split_choice::automatic;
    bool enabled = true;
    bool is_conditional = false; ///< it has conditions, sets or triggers
    /// For a set, whether its conditions held in this step. For a system that has triggers, whether
    /// the change in hand is one of them.
    bool is_due = true;
    bool is_pinned = false;
    bool started = false;
    bool defers = false;
    bool runs_alone = false;
    bool looks_at_own_rows = false;

private:
    /// A computed reads stamps, but only before the pass.
    [[nodiscard]] bool reaches_visited_rows() const;

    void summarise() noexcept;

    [[nodiscard]] bool ask_conditions() const;

    /// The world itself knows no filters, so what a query declared does not open it.
    [[nodiscard]] bool may_reach(component_id id, bool writes, route way) const noexcept;

    /// A system that waits for a job system may be given the subtask of another that is running.
    [[nodiscard]] bool peer_may_reach(component_id id, bool writes, route way) const noexcept;

    const buffer<system_record*>& peers_;
    std::uint64_t reached_ = 0;
    std::uint64_t written_ = 0;
};

/// Tells the world's checks which system this thread is running.
class running_system : pinned {
public:
    TESSERA_DETAIL_INLINE explicit running_system(const access_scope& scope) noexcept
        : outer_{current_system} {
        current_system = &scope;
    }
    TESSERA_DETAIL_INLINE ~running_system() { current_system = outer_; }

private:
    const named_system* outer_;
};

class profiled_scope : pinned {
public:
    profiled_scope(profiler* listener, std::string_view name) noexcept
        : listener_{listener}, name_{name} {
        if (listener_ != nullptr) { listener_->begin(name_); }
    }
    ~profiled_scope() {
        if (listener_ != nullptr) { listener_->end(name_); }
    }

private:
    profiler* listener_;
    std::string_view name_;
};

} // namespace tessera::detail

#if !defined(TESSERA_COMPILED)
#include <tessera/schedule/detail/system.ipp>
#endif
