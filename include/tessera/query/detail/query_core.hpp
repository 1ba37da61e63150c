// A cached query with its types erased.
#pragma once

#include <tessera/query/detail/seen_history.hpp>
#include <tessera/query/enumerators.hpp>
#include <tessera/world/watch.hpp>

namespace tessera::detail {

struct cached_match {
    archetype* type;
    verdict found;
};

/// The archetype layer of a cached query.
struct cached_archetypes {
    struct iterator : layer_iterator<iterator, archetype_view> {
        const world_state* state;
        const cached_match* at;
        const cached_match* last;

        archetype_view operator*() const noexcept { return view_access::view(*state, *at->type); }
        void advance() noexcept {
            ++at;
            skip();
        }
        void skip() noexcept {
            while (at != last && !filter::admits(at->found, *at->type)) { ++at; }
        }
        [[nodiscard]] bool done() const noexcept { return at == last; }
    };

    const world_state* state;
    std::span<const cached_match> matches;

    [[nodiscard]] iterator begin() const noexcept {
        iterator first{{}, state, matches.data(), matches.data() + matches.size()};
        first.skip();
        return first;
    }
    [[nodiscard]] range_end end() const noexcept { return {}; }
};

/// A term that hands something to the callable.
struct data_term {
    component_id id;
    bool writes;
    bool optional;
    std::uint8_t hint_slot;
};

/// Where one chunk keeps the values of one `data_term`.
struct binding {
    void* data = nullptr; ///< null if the chunk lacks an optional component
    presence rows;        ///< set for optional terms only
};

using chunk_visitor = function_ref<void(const chunk&, const matched_rows&)>;

/// Threads may share one if it tracks no changes and `refresh` has been called since the last
/// structural change.
class query_core {
public:
    TESSERA_DETAIL_COLD query_core(world_state& state, std::span<const term_entry> terms,
                                   query_options options)
        : link_{state}, terms_{state.memory}, ids_{state.memory}, groups_{state.memory},
          data_{state.memory}, matches_{state.memory}, watchers_{state}, history_{state} {
        terms_.append(terms);
        ids_.make_room(terms.size() * 2); // the filter points into it
        groups_.make_room(terms.size());
        const auto gather = [&](auto... kinds) {
            const std::size_t first = ids_.size();
            for (const term_entry& each : terms) {
                if (((each.kind == kinds) || ...)) { ids_.push_back(id_of(state, *each.type)); }
            }
            return id_span{ids_.view().subspan(first)};
        };
        wanted_.all = gather(role::data, role::with, role::changed, role::added);
        wanted_.none = gather(role::without);
        wanted_.changed = gather(role::changed);
        wanted_.added = gather(role::added);
        for (const term_entry& each : terms) {
            const component_id id = id_of(state, *each.type);
            if (each.kind == role::any) {
                if (each.opens_group) { groups_.push_back({ids_.end(), std::size_t{0}}); }
                ids_.push_back(id);
                groups_.back() = {groups_.back().data(), groups_.back().size() + 1};
            } else if (each.kind == role::data || each.kind == role::optional) {
                data_.push_back(
                    {id, each.writes, each.kind == role::optional, chunk::hint_slot(*each.type)});
                writes_ = writes_ || each.writes;
            }
        }
        wanted_.any = groups_.view();
        wanted_.options = options;
        wanted_.prepare(state.components);
        for (const component_id id : wanted_.changed) { watchers_.add({id, stamp_written}); }
        for (const component_id id : wanted_.added) { watchers_.add({id, stamp_added}); }
        if (!wanted_.changed.empty()) { history_.start(); }
    }
    query_core(query_core&& other) noexcept
        : link_{std::move(other.link_)}, terms_{std::move(other.terms_)},
          ids_{std::move(other.ids_)}, groups_{std::move(other.groups_)},
          data_{std::move(other.data_)}, wanted_{other.wanted_},
          matches_{std::move(other.matches_)}, cursor_{other.cursor_},
          watchers_{std::move(other.watchers_)}, history_{std::move(other.history_)},
          writes_{other.writes_}, in_run_{other.in_run_}, consumed_{other.consumed_} {
        require_idle(other.uses_.load(std::memory_order_relaxed), "a query", "moved");
    }
    query_core& operator=(query_core&& other) noexcept {
        rebuild(*this, other);
        return *this;
    }
    ~query_core() { require_idle(uses_.load(std::memory_order_relaxed), "a query", "destroyed"); }

    [[nodiscard]] TESSERA_DETAIL_INLINE world_state& state() const {
        world_state& data = link_.state("a query");
        if (history_.is_behind(data)) [[unlikely]] {
            history_.rewind(data, wanted_.since[stamp_written]);
        }
        return data;
    }
    [[nodiscard]] std::span<const term_entry> terms() const noexcept { return terms_.view(); }
    [[nodiscard]] std::span<const data_term> data() const noexcept { return data_.view(); }
    [[nodiscard]] const filter& wanted() const noexcept { return wanted_; }
    [[nodiscard]] bool tracks_changes() const noexcept {
        return !wanted_.changed.empty() || !wanted_.added.empty();
    }

