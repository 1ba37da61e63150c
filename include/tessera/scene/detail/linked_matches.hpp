// What `where` returns: the matches of a query among the sources of one target.
#pragma once

#include <tessera/query/detail/far_loops.hpp>
#include <tessera/scene/detail/link_join.hpp>
#include <tessera/scene/detail/link_ranges.hpp>
#include <tessera/scene/link.hpp>

namespace tessera::detail {

/// The relation whose `link` component has this id. Any other id is refused.
[[nodiscard]] const relation_type& relation_with_link(const world_state& state, component_id id);

/// Whether a living entity matches by the chosen link, which it has.
[[nodiscard]] bool matches_by(const world_state& state, const filter& wanted, row_ref source,
                              link_choice chosen) noexcept;

/// The sources of a target that match, oldest link first. It locks the world until it reaches the
/// end or is destroyed.
class matching_sources : public layer_iterator<matching_sources, entity> {
public:
    matching_sources(const world_state& state, const filter& wanted, link_choice chosen)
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

private:
    void skip();

    const world_state* state_;
    const filter* wanted_;
    link_choice chosen_;
    pass_lock lock_;
    linked_range::iterator sources_;
    row_ref row_;
};

/// One pass over those of a typed query. It leaves the query's `changed` terms as they are.
class linked_pass {
public:
    linked_pass(const query_core& core, link_choice chosen);
    linked_pass(linked_pass&& other) noexcept
        : core_{other.core_}, lock_{std::move(other.lock_)}, use_{std::move(other.use_)},
          sources_{std::move(other.sources_)}, gathered_{std::move(other.gathered_)},
          row_{other.row_}, visits_{other.visits_}, stamped_{std::exchange(other.stamped_, 0)} {}
    linked_pass& operator=(linked_pass&& other) noexcept {
        rebuild(*this, other);
        return *this;
    }
    ~linked_pass() { stamp_again(); }

    /// Moves to the next visit. If there is none, it lets go of the world and returns false.
    bool next();
    /// Finds the columns of the visit's row, and stamps those that it may write.
    void bind(binding* out) noexcept;

    [[nodiscard]] row_ref row() const noexcept { return row_; }
    /// The visit's far values, of which there are `width`.
    [[nodiscard]] const void* const* values(std::size_t width) const noexcept {
        return gathered_.list->values.data() + (visits_ - 1) * width;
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

/// The matches of a typed query that have a link to one target. It borrows the query.
template <class Loops>
class linked_query {
public:
    using value_type = typename Loops::row;

    linked_query(const query_core& core, link_choice chosen) noexcept
        : core_{&core}, chosen_{chosen} {}

    /// It locks the world until it reaches the end or is destroyed.
    class iterator : public layer_iterator<iterator, typename Loops::row> {
    public:
        iterator(const query_core& core, link_choice chosen) : pass_{core, chosen} { advance(); }

        typename Loops::row operator*() const noexcept {
            return with_bindings([&](const binding* own) {
                return Loops::row_at(pass_.row().home.entities().data(), own, pass_.row().row);
            });
        }
        void advance() {
            if (pass_.next()) { pass_.bind(bound_); }
        }
        [[nodiscard]] bool done() const noexcept { return !pass_.row(); }

    private:
        friend linked_query;

        template <class Use>
        decltype(auto) with_bindings(Use use) const {
            if constexpr (requires { Loops::far_width; }) {
                return Loops::with_visit(bound_, pass_.values(Loops::far_width), use);
            } else {
                return use(+bound_);
            }
        }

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
        matched_rows one;
        for (iterator at = begin(); !at.done(); at.advance()) {
            const row_ref source = at.pass_.row();
            one.rows = {source.row, source.row + 1};
            at.with_bindings([&](const binding* own) {
                if constexpr (requires { Loops::far_width; }) {
                    Loops::found::each(source.home, one, own, function);
                } else {
                    Loops::each(source.home, one, own, function);
                }
            });
        }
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
               matches_by(state, core_->for_lookup(), row_of(state, source), chosen_);
    }

private:
    const query_core* core_;
    link_choice chosen_;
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
        return {core, {&relation_of<Relation>(), target}};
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
