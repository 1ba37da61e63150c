// Sorting a stretch of commands into runs, one for each archetype.
#pragma once

#include <tessera/command/detail/runs.hpp>

namespace tessera::detail {

/// The commands of a stretch by the archetypes of their entities, in the order of first mention.
class command_groups {
public:
    explicit command_groups(memory_resource& memory) noexcept
        : groups_{memory}, by_chunk_{memory}, met_{memory}, of_command_{memory}, sorted_{memory} {}

    /// Takes in the first commands, up to one that might do more than move a row, or might fail.
    std::size_t gather(world_state& state, slice<const command> rest) {
        for (; !met_.empty(); met_.pop_back()) { by_chunk_[met_.back()] = 0; }
        groups_.clear();
        of_command_.clear();
        by_chunk_.pad_to(state.chunks.all().size(), 0);
        const command_kind* const kind = rest[0].kind;
        for (std::size_t i = 0; i + 1 < rest.size() && rest[i].kind == kind; ++i) {
            const entity_record* const record = state.entities.find(rest[i].target);
            if (record == nullptr || rest[i + 1].target == rest[i].target) { break; }
            const std::uint32_t& number = by_chunk_[record->home()];
            if (number == 0 && !meet(state, record->home(), *kind->run_key)) { break; }
            of_command_.push_back(number - 1);
            ++groups_[number - 1].count;
        }
        return of_command_.size();
    }

    /// Makes room in each target, and returns the commands in their new order, with one that names
    /// no entity after them.
    slice<const command> sort(world_state& state, slice<const command> rest) {
        const scoped_world_lock changing{state, lock_changing};
        std::size_t total = 0;
        for (group& each : groups_) {
            state.reserve(*each.target, each.count);
            each.next_place = std::exchange(total, total + each.count);
        }
        sorted_.clear();
        sorted_.extend(total + 1)[total] = {};
        for (std::size_t i = 0; i < total; ++i) {
            sorted_[groups_[of_command_[i]].next_place++] = rest[i];
        }
        return sorted_.view();
    }

private:
    struct group {
        archetype* target;
        std::size_t count = 0;
        std::size_t next_place = 0;
    };

    /// Finds a chunk's group, which is that of its archetype's first chunk.
    bool meet(world_state& state, chunk_index home, const change_key& key) {
        archetype& source = *state.chunks[home]->owner;
        const chunk_index first = source.chunks[0]->index;
        met_.push_back(first);
        met_.push_back(home);
        if (by_chunk_[first] == 0) {
            if (!open_group(state, source, key)) { return false; }
            by_chunk_[first] = static_cast<std::uint32_t>(groups_.size());
        }
        by_chunk_[home] = by_chunk_[first];
        return true;
    }

    bool open_group(world_state& state, archetype& source, const change_key& key) {
        const edge& path = edge_for(state, source, key);
        if (!path.only_moves ||
            state.components[key.adds ? path.added[0] : path.removed[0]].observed != unobserved) {
            return false;
        }
        for (std::size_t i = 0; source.has_metadata && i < source.used; ++i) {
            if (source.chunks[i]->special != nullptr) { return false; } // bits may need memory
        }
        edge_for(state, *path.target, key); // for an entity that is named twice
        groups_.push_back({path.target});
        return true;
    }

    buffer<group> groups_;
    buffer<std::uint32_t> by_chunk_; ///< one more than the number of its group
    buffer<chunk_index> met_;        ///< those that `by_chunk_` may have
    buffer<std::uint32_t> of_command_;
    buffer<command> sorted_;
};

TESSERA_DETAIL_BODY std::size_t move_by_archetype(world_state& state, pending_entities& pending,
                                                  slice<const command> rest) {
    constexpr std::size_t worth_sorting = 256;
    const command_kind& kind = *rest[0].kind;
    if (rest.size() <= worth_sorting || rest[worth_sorting].kind != &kind ||
        kind.run_key->count != 1 || !state.is_free() || state.observers.has_waiting) {
        return 0;
    }
    command_groups& groups = state.attachments.scratch<command_groups>();
    const std::size_t count = groups.gather(state, rest);
    for (slice<const command> left = groups.sort(state, rest); left.size() > 1;) {
        const std::size_t moved = move_together(state, left);
        if (moved == 0) { kind.apply(state, pending, left[0].target, left[0].payload); }
        left = left.subspan(larger<std::size_t>(moved, 1));
    }
    return count;
}

TESSERA_DETAIL_BODY std::size_t prefetch_destructions(const world_state& state,
                                                      slice<const command> rest) noexcept {
    const link_hooks* hooks = nullptr;
    for (const component_record* each : state.components.hooked()) {
        hooks = static_cast<const link_hooks*>(each->type->relation_info);
        if (hooks != nullptr) { break; }
    }
    if (hooks == nullptr || rest.size() <= prefetch_lead) { return rest.size(); }

    constexpr std::size_t at_once = 16;
    constexpr std::size_t farthest = 256;
    entity doomed[at_once];
    std::size_t count = 0;
    std::size_t seen = 0;
    for (; seen < smaller(rest.size(), farthest) && count < at_once; ++seen) {
        if (!rest[seen].kind->destroys) { continue; }
        state.entities.prefetch(rest[seen].target);
        doomed[count++] = rest[seen].target;
    }
    hooks->prefetch(state, {doomed, count});
    return seen;
}

} // namespace tessera::detail