    [[nodiscard]] bool writes() const noexcept { return writes_; }

    /// Refuses the query's destruction while the result lives.
    [[nodiscard]] TESSERA_DETAIL_INLINE counted_use use() const noexcept {
        return counted_use{&uses_};
    }

    /// Looks at the archetypes that are new, and returns all that can match.
    TESSERA_DETAIL_INLINE std::span<const cached_match> refresh() const {
        const world_state& data = state();
        if (!cursor_.is_current(data.listed)) { catch_up(data); }
        return matches_.view();
    }

    /// The bottom layer. The caller keeps the world from changing.
    [[nodiscard]] cached_archetypes archetypes() const {
        const std::span<const cached_match> all = refresh();
        return {link_.unchecked(), wanted_.is_quiet(*link_.unchecked()) ? all.first(0) : all};
    }

    /// Visits the matches of each chunk. It locks nothing, stamps nothing and consumes nothing.
    TESSERA_DETAIL_NOINLINE void peek(chunk_visitor visit) const {
        for (const masked_chunk& each : masked_chunk_range{chunk_range{archetypes()}, wanted_}) {
            visit(view_access::raw(each.chunk()), view_access::selection(each));
        }
    }

    /// A whole pass. `visit` finds `bindings`, one for each of `data`, set for its chunk.
    TESSERA_DETAIL_NOINLINE void pass(binding* bindings, chunk_visitor visit) const {
        {
            const pass_lock lock{state()};
            const counted_use in_use = use();
            const stamp when = begin_pass();
            bool completed = false;
            const scope_guard done{[&] { end_pass(when, completed); }};
            chunk_range chunks{archetypes()};
            matched_rows chosen;
            for (auto next = chunks.begin(); !next.done();) {
                const chunk& home = view_access::raw(*next);
                ++next;
                if (!wanted_.select(home, home.rows(), chosen)) { continue; }
                bind(home, chosen, when, bindings);
                if (!next.done() && !tracks_changes()) { prefetch(view_access::raw(*next)); }
                visit(home, chosen);
            }
            completed = true;
        }
        settle_writes();
    }

    /// Returns the stamp for the writes of a pass. Between this and `end_pass`, threads may call
    /// `wanted().select` and `bind` on different rows.
    [[nodiscard]] stamp begin_pass() const {
        world_state& data = state();
        TESSERA_DETAIL_DEBUG_CHECK(check_terms(data));
        return tracks_changes() ? data.clock.tick() : data.clock.now();
    }

    /// Finds the columns of a chunk, and stamps the rows that are about to be written. `out` may be
    /// null.
    void bind(const chunk& home, const matched_rows& chosen, stamp when,
              binding* out) const noexcept {
        for (const data_term& each : data_) {
            const column* const values = home.find(each.id, each.hint_slot);
            binding found;
            if (values != nullptr) {
                found.data = values->data;
                if (values->marks != nullptr) { bind_marks(each, *values, chosen, when, found); }
            }
            if (out != nullptr) { *out++ = found; }
        }
    }

    /// A pass that was not completed leaves its changes for the next one.
    void end_pass(stamp when, bool completed) const noexcept {
        if (!link_.is_open()) { return; }
        const world_state& data = *link_.unchecked();
        const stamp expected = tracks_changes() ? when + 1 : when;
        if (writes_ && !data.is(lock_frozen) && data.clock.now() != expected) { stamp_again(); }
        if (!completed || !tracks_changes()) { return; }
        if (in_run_) {
            consumed_ = true;
        } else {
            see_until(data, when);
        }
    }

    /// After a pass has let go of the world.
    void settle_writes() const {
        if (writes_ && !link_.unchecked()->is(lock_frozen)) { settle(*link_.unchecked()); }
    }

    /// Around one run of a system. Every pass in it sees the same changes, and if one is completed,
    /// nothing that the system wrote is reported to its next run.
    void begin_run() noexcept {
        in_run_ = true;
        consumed_ = false;
    }
    void end_run() {
        in_run_ = false;
        if (consumed_) { mark_seen(); }
    }

    void mark_seen() {
        world_state& data = state();
        see_until(data, data.clock.tick());
    }

    [[nodiscard]] TESSERA_DETAIL_NOINLINE std::size_t count() const {
        std::size_t total = 0;
        matched_rows chosen;
        for (const archetype_view each : archetypes()) {
            const archetype& type = view_access::raw(each);
            if (wanted_.takes_whole(type)) {
                total += type.size();
                continue;
            }
            for (const chunk* home : type.used_chunks()) {
                total += wanted_.select(*home, home->rows(), chosen) ? chosen.count() : 0;
            }
        }
        return total;
    }

