// One change to many entities of an archetype, made a column at a time.
#pragma once

#include <tessera/command/detail/command_kinds.hpp>

namespace tessera::detail {

/// How many commands ahead a row's values are asked for. Its record is asked for twice as far.
inline constexpr std::size_t prefetch_lead = 8;

/// Applies some of the first commands, but never the last, with the result that applying them in
/// turn would have. Returns how many. The first one's kind has a `run_key`.
inline std::size_t move_together(world_state& state, slice<const command> rest) {
    const command_kind* const kind = rest[0].kind;
    const chunk* const home = state.locate(rest[0].target).home;
    const chunk* const second = state.locate(rest[1].target).home;
    if (home == nullptr || second == nullptr || second->owner != home->owner || !state.is_free()) {
        return 0;
    }
    const edge& path = edge_for(state, *home->owner, *kind->run_key);
    if (!path.only_moves || is_heard(state, path)) { return 0; }
    const scoped_world_lock changing{state, lock_changing};
    chunk& open = state.open_chunk(*path.target);

    const command* const run = rest.data();
    const auto next = [run, kind, last = rest.size() - 1, &state](std::size_t i) {
        state.entities.prefetch(run[smaller(i + 2 * prefetch_lead, last)].target);
        const bool folds = run[i + 1].target == run[i].target;
        return run[i].kind == kind && !folds ? run[i].target : entity{};
    };
    const row_range rows = path.source->has_metadata || path.target->has_metadata
                               ? move_run<true>(state, path, open, rest.size() - 1, next)
                               : move_run<false>(state, path, open, rest.size() - 1, next);
    if (kind->place != nullptr) { kind->place(run, path, open, rows); }
    return rows.size();
}

/// As `move_together`, for entities of many archetypes in any order. It moves them an archetype at
/// a time, which gives the same result: the commands all add, or all remove, one component, so no
/// two sources have one target. It fails before it has applied any.
std::size_t move_by_archetype(world_state& state, pending_entities& pending,
                              slice<const command> rest);

/// Asks for the memory that some later commands will need, since their entities may lie anywhere.
TESSERA_DETAIL_INLINE void prefetch_ahead(const store& data, slice<const command> rest) noexcept {
    if (rest.size() <= 2 * prefetch_lead) { return; }
    data.entities.prefetch(rest[2 * prefetch_lead].target);
    const location at = data.locate(rest[prefetch_lead].target);
    if (at.home != nullptr) { at.home->prefetch(at.row); }
}

/// The same for the links of the next few entities to be destroyed, which takes several steps.
/// Returns how many commands it has seen to.
std::size_t prefetch_destructions(const world_state& state, slice<const command> rest) noexcept;

} // namespace tessera::detail

#if !defined(TESSERA_COMPILED)
#include <tessera/command/detail/runs.ipp>
#endif
