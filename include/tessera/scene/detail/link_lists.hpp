// How links are stored, with the relation's type erased.
//
// Each link is a sparse component of a *holder*: the source itself if the relation is exclusive and
// has no data, and otherwise an entity of its own. Handles thread the holders into a list for each
// target and a list for each source. So a relation is plain data in the world, with no index to
// rebuild when the world is restored, copied or loaded.
#pragma once

#include <tessera/scene/detail/stages.hpp>
#include <tessera/world/world.hpp>

namespace tessera::detail {

/// Which end of a link, and so which of its two lists.
enum side : std::uint8_t { side_source, side_target };

struct list_node {
    entity previous;
    entity next;
};

struct list_ends {
    entity first;
    entity last;
    std::uint64_t count = 0;
};

struct link_fields {
    entity ends[2];
    list_node lists[2];

    /// A link that is cut is in no list, and waits to be removed.
    [[nodiscard]] bool is_cut(entity holder) const noexcept {
        return lists[side_target].next == holder;
    }
};

struct relation_type {
    std::string_view name;
    const component_type* link = nullptr;
    /// The types of the lists' ends. A source that holds its own link has none.
    const component_type* lists[2] = {};
    const component_type* data = nullptr; ///< null for a tag
    bool exclusive = false;
    bool acyclic = false;
    bool destroys_source = false;

    [[nodiscard]] bool has_link_entities() const noexcept { return lists[side_source] != nullptr; }
};

/// What the `relation_info` of each of a relation's component types points to.
struct relation_hooks : link_hooks {
    const relation_type& (*relation)() noexcept;
};

/// Null unless the type is a link or the ends of a list.
[[nodiscard]] inline const relation_type* relation_behind(const component_type& type) noexcept {
    const auto* const hooks = static_cast<const link_hooks*>(type.relation_info);
    return hooks != nullptr ? &static_cast<const relation_hooks*>(hooks)->relation() : nullptr;
}

/// Calls `visit(relation, part)` with the type of each link and each list that a living entity has.
template <class Visitor>
void for_each_link_part(const world_state& state, entity owner, Visitor visit) {
    row_of(state, owner).for_each_sparse([&](column_ref values) {
        if (const relation_type* const relation = relation_behind(values.type())) {
            visit(*relation, values.type());
        }
    });
}

/// One relation in one world. It allocates nothing and calls no observer.
class link_lists {
public:
    link_lists(const world_state& state, const relation_type& type) noexcept
        : state_{&state}, type_{&type}, links_{state, *type.link} {
        for (const side end : {side_source, side_target}) {
            if (type.lists[end] != nullptr) { lists_[end] = {state, *type.lists[end]}; }
        }
    }

    [[nodiscard]] const relation_type& type() const noexcept { return *type_; }

    /// Whether an observer wants to hear when a link gets another target. Some link exists.
    [[nodiscard]] bool is_retargeting_observed() const noexcept {
        const component_id id = links_.id(*state_);
        return state_->observers.heard(id, event_replaced) != nullptr ||
               state_->observers.heard(id, event_retargeted) != nullptr;
    }

    /// Null if the entity holds no link. It may be cut.
    [[nodiscard]] const link_fields* stored_in(entity holder) const noexcept {
        return static_cast<link_fields*>(links_.find(*state_, holder));
    }
    /// Null if the entity holds no link, or one that is cut.
    [[nodiscard]] const link_fields* link_in(entity holder) const noexcept {
        const link_fields* const link = stored_in(holder);
        return link != nullptr && !link->is_cut(holder) ? link : nullptr;
    }
    /// For a holder that a list names.
    [[nodiscard]] const link_fields& listed(entity holder) const {
        const link_fields* const link = link_in(holder);
        if (link == nullptr) { refuse_damage(holder); }
        return *link;
    }

    /// The holders of the links that have `owner` at one end.
    [[nodiscard]] list_ends list_of(entity owner, side end) const noexcept {
        if (type_->lists[end] == nullptr) {
            return link_in(owner) != nullptr ? list_ends{owner, owner, 1} : list_ends{};
        }
        const void* const list = lists_[end].find(*state_, owner);
        return list != nullptr ? *static_cast<const list_ends*>(list) : list_ends{};
    }

    /// Calls `visit(holder, link)` along a list. It may cut the link that it is given.
    template <class Visitor>
    void for_each(entity owner, side end, Visitor visit) const {
        list_ends rest = list_of(owner, end);
        for (; rest.count != 0; --rest.count) {
            const link_fields link = listed(rest.first);
            visit(std::exchange(rest.first, link.lists[end].next), link);
        }
    }

    /// Calls `visit(link)` for each link to a target, in no stated order. It walks from both ends
    /// of the list, so that two cache misses overlap.
    template <class Visitor>
    void for_each_incoming(entity target, Visitor visit) const {
        list_ends rest = list_of(target, side_target);
        for (; rest.count >= 2; rest.count -= 2) {
            const link_fields& first = listed(rest.first);
            const link_fields& last = listed(rest.last);
            rest.first = first.lists[side_target].next;
            rest.last = last.lists[side_target].previous;
            visit(first);
            visit(last);
        }
        if (rest.count != 0) { visit(listed(rest.first)); }
    }

    /// Calls `visit(target)` for each, once its list and the first link in that are at hand.
    template <class Visitor>
    void with_incoming(slice<const entity> targets, Visitor visit) const {
        const sparse_values& lists = lists_[side_target];
        const auto first = [&](entity target) { return list_of(target, side_target).first; };
        in_stages(
            targets, [&](entity each) { lists.prefetch_slot(*state_, each); },
            [&](entity each) { lists.prefetch_value(each); },
            [&](entity each) { links_.prefetch_slot(*state_, first(each)); },
            [&](entity each) { links_.prefetch_value(first(each)); }, visit);
    }

