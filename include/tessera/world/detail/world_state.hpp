// Everything that a world holds, at an address that never changes.
#pragma once

#include <tessera/base/warning.hpp>
#include <tessera/world/detail/attachments.hpp>
#include <tessera/world/detail/inspection.hpp>
#include <tessera/world/detail/observers.hpp>
#include <tessera/world/detail/resources.hpp>

namespace tessera::detail {

class loop_threads;

/// Why the world is not free to change.
enum world_lock : std::uint32_t {
    lock_frozen = 1,    ///< systems may be running on other threads
    lock_changing = 2,  ///< a row is half moved, and a component's own code may be running
    lock_observing = 4, ///< an observer is running, so removals wait
    lock_closed = 8,    ///< the world has been destroyed
};

/// Counters that tell higher layers whether something has happened since they last looked.
struct world_progress {
    std::uint64_t frames = 0;        ///< that have ended, of any schedule
    std::uint64_t stages = 0;        ///< the same for stages, each of which ends with its commands
    std::uint64_t settles = 0;       ///< outermost calls that published `settled`
    std::uint64_t settle_passes = 0; ///< times that they published it
};

/// A base, so that it is built before the store and destroyed after it.
struct world_memory {
    serialised_resource shared_memory;
};

/// The world and its borrowers share it, and the last of them frees it.
struct world_state : private world_memory, store {
    world_state(memory_resource& source, world& first_owner);

    std::uint32_t locks = 0;
    mutable std::atomic<std::uint32_t> passes{0}; ///< open iterations, unless frozen
    std::uint32_t batches = 0;                    ///< while not zero, observers wait
    std::uint32_t deferred_notify_depth = 0;      ///< while not zero, `settled` waits
    bool unsettled = false;                       ///< `settled` is owed
    std::uint64_t revision = 0; ///< counts the creations and additions that observers make
    mutable std::atomic<std::uint32_t> links{1};
    std::atomic<std::uint32_t> command_rounds{0};
    world* owner;
    loop_threads* threads = nullptr; ///< what `par_each` may use now
    mutable mutex catching_up;       ///< held by a query while it looks at new archetypes

    resource_table resources;
    observer_table observers;
    attachment_table attachments;
    /// Follows each outermost change, writing pass and `apply`, when the world is free again.
    signal<> settled;
    /// Come just before and just after the replacement of the whole world, of which observers hear
    /// nothing. A listener changes nothing in the world, and one of the second does not throw.
    signal<> replacing;
    signal<> replaced;
    /// Follows such a replacement, when the world is free again.
    signal<> restored;
    stamp captured_at = 0;     ///< when the world last began to serve as a baseline
    stamp replaced_at = 0;     ///< when it was last replaced
    stamp restored_moment = 0; ///< the `captured_at` that this returned to; zero if none
    std::uint64_t loads = 0;   ///< how many of the replacements came from a file
    /// Follows commands that created entities, with a visitor that makes their handles real.
    signal<reference_visitor> resolved;
    world_progress progress;
    inspection_hooks inspection;
    mutable warning_log warnings;

    buffer<entity> spare_entities;
    buffer<entity> spare_announced; ///< apart, since a nested lease allocates
    buffer<archetype*> spare_archetypes;
    buffer<component_id> spare_ids;
    buffer<void*> spare_values;
    buffer<std::byte> spare_bytes;

    [[nodiscard]] TESSERA_DETAIL_INLINE bool is(world_lock which) const noexcept {
        return (locks & which) != 0;
    }
    [[nodiscard]] TESSERA_DETAIL_INLINE bool is_free() const noexcept {
        return (locks | passes.load(std::memory_order_relaxed)) == 0;
    }

    /// False if no change can concern an observer or a type's own hook.
    [[nodiscard]] bool has_observers() const noexcept {
        return !observers.is_unused() || !components.hooked().empty();
    }

    /// Destroys the contents. Borrowers find the state empty and closed.
    void close() noexcept;

    static void release(world_state* state) noexcept;
};

/// Holds one of the locks for a scope.
class scoped_world_lock : pinned {
public:
    TESSERA_DETAIL_INLINE scoped_world_lock(world_state& state, world_lock which) noexcept
        : state_{state}, before_{state.locks} {
        state.locks = before_ | which;
    }
    TESSERA_DETAIL_INLINE ~scoped_world_lock() { state_.locks = before_; }

private:
    world_state& state_;
    std::uint32_t before_;
};

/// Refuses structural changes while it, or a copy of it, lives.
class pass_lock : public counted_use {
public:
    pass_lock() = default;
    TESSERA_DETAIL_INLINE explicit pass_lock(const world_state& state) noexcept
        : counted_use{state.is(lock_frozen) ? nullptr : &state.passes} {}
};

/// A borrower's hold on a world. It follows the world when that is moved, and refuses to be used
/// once the world has gone.
class world_link {
public:
    world_link() = default;
    explicit world_link(world_state& state) noexcept : state_{&state} { ++state.links; }
    world_link(const world_link& other) noexcept : state_{other.state_} {
        if (state_ != nullptr) { ++state_->links; }
    }
    world_link(world_link&& other) noexcept : state_{std::exchange(other.state_, nullptr)} {}
    world_link& operator=(world_link other) noexcept {
        std::swap(state_, other.state_);
        return *this;
    }
    ~world_link() { world_state::release(state_); }

    [[nodiscard]] TESSERA_DETAIL_INLINE bool is_open() const noexcept {
        return state_ != nullptr && !state_->is(lock_closed);
    }
    /// `borrower` names the caller in the refusal, as in "a query".
    [[nodiscard]] TESSERA_DETAIL_INLINE world_state& state(const char* borrower) const {
        if (!is_open()) [[unlikely]] { refuse(borrower); }
        return *state_;
    }
    /// For a caller that has checked, or can cope with a closed world.
    [[nodiscard]] TESSERA_DETAIL_INLINE world_state* unchecked() const noexcept { return state_; }

private:
    [[noreturn]] void refuse(const char* borrower) const;

    world_state* state_ = nullptr;
};

} // namespace tessera::detail

#if !defined(TESSERA_COMPILED)
#include <tessera/world/detail/world_state.ipp>
#endif
