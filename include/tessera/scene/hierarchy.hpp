// Parents, ordered children, and paths of names.
#pragma once

#include <tessera/scene/detail/paths.hpp>
#include <tessera/scene/detail/roots.hpp>

#include <string>

namespace tessera {

/// Makes `child` the last child of `parent` or, given one of its children, the one before that. It
/// is refused if `parent` is `child` or lies below it.
void set_parent(world& in, entity child, entity parent, entity before = {});
/// Records a new parent for a child. It is skipped if either has died by then, or if it would make
/// a cycle. The child goes last if `before` is no longer a child of the parent.
void set_parent(commands& later, entity child, entity parent, entity before = {});

/// Makes an entity a root, with its subtree. Returns false if it had no parent.
inline bool detach(world& in, entity child) { return unrelate<child_of>(in, child) != 0; }
/// Records making an entity a root. It is skipped if the entity has died by then.
inline void detach(commands& later, entity child) { unrelate<child_of>(later, child); }

/// Makes each child of an entity a root, so that it outlives its parent. Returns how many there
/// were.
std::size_t detach_children(world& in, entity parent);
/// Records making each child of an entity a root. It is skipped if the parent has died by then.
void detach_children(commands& later, entity parent);

/// Switches an entity on or off with all that lies below it, and the links that start there. Each
/// gets the same state, whatever it had. Nothing moves, so it may be called while a query iterates.
void enable_subtree(world& in, entity root, bool on = true);
/// Records switching an entity on or off with all that lies below it by then. It is skipped if the
/// root has died.
void enable_subtree(commands& later, entity root, bool on = true);

/// Looks up the tree that `child_of` makes. It borrows the world, costs next to nothing to make,
/// and can be a parameter of a system. A dead entity has no parent and no children.
class hierarchy {
public:
    /// It keeps no copy, so it sees every later change.
    explicit hierarchy(const world& over) : world_{detail::borrow(over)} {}

    /// An entity's parent, or null for a root.
    [[nodiscard]] entity parent(entity child) const { return detail::parent_of(state(), child); }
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
    [[nodiscard]] entity find(std::string_view names) const;
    /// Follows a path of names, starting among the children of `from`. Null if it leads nowhere.
    [[nodiscard]] entity find(entity from, std::string_view names) const {
        return detail::follow_path(state(), from, names);
    }

    /// The names from an entity's root down to it, with '/' between. One that is missing is empty.
    [[nodiscard]] std::string path(entity of) const;

private:
    [[nodiscard]] const detail::world_state& state() const { return world_.state("a hierarchy"); }
    [[nodiscard]] detail::link_lists links() const {
        return {state(), detail::relation_of<child_of>()};
    }

    detail::world_link world_;
};

template <>
struct system_parameter<hierarchy> {
    using access = access_set<const link<child_of>, const name>;
    static constexpr bool splittable = true;

    explicit system_parameter(world& over) : reader_{over} {}
    hierarchy& get() noexcept { return reader_; }

private:
    hierarchy reader_;
};

} // namespace tessera

#if !defined(TESSERA_COMPILED)
#include <tessera/scene/detail/hierarchy.ipp>
#endif
