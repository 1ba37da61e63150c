// Finds the entity that a path or an id in a scene file stands for.
#pragma once

#include <tessera/text/detail/scene_draft.hpp>

namespace tessera::detail {

/// A path that leaves the file can lead to a prefab of the world, and to no other entity of it.
class scene_paths : pinned {
public:
    /// Is shown each entity whose children are about to be searched, and returns whether to go on.
    using step_hook = function_ref<bool(draft_entity&)>;

    /// `replaced` is what an earlier reading of the file made, which no path may find.
    scene_paths(scene_draft& draft, const entity_set& replaced)
        : draft_{draft}, replaced_{replaced}, by_id_{&draft.memory} {}

    /// Returns false if another entity has the id.
    [[nodiscard]] bool add_id(std::uint64_t id, draft_entity& owner) {
        return by_id_.emplace(id, &owner).second;
    }

    /// Null if there is none, and then `cause` says why. With `wants_prefab`, a prefab is taken
    /// before its namesakes.
    [[nodiscard]] draft_entity* find(const json_node& reference, std::string& cause,
                                     bool wants_prefab = false, step_hook enter = {}) {
        if (reference.is(json_kind::string)) {
            return follow(reference.text(), cause, wants_prefab, enter);
        }
        const std::uint64_t id = scene_draft::id_in(reference);
        if (const auto found = by_id_.find(id); found != by_id_.end()) { return found->second; }
        cause = id == scene_draft::no_id ? "expected an entity's path or id" + but_found(reference)
                                         : "no entity has the id " + spell_number(id);
        return nullptr;
    }

private:
    draft_entity* follow(std::string_view path, std::string& cause, bool wants_prefab,
                         step_hook enter) {
        draft_entity* at = &draft_.top;
        for (std::size_t first = 0; first <= path.size();) {
            const std::size_t last = smaller(path.find('/', first), path.size());
            const std::string_view step = path.substr(first, last - first);
            if (at != &draft_.top && enter && !enter(*at)) { return nullptr; }
            const namesakes* group = draft_.children_named(*at, step);
            const bool lacks_prefab = wants_prefab && group != nullptr && group->prefab == nullptr;
            if (at == &draft_.top && (group == nullptr || (lacks_prefab && last == path.size()))) {
                const namesakes* const outside = draft_.children_named(world_prefabs(), step);
                group = outside != nullptr ? outside : group;
            }
            if (group == nullptr) {
                cause = "there is no entity " + quote_text(path.substr(0, last)) + hint(*at, step);
                return nullptr;
            }
            const bool takes_prefab = wants_prefab && group->prefab != nullptr;
            if (group->counts[1] + (takes_prefab ? 0 : group->counts[0]) > 1) {
                cause = "several entities have the path " + quote_text(path.substr(0, last)) +
                        "; rename one, or give it an \"id\" and refer to that";
                return nullptr;
            }
            at = takes_prefab ? group->prefab : group->first;
            first = last + 1;
        }
        return at;
    }

    [[nodiscard]] std::string hint(const draft_entity& parent, std::string_view typed) const {
        nearest_name nearest{typed};
        const auto offer_children = [&](const draft_entity& of) {
            for (const draft_entity* each = of.first_child; each != nullptr;
                 each = each->next_sibling) {
                if (each->is_in_paths) { nearest.offer(each->name); }
            }
        };
        offer_children(parent);
        if (&parent == &draft_.top) { offer_children(draft_.world_prefabs); }
        return nearest.hint();
    }

    /// The first call brings them into the draft, with values that point into the world.
    draft_entity& world_prefabs() {
        draft_entity& top = draft_.world_prefabs;
        if (std::exchange(top.is_open, true)) { return top; }
        const world_state& state = draft_.state;
        const link_lists tree{state, relation_of<child_of>()};
        const auto add_roots = [&](chunk_ref home, column_ref /*tags*/) {
            for (const entity each : home.entities()) {
                const entity parent = tree.first_target(each);
                if (!is_link_entity(state, each) && !(parent && is_prefab(state, parent))) {
                    add_subtree_from_world(tree, each);
                }
            }
        };
        for_each_chunk_having(state, counterpart_in(state, type_of<prefab>), add_roots);
        return top;
    }

    void add_subtree_from_world(const link_lists& tree, entity root) {
        for (entity at = root; at; at = tree.next_below(root, at)) {
            draft_entity* const parent =
                at == root ? &draft_.world_prefabs : draft_.find(tree.first_target(at));
            if (parent != nullptr && !replaced_.contains(at) && draft_.find(at) == nullptr) {
                add_from_world(*parent, at);
            }
        }
    }

    void add_from_world(draft_entity& parent, entity handle) {
        const world_state& state = draft_.state;
        const row_ref at = row_of(state, handle);
        draft_entity found{.values = {draft_.values.size()},
                           .links = {draft_.links.size()},
                           .is_prefab = true,
                           .enabled = !at.home.handles().is_disabled(at.row),
                           .is_open = true};
        at.for_each_component([&](column_ref values) {
            const component_type& type = values.type();
            if (is_same_type(type, type_of<name>)) {
                found.name = values.get<name>(at.row).text();
                found.has_name = true;
                found.is_in_paths = !found.name.empty();
            } else if (type.relation_info == nullptr && !is_same_type(type, type_of<prefab>)) {
                draft_.values.push_back({&type, values.value(at.row), !values.is_disabled(at.row)});
            }
        });
        for (const found_link& each : links_at{draft_.state, handle, is_carried}) {
            void* data = nullptr;
            if (const component_type* const type = each.relation->data) {
                const row_ref holder = row_of(state, each.holder);
                const column_ref values = holder.find(counterpart_in(state, *type));
                if (!values) { continue; }
                data = values.value(holder.row);
            }
            draft_.links.push_back({each.relation, each.target, data});
        }
        found.values.last = draft_.values.size();
        found.links.last = draft_.links.size();
        draft_.give_handle(draft_.add(parent, found), handle);
    }

    static constexpr auto is_carried = [](const relation_type& type, side end) {
        return end == side_source && !is_same_type(*type.link, type_of<link<child_of>>);
    };

    scene_draft& draft_;
    const entity_set& replaced_;
    std::pmr::unordered_map<std::uint64_t, draft_entity*> by_id_;
};

} // namespace tessera::detail
