// One system of a schedule, with its types erased.
#pragma once

#include <tessera/schedule/detail/handle_fixer.hpp>
#include <tessera/schedule/detail/pass.hpp>

#include <chrono>
#include <string>
#include <vector>

namespace tessera::detail {

[[nodiscard]] inline std::string in_quotes(std::string_view name) {
    return std::string{'"'}.append(name).append("\"");
}

/// A run is its conditions, its `openers`, its pass if it has jobs, and its `closers`. A plain
/// function is a lone opener.
struct system_parts : pinned {
    explicit system_parts(world& source) : system_parts{source, state_of(source).memory} {}

    /// Takes over all of `other`'s routines and jobs or, if memory runs out, none.
    void adopt(system_parts& other) {
        const auto each_list = [&](auto use) {
            use(openers, other.openers);
            use(jobs, other.jobs);
            use(closers, other.closers);
            use(starters, other.starters);
            use(stoppers, other.stoppers);
        };
        declared.add(other.declared);
        each_list([](auto& own, auto& taken) { own.make_room(taken.size()); });
        objects.adopt(other.objects);
        each_list([](auto& own, auto& taken) {
            own.append(taken.view());
            taken.clear();
        });
    }

    /// Visits what takes part in a run, in the order that it does.
    template <class Visitor>
    void for_each_holder(Visitor visit) const {
        for (routine* each : conditions) { visit(*each); }
        for (routine* each : openers) { visit(*each); }
        for (job* each : jobs) { visit(*each); }
        for (routine* each : closers) { visit(*each); }
    }

    buffer<routine*> conditions;
    buffer<routine*> openers;
    buffer<job*> jobs;
    buffer<routine*> closers;
    buffer<routine*> starters;
    buffer<routine*> stoppers;
    runtime_access declared; ///< apart from that of the parameters
    keeper objects;

private:
    system_parts(world& source, memory_resource& memory)
        : conditions{memory}, openers{memory}, jobs{memory}, closers{memory}, starters{memory},
          stoppers{memory}, declared{source}, objects{memory} {}
};

enum class split_choice : std::uint8_t { automatic, allowed, forbidden };

struct system_record : system_parts, access_scope {
    /// `schedule_systems` are all those of its schedule.
    system_record(world& source, std::string_view title,
                  const buffer<system_record*>& schedule_systems)
        : system_parts{source}, name{title, &state_of(source).memory}, hash{hash_text(title)},
          phase{name.get_allocator()}, runs_before{name.get_allocator()},
          runs_after{name.get_allocator()}, access{source}, lookups{source},
          peers_{schedule_systems} {
        system = alone.system = name;
        state = &state_of(source);
        permits = [](const access_scope& scope, component_id id, bool writes, route way) {
            const auto& self = static_cast<const system_record&>(scope);
            return self.may_reach(id, writes, way) || self.peer_may_reach(id, writes, way);
        };
    }

    /// Works out the access and builds the pass, once the parts are there.
    void complete(world& source) {
        lookups.add(declared);
        for (const job* each : jobs) { each->declare(lookups); }
        if (!jobs.empty()) {
            rows = &objects.keep<pass>(source, jobs.view());
            access.add(rows->access());
            looks_at_own_rows = reaches_visited_rows();
        }
        for (const routine* each : openers) { each->declare(lookups); }
        for (const routine* each : closers) { each->declare(lookups); }
        access.add(lookups);
        summarise();
        bool stores_handles = false;
        for (const access_entry& each : entries_of(access)) {
            stores_handles = stores_handles || handle_fixer::concerns(each);
        }
        if (defers && stores_handles) {
            objects.keep<handle_fixer>(state_of(source), entries_of(access), alone);
        }
    }

    void add_condition(routine& condition) {
        condition.declare(lookups);
        condition.declare(access);
        conditions.push_back(&condition);
        summarise();
    }

    [[nodiscard]] access_conflict conflict_with(const system_record& other) const noexcept {
        if (!runs_alone && !other.runs_alone &&
            ((written_ & other.reached_) | (reached_ & other.written_)) == 0) {
            return {};
        }
        return find_conflict(entries_of(access), entries_of(other.access));
    }

