// A cached query built from a description.
#pragma once

#include <tessera/query/description.hpp>
#include <tessera/query/detail/query_core.hpp>
#include <tessera/query/detail/query_layers.hpp>

namespace tessera {
namespace detail {

/// Stands for `no_component` in a cached query: no entity ever has it.
struct unmet_component {};

/// The archetype layer of a `query_core`, which it borrows.
class remembered_archetypes {
public:
    explicit remembered_archetypes(const query_core& core) noexcept : core_{&core} {}

    /// It locks the world until it reaches the end or is destroyed.
    class iterator : public layer_iterator<iterator, archetype_view> {
    public:
        explicit iterator(const query_core& core)
            : lock_{core.state()}, use_{core.use()}, at_{core.walk().start()},
              state_{&core.state()} {
            unlock_if_done();
        }

        archetype_view operator*() const noexcept {
            return view_access::view(*state_, *at_.match().type);
        }
        void advance() noexcept {
            at_.next_archetype();
            unlock_if_done();
        }
        [[nodiscard]] bool done() const noexcept { return at_.done(); }

    private:
        void unlock_if_done() noexcept {
            if (!done()) { return; }
            lock_.unlock();
            use_.unlock();
        }

        pass_lock lock_;
        counted_use use_;
        walk_position at_;
        const world_state* state_;
    };

    [[nodiscard]] iterator begin() const { return iterator{*core_}; }
    [[nodiscard]] range_end end() const noexcept { return {}; }

    [[nodiscard]] const world_state& state() const { return core_->state(); }
    [[nodiscard]] const filter& wanted() const noexcept { return core_->wanted(); }

private:
    const query_core* core_;
};

inline void append_terms(const world_state& state, const component_set& set, role kind,
                         buffer<term_entry>& out) {
    set_members members = members_of(set);
    members.resolve(state);
    for (std::size_t i = 0; i < members.ids().size(); ++i) {
        const component_id id = members.ids()[i];
        const component_type* const type = id != no_component           ? state.components[id].type
                                           : members.types() != nullptr ? members.types()[i]
                                                                        : &type_of<unmet_component>;
        out.push_back({.type = type, .kind = kind, .opens_group = kind == role::any && i == 0});
    }
}

} // namespace detail

/// Matches as a `temp_query` does, and remembers its archetypes as a `query` does. It copies the
/// description. Its ranges borrow it, and one thread uses it at a time.
class runtime_query : public detail::query_layers<runtime_query> {
public:
    /// With `changed`, an entity also needs each of those components, added or written since the
    /// last `mark_seen`. As with the term `changed`, its neighbours may be reported too.
    runtime_query(world& over, const query_description& wanted, const component_set& changed = {})
        : core_{detail::state_of(over), terms_of(detail::state_of(over), wanted, changed).view(),
                wanted.options} {}

    /// The archetypes whose entities may match, as a range of `archetype_view`. None is empty.
    [[nodiscard]] detail::remembered_archetypes archetypes() const {
        TESSERA_DETAIL_DEBUG_CHECK(check_stamps());
        return detail::remembered_archetypes{core_};
    }

    /// Forgets the changes so far.
    void mark_seen() { core_.mark_seen(); }

private:
    friend query_layers;

    static detail::buffer<detail::term_entry> terms_of(const detail::world_state& state,
                                                       const query_description& wanted,
                                                       const component_set& changed) {
        detail::buffer<detail::term_entry> terms{state.memory};
        detail::append_terms(state, wanted.all, detail::role::with, terms);
        detail::append_terms(state, wanted.any, detail::role::any, terms);
        detail::append_terms(state, wanted.none, detail::role::without, terms);
        detail::append_terms(state, changed, detail::role::changed, terms);
        return terms;
    }

    void check_stamps() const {
        const detail::world_state& state = core_.state();
        for (const component_id id : core_.wanted().changed) {
            detail::check_access(state, *state.components[id].type, false, detail::route::world);
        }
    }

    template <class Question>
    [[nodiscard]] bool with_filter(const Question& ask) const {
        return ask(archetypes().state(), core_.wanted());
    }

    detail::query_core core_;
};

} // namespace tessera
