// Parents, ordered children, and paths of names.
#pragma once

#include <tessera/scene/name.hpp>
#include <tessera/scene/relation.hpp>

#include <string>

namespace tessera {
namespace detail {

[[nodiscard]] inline entity parent_of(const world_state& state, entity child) {
    return link_lists{state, relation_of<child_of>()}.first_target(child);
}

/// The first in iteration order of the entities that have this name and no parent, or null.
[[nodiscard]] TESSERA_DETAIL_NOINLINE entity find_root(const world_state& state,
                                                       const name& wanted) {
    entity found;
    for_each_chunk_having(
        state, state.components.find(type_of<name>), [&](chunk_ref home, column_ref names) {
            for (row_index row = 0; !found && !home.owner().is_hidden() && row < home.size();
                 ++row) {
                const entity named = home.entities()[row];
                if (names.get<const name>(row) == wanted && !parent_of(state, named)) {
                    found = named;
                }
            }
        });
    return found;
}

} // namespace detail

/// Makes `child` the last child of `parent` or, given one of its children, the one before that. It
/// is refused if `parent` is `child` or lies below it.
inline void set_parent(world& in, entity child, entity parent, entity before = {}) {
    detail::world_state& state = detail::state_of(in);
    if (before && in.alive(parent) && detail::parent_of(state, before) != parent) {
        detail::fail(
            {"set_parent was to put a child before ", before, ", which is no child of ", parent},
            "Name one of the parent's children, or none to put it last.");
    }
    detail::relate_now(state, detail::relation_of<child_of>(),
                       {.source = child, .target = parent, .reorders = true, .before = before},
                       "set_parent");
}
/// Skipped if either has died by then, or if it would make a cycle. The child goes last if `before`
/// is no longer a child of the parent.
inline void set_parent(commands& later, entity child, entity parent, entity before = {}) {
    detail::defer(later, {child, parent, before},
                  [=](detail::world_state& state, detail::pending_entities& pending) {
                      detail::link_request wanted{.source = pending.real(child),
                                                  .target = pending.real(parent),
                                                  .reorders = true,
                                                  .before = pending.real(before)};
                      if (detail::parent_of(state, wanted.before) != wanted.target) {
                          wanted.before = {};
                      }
                      return detail::relate_if_possible(state, detail::relation_of<child_of>(),
                                                        wanted, "set_parent");
                  });
}

/// Makes an entity a root, with its subtree. Returns false if it had no parent.
inline bool detach(world& in, entity child) { return unrelate<child_of>(in, child) != 0; }
/// Skipped if the child has died by then.
inline void detach(commands& later, entity child) { unrelate<child_of>(later, child); }

/// Makes each child of an entity a root, so that it outlives its parent. Returns how many there
/// were.
inline std::size_t detach_children(world& in, entity parent) {
    detail::world_state& state = detail::state_of(in);
    return detail::break_links(state, {state, detail::relation_of<child_of>()}, parent,
                               detail::side_target);
}
/// Skipped if the parent has died by then.
inline void detach_children(commands& later, entity parent) {
    later.call([](world& in, entity real) { detach_children(in, real); }, parent);
}

/// Looks up the tree that `child_of` makes. It borrows the world, costs next to nothing to make,
/// and can be a parameter of a system. A dead entity has no parent and no children.
class hierarchy {
public:
    /// It keeps no copy, so it sees every later change.
    explicit hierarchy(const world& over) : world_{detail::borrow(over)} {}

    /// Null for a root.
    [[nodiscard]] entity parent(entity child) const { return links().first_target(child); }
    /// A range of an entity's children, in order. A loop may detach or destroy the one in hand.
    [[nodiscard]] detail::linked_range children(entity of) const {
        return {links(), of, detail::side_target};
    }
    /// A range of all that lies below an entity, depth first and in order. Structural changes are
    /// refused during a loop over it.
    [[nodiscard]] detail::descendant_range descendants(entity of) const {
        return {state(), detail::relation_of<child_of>(), of};
    }
    /// Whether `inner` is `root` or lies below it.
    [[nodiscard]] bool is_within(entity inner, entity root) const {
        return links().leads_to(inner, root);
    }

    /// Follows a path of names, as "sun/earth/moon", from a root that is no prefab. Null if it
    /// leads nowhere. Of two siblings with one name, the first is taken.
    [[nodiscard]] entity find(std::string_view names) const {
        const std::size_t slash = names.find('/');
        const std::string_view first = names.substr(0, slash);
        if (first.empty() || !name::valid(first)) { return {}; }
        TESSERA_DETAIL_DEBUG_CHECK(
            detail::check_access(state(), detail::type_of<name>, false, detail::route::world));
        const entity root = detail::find_root(state(), name{first});
        return slash == std::string_view::npos ? root : find(root, names.substr(slash + 1));
    }
    /// The same, starting among the children of `from`.
    [[nodiscard]] entity find(entity from, std::string_view names) const {
        for (std::size_t slash = 0; from && slash != std::string_view::npos;) {
            slash = names.find('/');
            from = child_named(from, names.substr(0, slash));
            names.remove_prefix(slash + 1);
        }
        return from;
    }

    /// The names from an entity's root down to it, with '/' between. One that is missing is empty.
    [[nodiscard]] std::string path(entity of) const {
        std::size_t length = 0;
        for (entity at = of; at; at = parent(at)) { length += name_of(at).size() + 1; }
        std::string text(length == 0 ? 0 : length - 1, '/');
        for (entity at = of; at; at = parent(at)) {
            const std::string_view part = name_of(at);
            length -= part.size() + 1;
            part.copy(text.data() + length, part.size());
        }
        return text;
    }

private:
    [[nodiscard]] const detail::world_state& state() const { return world_.state("a hierarchy"); }
    [[nodiscard]] detail::link_lists links() const {
        return {state(), detail::relation_of<child_of>()};
    }
    [[nodiscard]] std::string_view name_of(entity named) const {
        const name* const found = state().owner->try_get<const name>(named);
        return found != nullptr ? found->text() : std::string_view{};
    }
    [[nodiscard]] entity child_named(entity of, std::string_view wanted) const {
        for (const entity child : children(wanted.empty() ? entity{} : of)) {
            if (name_of(child) == wanted) { return child; }
        }
        return {};
    }

    detail::world_link world_;
};

template <>
struct system_parameter<hierarchy> {
    using access = access_set<const link<child_of>, const name>;

    explicit system_parameter(world& over) : reader_{over} {}
    hierarchy& get() noexcept { return reader_; }

private:
    hierarchy reader_;
};

} // namespace tessera