    /// Where the first match lives; `home` is null if there is none.
    [[nodiscard]] TESSERA_DETAIL_NOINLINE location first() const {
        masked_chunk_range all{chunk_range{archetypes()}, wanted_};
        const auto at = all.begin();
        if (at.done()) { return {}; }
        return {&view_access::raw((*at).chunk()), view_access::selection(*at).run_from(0).first};
    }

    /// `home` is null unless the entity is alive and matches.
    [[nodiscard]] location find(entity handle) const {
        const location at = state().locate(handle);
        return at.home != nullptr && wanted_.matches(*link_.unchecked(), at) ? at : location{};
    }

    /// Gathers the matches for a bulk change.
    TESSERA_DETAIL_NOINLINE void select_all(selection& out, const char* action) const {
        require_unlocked(state(), action);
        matched_rows chosen;
        for (const archetype_view each : archetypes()) {
            archetype& type = view_access::raw(each);
            bool is_whole = true;
            for (const chunk* home : type.used_chunks()) {
                is_whole = is_whole && wanted_.select(*home, home->rows(), chosen) &&
                           chosen.count() == home->size;
            }
            if (is_whole) {
                out.whole.push_back(&type);
                continue;
            }
            for (const chunk* home : type.used_chunks()) {
                if (!wanted_.select(*home, home->rows(), chosen)) { continue; }
                for (row_range run = chosen.run_from(0); !run.empty();
                     run = chosen.run_from(run.last)) {
                    out.single.append({home->entities() + run.first, run.size()});
                }
            }
        }
    }

private:
    TESSERA_DETAIL_NOINLINE void catch_up(const world_state& data) const {
        cursor_.catch_up(data.listed, wanted_.candidates(data), matches_,
                         [&](const archetype_entry& each) {
                             const verdict found = wanted_.judge(data, each);
                             if (found != verdict::never) {
                                 matches_.push_back({each.type, found});
                             }
                         });
    }

    /// The processor's own prefetcher needs a few misses to find each new column.
    void prefetch(const chunk& next) const noexcept {
        constexpr std::size_t lines = 8;
        for (const data_term& each : data_) {
            const column& values = next.hinted(each.hint_slot);
            const bool is_long = std::size_t{next.size} * values.stride >= lines * cache_line;
            for (std::size_t line = 0; is_long && line < lines; ++line) {
                TESSERA_DETAIL_PREFETCH(values.data + line * cache_line);
            }
        }
    }

    TESSERA_DETAIL_NOINLINE void bind_marks(const data_term& bound, const column& values,
                                            const matched_rows& chosen, stamp when,
                                            binding& out) const noexcept {
        if (bound.optional) { out.rows = {values, wanted_.options.ignore_enable_bits}; }
        if (!bound.writes || values.stamps(stamp_written) == nullptr) { return; }
        if (out.rows.is_total()) {
            values.note(stamp_written, chosen.rows, chosen.mask_or_null(), when);
            return;
        }
        matched_rows present = chosen;
        present.keep(
            [&](block_index block, std::uint64_t bits) { return bits & out.rows.bits(block); });
        if (!present.empty()) { values.note(stamp_written, present.rows, &present.mask, when); }
    }

    /// A consumer looked during the pass, and so took rows as seen that were written afterwards.
    TESSERA_DETAIL_COLD void stamp_again() const noexcept {
        const world_state& data = *link_.unchecked();
        for (const cached_match& each : matches_) {
            if (!each.type->marked) { continue; }
            for (const chunk* home : each.type->used_chunks()) {
                matched_rows chosen;
                if (wanted_.select(*home, home->rows(), chosen)) {
                    bind(*home, chosen, data.clock.now(), nullptr);
                }
            }
        }
    }

    void check_terms(const world_state& data) const {
        for (const term_entry& each : terms_) {
            if (each.kind == role::data || each.kind == role::optional ||
                each.kind == role::changed) {
                check_access(data, *each.type, each.writes, route::query);
            }
        }
    }

    void see_until(const world_state& data, stamp when) const noexcept {
        history_.advance(data, wanted_.since[stamp_written],
                         larger(wanted_.since[stamp_written], when));
        wanted_.since[stamp_added] = larger(wanted_.since[stamp_added], when);
    }

    world_link link_; ///< first, since the buffers use the world's memory
    buffer<term_entry> terms_;
    buffer<component_id> ids_;
    buffer<id_span> groups_;
    buffer<data_term> data_;
    mutable filter wanted_;
    mutable buffer<cached_match> matches_;
    mutable archetype_cursor cursor_;
    watcher_list watchers_;
    mutable seen_history history_;
    mutable std::atomic<std::uint32_t> uses_{0};
    bool writes_ = false;
    bool in_run_ = false;
    mutable bool consumed_ = false;
};

} // namespace tessera::detail
