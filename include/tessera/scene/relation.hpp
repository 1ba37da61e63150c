// Typed links between entities.
#pragma once

#include <tessera/query/access_set.hpp>
#include <tessera/scene/detail/deferred.hpp>
#include <tessera/scene/detail/link_ranges.hpp>
#include <tessera/scene/prefab.hpp>

namespace tessera {
namespace detail {

/// What is attached to a prefab becomes part of it.
TESSERA_DETAIL_NOINLINE void relate_now(world_state& state, const relation_type& type,
                                        const link_request& wanted, const char* call) {
    const link_lists links{state, type};
    check_link(state, links, wanted, call);
    if (is_same_type(*type.link, type_of<link<child_of>>) && is_prefab(state, wanted.target) &&
        !is_prefab(state, wanted.source)) {
        mark_prefab(state, wanted.source);
    }
    make_link(state, links, wanted);
    settle(state);
}

/// Returns false where commands can clash: an end has died, or the link would now close a loop.
inline bool relate_if_possible(world_state& state, const relation_type& type,
                               const link_request& wanted, const char* call) {
    if (!is_alive(state, wanted.source) || !is_alive(state, wanted.target) ||
        closes_loop({state, type}, wanted.source, wanted.target)) {
        return false;
    }
    relate_now(state, type, wanted, call);
    return true;
}

/// A link to a dead target has gone already, so only a dead source counts as skipped.
inline void unrelate_later(commands& later, const relation_type& type, entity source, entity target,
                           bool all) {
    defer(later, {source, target}, [=, &type](world_state& state, pending_entities& pending) {
        const entity from = pending.real(source);
        if (all) {
            break_links(state, {state, type}, from);
        } else {
            break_link(state, {state, type}, from, pending.real(target));
        }
        return is_alive(state, from);
    });
}

} // namespace detail

/// Links two living entities. A link that is there already gets the new data, and keeps its place.
template <class Relation>
void relate(world& in, entity source, entity target, Relation data = {}) {
    detail::relate_now(detail::state_of(in), detail::relation_of<Relation>(),
                       {source, target, detail::address_of(data)}, "relate");
}
/// Skipped if an end has died by then, or if the link would close a loop that is not allowed.
template <class Relation>
void relate(commands& later, entity source, entity target, Relation data = {}) {
    detail::defer(later, {source, target},
                  [source, target, data = std::move(data)](
                      detail::world_state& state, detail::pending_entities& pending) mutable {
                      void* const value = detail::address_of(data);
                      detail::resolve_references(pending, detail::type_of<Relation>, value);
                      return detail::relate_if_possible(
                          state, detail::relation_of<Relation>(),
                          {pending.real(source), pending.real(target), value}, "relate");
                  });
}

/// Breaks one link. Returns false if there was none.
template <class Relation>
bool unrelate(world& in, entity source, entity target) {
    detail::world_state& state = detail::state_of(in);
    return detail::break_link(state, {state, detail::relation_of<Relation>()}, source, target);
}
/// Skipped if the source has died by then.
template <class Relation>
void unrelate(commands& later, entity source, entity target) {
    detail::unrelate_later(later, detail::relation_of<Relation>(), source, target, false);
}

/// Breaks every link from a source. Returns how many there were.
template <class Relation>
std::size_t unrelate(world& in, entity source) {
    detail::world_state& state = detail::state_of(in);
    return detail::break_links(state, {state, detail::relation_of<Relation>()}, source);
}
/// Skipped if the source has died by then.
template <class Relation>
void unrelate(commands& later, entity source) {
    detail::unrelate_later(later, detail::relation_of<Relation>(), source, {}, true);
}

/// Calls `observer(source, old_target, new_target)` after `relate` or `set_parent` has given a
/// source of an exclusive relation another target. It runs as the world's own observers do.
template <class Relation, class Observer>
subscription on_retarget(world& in, Observer observer) {
    static_assert(detail::is_exclusive<Relation>,
                  "tessera: only the link of an exclusive relation gets another target");
    detail::world_state& state = detail::state_of(in);
    detail::require_unfrozen(state, "added an observer");
    return state.observers.subscribe(
        in.id_of<link<Relation>>(), detail::event_retargeted,
        [call = std::move(observer)](const detail::observer& self,
                                     detail::entity_span ends) mutable {
            for (std::size_t i = 0; i < ends.size() && self.handle != nullptr; i += 3) {
                call(ends[i], ends[i + 1], ends[i + 2]);
            }
        });
}

/// Looks up the links of one relation, in both directions. It borrows the world, costs next to
/// nothing to make, and can be a parameter of a system. A dead entity has no links.
template <class Relation>
class relation {
public:
    /// It keeps no copy, so it sees every later change.
    explicit relation(const world& over) : world_{detail::borrow(over)} {}

    /// A range of the entities that a source is linked to, oldest link first.
    [[nodiscard]] detail::linked_range targets(entity source) const {
        return {links(), source, detail::side_source};
    }
    /// A range of the entities that are linked to a target, oldest link first.
    [[nodiscard]] detail::linked_range sources(entity target) const {
        return {links(), target, detail::side_target};
    }
    /// The first of `targets`, or null.
    [[nodiscard]] entity target(entity source) const { return links().first_target(source); }

    /// Whether the two are linked, in this direction.
    [[nodiscard]] bool contains(entity source, entity target) const {
        return static_cast<bool>(holder(source, target));
    }
    /// The entity that has the `link` component and the data of a link, or null.
    [[nodiscard]] entity holder(entity source, entity target) const {
        return links().holder_of(source, target);
    }
    /// A link's data, or null if the two are not linked.
    [[nodiscard]] const Relation* try_get(entity source, entity target) const
        requires(!detail::is_tag<Relation>)
    {
        return state().owner->template try_get<const Relation>(holder(source, target));
    }

private:
    [[nodiscard]] const detail::world_state& state() const { return world_.state("a relation"); }
    [[nodiscard]] detail::link_lists links() const {
        return {state(), detail::relation_of<Relation>()};
    }

    detail::world_link world_;
};

template <class Relation>
struct system_parameter<relation<Relation>> {
    using access = access_set<const link<Relation>, const Relation>;

    explicit system_parameter(world& over) : reader_{over} {}
    relation<Relation>& get() noexcept { return reader_; }

private:
    relation<Relation> reader_;
};

} // namespace tessera