    /// Whether its jobs touch nothing but their parameters and their own members.
    [[nodiscard]] bool is_self_contained() const noexcept {
        for (const job* each : jobs) {
            if (!each->is_self_contained && split != split_choice::allowed) { return false; }
        }
        return true;
    }

    /// Null if it can split.
    [[nodiscard]] const char* obstacle_to_splitting() const noexcept {
        if (rows == nullptr) { return "it is not per entity"; }
        if (is_pinned || runs_alone) { return "it stays on the calling thread"; }
        if (split == split_choice::forbidden) { return "it was told not to"; }
        for (const job* each : jobs) {
            if (!each->is_const) { return "it has mutable state"; }
            if (!each->parameters_split) { return "a parameter cannot be shared"; }
        }
        if (looks_at_own_rows) { return "it reaches other entities' copies of what it writes"; }
        if (!is_self_contained()) { return "it may hold a pointer or reference"; }
        for (const job* each : jobs) {
            if (each->may_have_mutable_member && split != split_choice::allowed) {
                return "it may have a mutable member";
            }
        }
        return nullptr;
    }

    void notify(parameter_event event) const {
        for_each_holder([&](parameter_holder& each) { each.notify(event); });
    }

    /// Whether it is to run now.
    [[nodiscard]] TESSERA_DETAIL_INLINE bool takes_turn() const {
        return (enabled && conditions.empty()) || ask_conditions();
    }

    std::pmr::string name;
    std::uint64_t hash;
    std::pmr::string phase;
    std::pmr::vector<std::pmr::string> runs_before;
    std::pmr::vector<std::pmr::string> runs_after;
    runtime_access access;
    runtime_access lookups; ///< all of `access` but the row that its jobs are visiting
    pass* rows = nullptr;
    /// Stands for it in its start and stop hooks and while its commands apply, and checks nothing.
    access_scope alone;
    std::atomic<bool> runs_in_parallel{false}; ///< right now
    std::chrono::nanoseconds time{0};
    std::size_t position = 0; ///< among the systems of its phase, while they are being ordered
    split_choice split = split_choice::automatic;
    bool enabled = true;
    bool is_pinned = false;
    bool started = false;
    bool defers = false;
    bool runs_alone = false;
    bool looks_at_own_rows = false;

private:
    /// A computed reads stamps, but only before the pass.
    [[nodiscard]] bool reaches_visited_rows() const {
        buffer<access_entry> during_pass{state->memory};
        during_pass.append(entries_of(lookups));
        during_pass.erase_if(
            [](const access_entry& each) { return each.mode == access_mode::read_stamps; });
        return find_conflict(entries_of(rows->access()), during_pass.view()).found;
    }

    void summarise() noexcept {
        for_each_holder([&](const parameter_holder& each) { defers = defers || each.defers; });
        runs_alone = claims_world(entries_of(access));
        for (const access_entry& entry : entries_of(access)) {
            const std::uint64_t bit = std::uint64_t{1} << (entry.type->identity.digest.family % 64);
            reached_ |= entry.reaches() ? bit : 0;
            written_ |= entry.writes() ? bit : 0;
        }
    }

    [[nodiscard]] TESSERA_DETAIL_NOINLINE bool ask_conditions() const {
        bool wanted = enabled;
        for (routine* each : conditions) {
            if (wanted) {
                wanted = each->run();
            } else {
                each->notify(parameter_event::skip);
            }
        }
        if (!wanted) { notify(parameter_event::skip); }
        return wanted;
    }

    /// The world itself knows no filters, so what a query declared does not open it.
    [[nodiscard]] bool may_reach(component_id id, bool writes, route way) const noexcept {
        const auto kind = way == route::resource ? access_kind::resource : access_kind::component;
        return runs_alone ||
               (id != no_component && grants(entries_of(access), kind, *state->components[id].type,
                                             writes, way == route::world));
    }

    /// A system that waits for a job system may be given the subtask of another that is running.
    [[nodiscard]] bool peer_may_reach(component_id id, bool writes, route way) const noexcept {
        for (const system_record* peer : peers_) {
            if (peer->runs_in_parallel.load(std::memory_order_relaxed) &&
                peer->may_reach(id, writes, way)) {
                return true;
            }
        }
        return false;
    }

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

} // namespace tessera::detail
