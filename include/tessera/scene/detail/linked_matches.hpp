// What `where` returns: the matches of a query among the sources of one target.
#pragma once

#include <tessera/query/detail/far_loops.hpp>
#include <tessera/query/detail/parallel_pass.hpp>
#include <tessera/scene/detail/link_join.hpp>
#include <tessera/scene/detail/link_ranges.hpp>
#include <tessera/scene/detail/term_paths.hpp>

namespace tessera::detail {

class group_source;

/// The relation whose `link` component has this id. Any other id is refused.
[[nodiscard]] const relation_type& relation_with_link(const world_state& state, component_id id);

/// The sources of a target that match, oldest link first. It locks the world until it reaches the
/// end or is destroyed.
template <class Lazy>
class basic_matching_sources : public layer_iterator<basic_matching_sources<Lazy>, entity> {
public:
    basic_matching_sources(const world_state& state, const filter& wanted, link_choice chosen)
        : state_{&state}, wanted_{&wanted}, chosen_{chosen}, lock_{state},
          sources_{link_lists{state, *chosen.relation}, chosen.target, side_target} {
        skip();
    }

    entity operator*() const noexcept { return *sources_; }
    [[nodiscard]] row_ref row() const noexcept { return row_; }
    void advance() {
        sources_.advance();
        skip();
    }
    [[nodiscard]] bool done() const noexcept { return sources_.done(); }

    /// Whether a living entity matches by the chosen link, which it has.
    [[nodiscard]] static bool matches_by(const world_state& state, const filter& wanted,
                                         row_ref source, link_choice chosen) noexcept;

private:
    void skip();

    const world_state* state_;
    const filter* wanted_;
    link_choice chosen_;
    pass_lock lock_;
    linked_range::iterator sources_;
    row_ref row_;
};
using matching_sources = basic_matching_sources<lazy>;

/// One pass over those of a typed query. It leaves the query's `changed` terms as they are.
template <class Lazy>
class basic_linked_pass {
public:
    basic_linked_pass(const query_core& core, link_choice chosen);
    basic_linked_pass(basic_linked_pass&& other) noexcept
        : core_{other.core_}, lock_{std::move(other.lock_)}, use_{std::move(other.use_)},
          sources_{std::move(other.sources_)}, gathered_{std::move(other.gathered_)},
          row_{other.row_}, visits_{other.visits_}, stamped_{std::exchange(other.stamped_, 0)} {}
    basic_linked_pass& operator=(basic_linked_pass&& other) noexcept {
        rebuild(*this, other);
        return *this;
    }
    ~basic_linked_pass() { stamp_again(); }

    /// Moves to the next visit. If there is none, it lets go of the world and returns false.
    bool next();
    /// Finds the columns of the visit's row, and stamps those that it may write.
    void bind(binding* out) noexcept;

    [[nodiscard]] row_ref row() const noexcept { return row_; }
    /// The visit's far values, if the query has any.
    [[nodiscard]] const void* const* values() const noexcept {
        return gathered_.list != nullptr ? gathered_.list->values_of(visits_ - 1) : nullptr;
    }

private:
    /// A query with far terms finds all its visits first, so that its own writes do not show.
    struct borrowed_list {
        borrowed_list() = default;
        borrowed_list(borrowed_list&& other) noexcept
            : owner{other.owner}, list{std::exchange(other.list, nullptr)} {}
        ~borrowed_list() { give_back(); }
        void give_back() noexcept {
            if (list != nullptr) { owner->give_back(std::exchange(list, nullptr)); }
        }

        link_join* owner = nullptr;
        visit_list* list = nullptr;
    };

    /// For a consumer that has looked between the row's stamp and its write.
    void stamp_again() noexcept;

    const query_core* core_;
    pass_lock lock_;
    counted_use use_;
    matching_sources sources_;
    borrowed_list gathered_;
    row_ref row_;
    std::size_t visits_ = 0;
    stamp stamped_ = 0; ///< zero unless the row has been bound
};
using linked_pass = basic_linked_pass<lazy>;

/// The same pass in pieces, for threads. They follow one another in the order of the links, and an
/// entity's visits stay in one.
template <class Lazy>
class basic_linked_pieces : pinned {
public:
    basic_linked_pieces(const query_core& core, link_choice chosen);

    [[nodiscard]] std::uint32_t pieces() const noexcept { return pieces_; }

    /// The whole pass. `piece` is called on any threads, and calls `visit`.
    void run(function_ref<void(std::uint32_t)> piece);

    /// Calls `visitor(row, far values)` for each visit of a piece, with `bindings` set.
    void visit(std::uint32_t piece, binding* bindings,
               function_ref<void(row_ref, const void* const*)> visitor) const;

private:
    [[nodiscard]] std::size_t start_of(std::uint32_t piece) const noexcept;

    const query_core& core_;
    visit_list visits_;
    std::uint32_t pieces_ = 0;
    stamp when_ = 0;
};
using linked_pieces = basic_linked_pieces<lazy>;

/// The matches of a typed query that have a link to one target. It borrows the query.
template <class Loops>
class linked_query {
public:
    using value_type = typename Loops::row;

    /// `path` leads along a link of the chosen relation, and asks who is there.
    linked_query(const query_core& core, link_choice chosen, const far_path* path) noexcept
        : core_{&core}, chosen_{chosen}, path_{path} {}

    /// It locks the world until it reaches the end or is destroyed.
    class iterator : public layer_iterator<iterator, typename Loops::row> {
    public:
        iterator(const query_core& core, link_choice chosen) : pass_{core, chosen} { advance(); }

