// Typed links between entities.
#pragma once

#include <tessera/scene/detail/link_changes.hpp>

namespace tessera {

/// Links two living entities. A link that is there already gets the new data, and keeps its place.
template <class Relation>
void relate(world& in, entity source, entity target, Relation data = {}) {
    detail::relate_now(detail::state_of(in), detail::relation_of<Relation>(),
                       {source, target, detail::address_of(data)}, "relate");
}
/// Records a link. It is skipped if an end has died by then, or if the link would close a loop that
/// is not allowed.
template <class Relation>
void relate(commands& later, entity source, entity target, Relation data = {}) {
    detail::defer_made(later, {source, target}, [&] {
        return [source, target, data = std::move(data)](detail::world_state& state,
                                                        detail::pending_entities& pending) mutable {
            void* const value = detail::address_of(data);
            detail::resolve_references(pending, detail::type_of<Relation>, value);
            return detail::relate_if_possible(state, detail::relation_of<Relation>(),
                                              {pending.real(source), pending.real(target), value},
                                              "relate");
        };
    });
}

/// Breaks one link. Returns false if there was none.
template <class Relation>
bool unrelate(world& in, entity source, entity target) {
    detail::world_state& state = detail::state_of(in);
    return detail::break_link(state, {state, detail::relation_of<Relation>()}, source, target);
}
/// Records the breaking of one link. It is skipped if the source has died by then.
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
/// Records the breaking of every link from a source. It is skipped if that has died by then.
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
    /// The entity that a source was linked to first, or null.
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
    static constexpr bool splittable = true;

    explicit system_parameter(world& over) : reader_{over} {}
    relation<Relation>& get() noexcept { return reader_; }

private:
    relation<Relation> reader_;
};

} // namespace tessera