    /// Calls `visit(source)` for each, once the link that it holds and the row of its target are at
    /// hand. `prepare(source)` comes a while before that, when its own place is.
    template <class Prepare, class Visitor>
    void with_held(slice<const entity> sources, Prepare prepare, Visitor visit) const {
        const auto target = [&](entity source) {
            const link_fields* const link = stored_in(source);
            return link != nullptr ? link->ends[side_target] : entity{};
        };
        in_stages(
            sources, [&](entity each) { links_.prefetch_slot(*state_, each); },
            [&](entity each) { links_.prefetch_value(each); }, prepare,
            [&](entity each) { prefetch_place(*state_, target(each)); },
            [&](entity each) { row_of(*state_, target(each)).prefetch_handle(); }, visit);
    }

    /// Asks for what destroying each entity touches: its first source, and the neighbours of the
    /// link that it holds.
    void prefetch_around(slice<const entity> owners) const noexcept;

    /// Null if the source has no target.
    [[nodiscard]] entity first_target(entity source) const {
        const entity holder =
            type_->has_link_entities() ? list_of(source, side_source).first : source;
        const link_fields* const link = link_in(holder);
        return link != nullptr ? link->ends[side_target] : entity{};
    }

    /// Null if the two are not linked. It searches the shorter of their lists.
    [[nodiscard]] entity holder_of(entity source, entity target) const;

    /// The entity after `at` in a depth-first walk of all that leads to `root`, or null. The
    /// relation is acyclic.
    [[nodiscard]] entity next_below(entity root, entity at) const;

    /// Whether following targets from `from` meets `to`, or starts there. A walk down from `to`
    /// keeps pace, so the cost is the lesser of the depth of one and the subtree of the other.
    [[nodiscard]] bool leads_to(entity from, entity to) const;

    /// Puts a link in the list at one of its ends, which exists. A null `before` means last.
    void insert(entity holder, side end, entity before = {}) const {
        link_fields& link = write_link(holder);
        list_ends& list = write_list(link.ends[end], end);
        entity& before_previous = before ? write_link(before).lists[end].previous : list.last;
        const entity previous = std::exchange(before_previous, holder);
        (previous ? write_link(previous).lists[end].next : list.first) = holder;
        link.lists[end] = {previous, before};
        ++list.count;
    }

    /// Closes the gap that a link leaves in the list at one of its ends, and returns how many are
    /// left.
    std::uint64_t extract(const link_fields& link, side end) const {
        list_ends& list = write_list(link.ends[end], end);
        const auto [previous, next] = link.lists[end];
        (previous ? write_link(previous).lists[end].next : list.first) = next;
        (next ? write_link(next).lists[end].previous : list.last) = previous;
        return --list.count;
    }

    /// Takes a link, if the entity holds one, out of its lists. It keeps its ends.
    void cut(entity holder) const {
        cut(holder, [](entity /*end*/) { return true; });
    }

    /// The same, but it mends only the lists of the ends that `survives`.
    template <class Predicate>
    void cut(entity holder, Predicate survives) const {
        auto* const found = const_cast<link_fields*>(link_in(holder));
        if (found == nullptr) { return; }
        links_.mark_written(*state_, holder);
        link_fields& link = *found;
        for (const side end : {side_source, side_target}) {
            if (type_->lists[end] == nullptr) { continue; }
            prefetch_neighbours(link, end);
            if (survives(link.ends[end]) && extract(link, end) == 0) {
                drop_if_empty(link.ends[end], end);
            }
            link.lists[end] = {holder, holder};
        }
    }

    void drop_if_empty(entity owner, side end) const noexcept {
        if (type_->lists[end] == nullptr) { return; }
        const void* const list = lists_[end].find(*state_, owner);
        if (list != nullptr && static_cast<const list_ends*>(list)->count == 0) {
            remove_unannounced(*state_, owner, lists_[end].id(*state_));
        }
    }

    [[nodiscard]] link_fields& write_link(entity holder) const {
        return *static_cast<link_fields*>(write(holder, links_));
    }
    [[nodiscard]] list_ends& write_list(entity owner, side end) const {
        return *static_cast<list_ends*>(write(owner, lists_[end]));
    }

    [[noreturn]] void refuse_damage(entity at) const;

private:
    /// Asks at once for the three values that `extract` writes.
    TESSERA_DETAIL_INLINE void prefetch_neighbours(const link_fields& link,
                                                   side end) const noexcept {
        lists_[end].prefetch_value(link.ends[end]);
        links_.prefetch_value(link.lists[end].previous);
        links_.prefetch_value(link.lists[end].next);
    }

    [[nodiscard]] TESSERA_DETAIL_INLINE void* write(entity owner,
                                                    const sparse_values& values) const {
        void* const value = values.find(*state_, owner);
        if (value == nullptr) { refuse_damage(owner); }
        values.mark_written(*state_, owner);
        return value;
    }

    const world_state* state_;
    const relation_type* type_;
    sparse_values links_;
    sparse_values lists_[2];
};

/// Gives an entity an empty list, unless it has one.
inline void open_list(world_state& state, const link_lists& links, entity owner, side end) {
    const component_type* const type = links.type().lists[end];
    if (type == nullptr || links.list_of(owner, end).count != 0) { return; }
    list_ends empty;
    add_unannounced(state, owner, id_of(state, *type), &empty);
}

} // namespace tessera::detail

#if !defined(TESSERA_COMPILED)
#include <tessera/scene/detail/link_lists.ipp>
#endif
