// A cached query built from a description.
#pragma once

#include <tessera/query/detail/indexed_archetypes.hpp>
#include <tessera/query/detail/remembered_archetypes.hpp>

namespace tessera {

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
        detail::append_far_terms(state, detail::members_of(wanted.all),
                                 detail::members_of(wanted.any), detail::members_of(wanted.none),
                                 wanted.links, terms);
        if (!detail::members_of(changed).far_terms.empty()) {
            detail::fail({"a runtime_query was given a relation term as changed"},
                         "Use a typed query with a term such as changed<via<R, T>>.");
        }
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
