// A cached query with its types erased: the locks and the clock around a walk.
#pragma once

#include <tessera/query/detail/seen_history.hpp>
#include <tessera/query/detail/walk.hpp>
#include <tessera/world/watch.hpp>

namespace tessera::detail {

/// Threads may share one if it tracks no changes, or between `begin_run` and `end_run`.
class query_core {
public:
    query_core(world_state& state, slice<const term_entry> terms, query_options options,
               join_use far_use = join_use::passes);
    query_core(query_core&& other) noexcept;
    query_core& operator=(query_core&& other) noexcept;
    ~query_core();

    [[nodiscard]] TESSERA_DETAIL_INLINE world_state& state() const {
        world_state& data = link_.state("a query");
        if (history_.is_behind(data)) [[unlikely]] {
            history_.rewind(data, walk_.wanted.since[stamp_written]);
        }
        return data;
    }
    [[nodiscard]] slice<const term_entry> terms() const noexcept { return terms_.view(); }
    [[nodiscard]] slice<const data_term> data() const noexcept { return walk_.data(); }
    [[nodiscard]] const filter& wanted() const noexcept { return walk_.wanted; }
    [[nodiscard]] bool tracks_changes() const noexcept { return wanted().tracks_changes(); }

    /// Refuses the query's destruction while the result lives, and keeps its far values as they
    /// are now.
    [[nodiscard]] TESSERA_DETAIL_INLINE counted_use use() const {
        if (wanted().far_terms != nullptr) [[unlikely]] {
            // Not returned, since an iterator whose address a call has seen stays in memory.
            const counted_use opened = use_join(true);
            return counted_use{&uses_};
        }
        return counted_use{&uses_};
    }

    /// Looks at the archetypes that are new.
    TESSERA_DETAIL_INLINE void refresh() const {
        static_cast<void>(state());
        walk_.refresh();
        if (wanted().far_terms != nullptr) [[unlikely]] { use_join(false); }
    }
    /// Brings the far terms up to date, unless a pass is reading them, and keeps them so while the
    /// result lives. `news` is as for `join::refresh`.
    counted_use use_join(bool for_values, stamp news = 0) const;
    /// The filter, ready to be asked about single entities.
    [[nodiscard]] const filter& for_lookup() const {
        if (wanted().far_terms != nullptr && tracks_changes()) [[unlikely]] { refresh(); }
        return wanted();
    }
    /// The walk, up to date. The caller keeps the world from changing.
    [[nodiscard]] TESSERA_DETAIL_INLINE const query_walk& walk() const {
        refresh();
        return walk_;
    }

    [[nodiscard]] bool is_worth_reading_ahead() const {
        return walk_.may_outgrow_cache() && walk().is_worth_reading_ahead();
    }

    /// Visits the matches of each chunk. It locks nothing, stamps nothing and consumes nothing.
    void peek(chunk_visitor visit) const { walk().peek(visit); }

    /// A whole pass. `visit` finds `bindings`, one for each of `data`, set for its chunk.
    void pass(binding* bindings, pass_unit unit, chunk_visitor visit) const;

    /// Calls `walk(stamp)` with all that surrounds a whole pass.
    template <class Walk>
    TESSERA_DETAIL_INLINE void as_pass(Walk walk) const {
        {
            const pass_lock lock{state()};
            const counted_use in_use = use();
            const stamp when = begin_pass();
            bool completed = false;
            const scope_guard done{[&] { end_pass(when, completed); }};
            walk_.refresh();
            walk(when);
            completed = true;
        }
        settle_writes();
    }

    /// Refuses other passes while the result lives, unless threads can share the query.
    [[nodiscard]] counted_use keep_others_out() const noexcept {
        const bool is_shareable = !walk_.writes() && (in_run_ || !tracks_changes());
        return counted_use{is_shareable ? nullptr : &parallel_uses_};
    }

    /// Returns the stamp for the writes of a pass. Between this and `end_pass`, threads may call
    /// `wanted().select` and `bind` on different rows.
    [[nodiscard]] stamp begin_pass() const {
        world_state& data = state();
        if (parallel_uses_.load(std::memory_order_relaxed) != 0) [[unlikely]] {
            refuse_nested_pass();
        }
        TESSERA_DETAIL_DEBUG_CHECK(check_terms(data));
        if (wanted().far_terms != nullptr) [[unlikely]] { use_join(true); }
        return tracks_changes() ? data.clock.tick() : data.clock.now();
    }

    /// Finds the columns of a chunk, and stamps the rows that are about to be written.
    TESSERA_DETAIL_INLINE void bind(chunk_ref home, const matched_rows& chosen, stamp when,
                                    binding* out) const noexcept {
        walk_.bind(home, chosen, when, out);
    }
    /// For range-for, which began with `walk().start()`.
    TESSERA_DETAIL_INLINE chunk_ref next_run(run_position& at, stamp when,
                                             binding* out) const noexcept {
        return walk_.next_run(at, when, out);
    }

    /// A pass that was not completed leaves its changes for the next one.
    void end_pass(stamp when, bool completed) const noexcept {
        if (!link_.is_open()) { return; }
        const world_state& data = *link_.unchecked();
        // A consumer that looked during the pass took rows as seen that were written afterwards.
        const stamp expected = tracks_changes() ? when + 1 : when;
        if (walk_.writes() && !data.is(lock_frozen) && data.clock.now() != expected) {
            walk_.stamp_matches(data.clock.now());
        }
        if (!completed || !tracks_changes()) { return; }
        if (in_run_) {
            consumed_.store(true, std::memory_order_relaxed);
        } else {
            see_until(when);
        }
    }

    /// After a pass has let go of the world.
    void settle_writes() const {
        if (walk_.writes() && !link_.unchecked()->is(lock_frozen)) { settle(*link_.unchecked()); }
    }

    /// What was put off while a parallel pass kept the world frozen is due even if that only read.
    void settle_after_freezing() const {
        if (!walk_.writes() && link_.unchecked()->is_free()) { settle(*link_.unchecked()); }
    }

    /// Around one run of a system. Every pass in it sees the same changes, and if one is completed,
    /// nothing that the system wrote is reported to its next run.
    void begin_run() {
        static_cast<void>(state()); // so that no pass has to catch up with a restore
        in_run_ = true;
        consumed_.store(false, std::memory_order_relaxed);
    }
    void end_run() {
        in_run_ = false;
        if (consumed_) { mark_seen(); }
    }

    void mark_seen() {
        static_cast<void>(for_lookup());
        see_until(state().clock.tick());
    }

    /// `home` is null unless the entity is alive and matches.
    [[nodiscard]] location find(entity handle) const {
        const location at = state().locate(handle);
        return at.home != nullptr && for_lookup().matches(*link_.unchecked(), at) ? at : location{};
    }

    /// Refuses the terms that the running system has not declared.
    void check_terms(const world_state& data) const;

private:
    [[noreturn]] static void refuse_nested_pass();
    void see_until(stamp when) const noexcept;

    world_link link_; ///< first, since the buffers use the world's memory
    buffer<term_entry> terms_;
    mutable query_walk walk_;
    owned_join join_;
    watcher_list watchers_;
    mutable seen_history history_;
    mutable std::atomic<std::uint32_t> uses_{0};
    mutable std::atomic<std::uint32_t> parallel_uses_{0};
    bool in_run_ = false;
    mutable std::atomic<bool> consumed_{false};
};

} // namespace tessera::detail

#if !defined(TESSERA_COMPILED)
#include <tessera/query/detail/query_core.ipp>
#endif
