// The entities that belong to the build, and which entities of a save file stand for them.
#pragma once

#include <tessera/scene/detail/linking.hpp>
#include <tessera/scene/name.hpp>
#include <tessera/snapshot/detail/saved_types.hpp>

namespace tessera::detail {

/// Whether the entities of an archetype have a component that the schema keeps.
[[nodiscard]] inline bool has_kept_type(const world_state& state, const schema_contents& types,
                                        archetype_ref rows) noexcept {
    for (const excluded_type& each : types.kept) {
        const component_id id = counterpart_in(state, *each.type);
        if (id != no_component && rows.has(id)) { return true; }
    }
    return false;
}

/// Whether a file holds this component of a kept entity. It holds those that tell which entity this
/// is, and its links, which saved entities may share.
[[nodiscard]] inline bool is_in_outline(const schema_contents& types,
                                        const component_type& type) noexcept {
    for (const saved_relation& each : types.relations) {
        if (each.type->data != nullptr && is_same_type(*each.type->data, type)) { return true; }
    }
    return types.keeps(type) || type.relation_info != nullptr || type.hides_entity ||
           is_same_type(type, type_of<name>);
}

/// Pairs the entities of a parsed file with the kept entities of the running build, by their paths.
/// Namesakes are paired in order, if both have equally many.
class kept_entities : pinned {
public:
    kept_entities(const world_state& file, const world_state& build, const schema_contents& types);

    /// The kept entities of the build, in the order of iteration.
    [[nodiscard]] const entity_set& in_build() const noexcept { return in_build_; }
    /// The entities that were kept when the file was saved.
    [[nodiscard]] const entity_set& in_file() const noexcept { return in_file_; }
    /// The build's entity for one of the file's, or null.
    [[nodiscard]] entity partner_of(entity saved) const noexcept {
        const std::uint32_t place = paired_.place_of(saved);
        return place != entity_set::absent ? partners_[place] : entity{};
    }

private:
    struct sibling {
        entity handle;
        std::string_view name;
        bool is_prefab;
        std::size_t turn;
    };

    void list_siblings(const world_state& state, entity parent, buffer<sibling>& out) const;
    void pair_children(entity saved_parent, entity built_parent);

    const world_state& file_;
    const world_state& build_;
    entity_set in_file_;
    entity_set in_build_;
    entity_set candidates_; ///< those of the file that may be paired
    entity_set paired_;
    buffer<entity> partners_; ///< in step with `paired_`
    buffer<sibling> saved_siblings_;
    buffer<sibling> built_siblings_;
};

/// Collects the entities of the wanted archetypes, but for those that only hold a link.
inline void collect_entities(const world_state& state, function_ref<bool(archetype_ref)> wanted,
                             entity_set& out) {
    for_each_chunk_having(state, entity_column_id, [&](chunk_ref home, column_ref /*handles*/) {
        if (!wanted(home.owner())) { return; }
        for (const entity each : home.entities()) {
            if (!is_link_entity(state, each)) { out.insert(each); }
        }
    });
}

inline kept_entities::kept_entities(const world_state& file, const world_state& build,
                                    const schema_contents& types)
    : file_{file}, build_{build}, in_file_{build.memory}, in_build_{build.memory},
      candidates_{build.memory}, paired_{build.memory}, partners_{build.memory},
      saved_siblings_{build.memory}, built_siblings_{build.memory} {
    collect_entities(
        build, [&](archetype_ref rows) { return has_kept_type(build, types, rows); }, in_build_);
    collect_entities(
        file, [&](archetype_ref rows) { return has_kept_type(file, types, rows); }, in_file_);

    // A file from before a kept type existed cannot have marked its entities, so names must do.
    bool predates_a_mark = false;
    for (const excluded_type& each : types.kept) {
        predates_a_mark |=
            !each.type->hides_entity && counterpart_in(file, *each.type) == no_component;
    }
    const component_id named = counterpart_in(file, type_of<name>);
    const auto may_be_paired = [&](archetype_ref rows) {
        return has_kept_type(file, types, rows) ||
               (predates_a_mark && named != no_component && rows.has(named));
    };
    collect_entities(file, may_be_paired, candidates_);

    pair_children({}, {});
    for (std::size_t i = 0; i < partners_.size(); ++i) {
        pair_children(paired_.members()[i], partners_[i]);
    }
}

/// With a null parent it lists those that have no kept parent, in the order of their slots.
inline void kept_entities::list_siblings(const world_state& state, entity parent,
                                         buffer<sibling>& out) const {
    const entity_set& members = &state == &file_ ? candidates_ : in_build_;
    const link_lists tree{state, relation_of<child_of>()};
    const auto add = [&](entity each, std::size_t turn) {
        const name* const given = state.owner->try_get<const name>(each);
        out.push_back({each, given != nullptr ? given->text() : "", is_prefab(state, each), turn});
    };
    out.clear();
    for (const entity each : parent ? entity_span{} : members.members()) {
        if (!members.contains(tree.first_target(each))) { add(each, each.index()); }
    }
    tree.for_each(parent, side_target, [&](entity child, const link_fields& /*link*/) {
        if (members.contains(child)) { add(child, out.size()); }
    });
}

inline void kept_entities::pair_children(entity saved_parent, entity built_parent) {
    const auto compare = [](const sibling& a, const sibling& b) {
        return a.is_prefab != b.is_prefab ? (a.is_prefab ? 1 : -1) : a.name.compare(b.name);
    };
    const auto comes_first = [&](const sibling& a, const sibling& b) {
        return compare(a, b) != 0 ? compare(a, b) < 0 : a.turn < b.turn;
    };
    list_siblings(file_, saved_parent, saved_siblings_);
    list_siblings(build_, built_parent, built_siblings_);
    saved_siblings_.sort(comes_first);
    built_siblings_.sort(comes_first);

    const sibling* built = built_siblings_.begin();
    for (const sibling* saved = saved_siblings_.begin(); saved != saved_siblings_.end();) {
        const auto namesakes = [&](const sibling* first, const sibling* end) {
            std::size_t count = 0;
            while (first + count != end && compare(first[count], *saved) == 0) { ++count; }
            return count;
        };
        while (built != built_siblings_.end() && compare(*built, *saved) < 0) { ++built; }
        const std::size_t count = namesakes(saved, saved_siblings_.end());
        const bool agree = count == namesakes(built, built_siblings_.end());
        for (std::size_t i = 0; agree && i < count; ++i) {
            paired_.insert(saved[i].handle);
            partners_.push_back(built[i].handle);
        }
        saved += count;
    }
}

} // namespace tessera::detail
