// What the schedules of one world share with the parameters of their systems.
#pragma once

#include <tessera/query/access_runtime.hpp>
#include <tessera/schedule/detail/durations.hpp>

namespace tessera::detail {

/// The times of the step that is running.
struct step_time {
    std::uint64_t clock = 0; ///< the key of its phase's clock
    std::chrono::nanoseconds step{0};
    std::chrono::nanoseconds real_step{0};
    std::chrono::nanoseconds real_total{0};
    double fraction = 0;
    bool is_fixed = false;
    bool lacks_time = false; ///< `step` is zero because no time was given to `run`
};

/// The function or condition whose parameters are being built.
struct parameter_origin {
    std::string_view system; ///< a view of the name in its record
    std::size_t part = 0;    ///< zero for the function, and from one for the conditions
    std::uint64_t build = 0; ///< tells a function from the one that it replaces
    const bool* schedule_has_run = nullptr;
};

/// An attachment, so no part of the world's contents.
struct schedule_board : pinned {
    explicit schedule_board(memory_resource& /*memory*/) noexcept {}

    [[nodiscard]] static schedule_board& of(world_state& state);

    step_time now;
    parameter_origin building;
    std::uint64_t builds = 0;
    std::uint64_t skipped_commands = 0;
    std::uint32_t open_frames = 0;
    std::uint32_t states_wait = 0; ///< while not zero, no state changes
    mutex kept_events;             ///< guards the resources that hold them
};

// Clocks, states and kept events are resources of the library's own, so that snapshots and saves
// cover them. Each is set when it is first needed.

/// Null if it is not set. Unless `T` is const, this counts as a write.
template <class T>
[[nodiscard]] T* find_own_resource(const world_state& state) noexcept {
    const component_id id = state.components.find(type_of<std::remove_const_t<T>>);
    return static_cast<T*>(state.resources.reach(id, !std::is_const_v<T>));
}

template <class T, class... Args>
T& open_own_resource(world_state& state, Args... args) {
    if (T* const found = find_own_resource<T>(state)) { return *found; }
    T first{args...};
    return *static_cast<T*>(state.resources.set(id_of(state, type_of<T>), &first));
}

template <class... Ts>
using own_resource_reads = access_set<reaching<access_kind::resource, const Ts>...>;

/// A few plain entries, each with a `key`. A snapshot copies it without allocating.
template <class Entry>
struct keyed_table {
    static constexpr std::size_t capacity = 64;

    [[nodiscard]] const Entry* find(std::uint64_t key) const noexcept {
        for (std::size_t at = 0; at < count; ++at) {
            if (entries[at].key == key) { return &entries[at]; }
        }
        return nullptr;
    }

    /// Appends the entry if it is new. `kind` names the entries in a refusal.
    Entry& open(std::uint64_t key, const char* kind) {
        if (const Entry* const found = find(key)) { return entries[found - entries]; }
        if (count == capacity) {
            fail({"a world has room for ", capacity, " ", kind}, "Use fewer of them.");
        }
        entries[count].key = key;
        return entries[count++];
    }

    std::size_t count = 0;
    Entry entries[capacity] = {};
};

/// Saves know a state or a kept event by the hash of its name, so two may not have the same.
void require_unique_hash(world_state& state, const component_type& type);

} // namespace tessera::detail

#if !defined(TESSERA_COMPILED)
#include <tessera/schedule/detail/schedule_board.ipp>
#endif