        typename Loops::row operator*() const noexcept {
            return with_visit(bound_, pass_.values(), [&](const binding* own) {
                return Loops::row_at(pass_.row().home.entities().data(), own, pass_.row().row);
            });
        }
        void advance() {
            if (pass_.next()) { pass_.bind(bound_); }
        }
        [[nodiscard]] bool done() const noexcept { return !pass_.row(); }

    private:
        friend linked_query;

        linked_pass pass_;
        binding bound_[Loops::width + 1];
    };

    /// Starts a pass, for range-for.
    [[nodiscard]] iterator begin() const { return {*core_, chosen_}; }
    /// The sentinel for `begin`.
    [[nodiscard]] range_end end() const noexcept { return {}; }

    /// Calls `function` as the query's own `each` does, oldest link first.
    template <class Function>
    void each(Function&& function) const {
        for (iterator at = begin(); !at.done(); at.advance()) {
            call(at.pass_.row(), at.bound_, at.pass_.values(), function);
        }
    }

    /// Calls `function` as `each` does, but on several threads at once. Each call allocates a list
    /// of the matches.
    template <class Function>
    void par_each(const Function& function) const {
        linked_pieces all{*core_, chosen_};
        all.run([&](std::uint32_t piece) { call_for_piece(all, piece, function); });
    }
    /// Calls `function(mine, ...)` for each match, on several threads at once. What it records in
    /// the commands `mine` joins `later` in the order of the links.
    template <std::same_as<commands> Commands, class Function>
    void par_each(Commands& later, const Function& function) const {
        linked_pieces all{*core_, chosen_};
        piece_commands<Commands> recorded{later, all.pieces()};
        all.run([&](std::uint32_t piece) {
            recorded.record(piece,
                            [&](Commands& mine) { call_for_piece(all, piece, function, mine); });
        });
        recorded.join();
    }
    /// Runs either form of `par_each` on this executor, for use outside a schedule.
    template <offers_threads Executor, class... Arguments>
    void par_each(Executor& threads, Arguments&&... arguments) const {
        executor_loan<Executor>::during(core_->state(), threads, [&] { par_each(arguments...); });
    }

    /// How many visits `each` would make.
    [[nodiscard]] std::size_t count() const {
        std::size_t total = 0;
        for (linked_pass pass{*core_, chosen_}; pass.next();) { ++total; }
        return total;
    }
    /// Whether no source matches.
    [[nodiscard]] bool empty() const {
        return matching_sources{core_->state(), core_->for_lookup(), chosen_}.done();
    }
    /// Whether the entity has a link to the target, and matches by it.
    [[nodiscard]] bool contains(entity source) const {
        const world_state& state = core_->state();
        return link_lists{state, *chosen_.relation}.holder_of(source, chosen_.target) &&
               matching_sources::matches_by(state, core_->for_lookup(), row_of(state, source),
                                            chosen_);
    }

private:
    friend class group_source;

    /// A term that matches the sources of the target.
    [[nodiscard]] term_entry as_term() const noexcept {
        return {.type = chosen_.relation->link,
                .kind = role::far_filter,
                .path = path_,
                .sought = chosen_.target};
    }

    /// Calls `use` with the bindings of one visit, and returns what that does.
    template <class Use>
    static decltype(auto) with_visit(const binding* bound,
                                     [[maybe_unused]] const void* const* values, Use use) {
        if constexpr (requires { Loops::far_width; }) {
            return Loops::with_visit(bound, values, use);
        } else {
            return use(bound);
        }
    }

    template <class Function, class... Leading>
    static void call(row_ref source, const binding* bound, const void* const* values,
                     Function& function, Leading&... leading) {
        matched_rows one;
        one.rows = {source.row, source.row + 1};
        with_visit(bound, values, [&](const binding* own) {
            if constexpr (requires { Loops::far_width; }) {
                Loops::found::each(source.home, one, own, function, leading...);
            } else {
                Loops::each(source.home, one, own, function, leading...);
            }
        });
    }

    template <class Function, class... Leading>
    static void call_for_piece(const linked_pieces& all, std::uint32_t piece,
                               const Function& function, Leading&... leading) {
        binding bound[Loops::width + 1];
        all.visit(piece, bound, [&](row_ref source, const void* const* values) {
            call(source, bound, values, function, leading...);
        });
    }

    const query_core* core_;
    link_choice chosen_;
    const far_path* path_;
};

/// The same for a temp or run-time query, as a range of `entity`. `Bottom` is its archetype layer.
template <class Bottom>
class linked_entities {
public:
    linked_entities(Bottom&& bottom, link_choice chosen)
        : bottom_{std::move(bottom)}, chosen_{chosen} {}

    [[nodiscard]] matching_sources begin() const {
        return {bottom_.state(), bottom_.wanted(), chosen_};
    }
    [[nodiscard]] range_end end() const noexcept { return {}; }

private:
    Bottom bottom_;
    link_choice chosen_;
};

template <class Relation>
struct sources_by {
    template <class Loops>
    static linked_query<Loops> of_typed(const query_core& core, entity target) noexcept {
        using asks_who = following<Relation, last_step<step_kind::is_sought, void, void>>;
        return {core, {&relation_of<Relation>(), target}, asks_who::first_step()};
    }
    template <class Bottom>
    static linked_entities<Bottom> of(Bottom bottom, entity target) {
        return {std::move(bottom), {&relation_of<Relation>(), target}};
    }
};

template <>
struct sources_by<component_id> {
    template <class Bottom>
    static linked_entities<Bottom> of(Bottom bottom, component_id link, entity target) {
        const link_choice chosen{&relation_with_link(bottom.state(), link), target};
        return {std::move(bottom), chosen};
    }
};

} // namespace tessera::detail

#if !defined(TESSERA_COMPILED)
#include <tessera/scene/detail/linked_matches.ipp>
#endif
