// Cuts a pass into pieces, and runs them in a frozen world.
#pragma once

#include <tessera/query/detail/parallel_pass.hpp>

namespace tessera::detail {

TESSERA_DETAIL_BODY parallel_section::parallel_section(world_state& state) noexcept
    : state_{state}, outer_{current_system}, freezes_{!state.is(lock_frozen)} {
    stand_in_.system = "par_each";
    stand_in_.state = &state;
    if (access_to(state) == nullptr) { current_system = &stand_in_; }
    if (freezes_) { state.locks |= lock_frozen; }
}

TESSERA_DETAIL_BODY parallel_section::~parallel_section() {
    if (freezes_) { state_.locks &= ~std::uint32_t{lock_frozen}; }
    current_system = outer_;
}

TESSERA_DETAIL_BODY std::uint32_t parallel_section::wanted_pieces(const world_state& state,
                                                                  std::size_t per_thread) noexcept {
    // A computed learns what its function reads from the thread that refreshes it.
    if (state.threads == nullptr || current_refresh != nullptr) { return 1; }
    return static_cast<std::uint32_t>(
        smaller<std::size_t>(state.threads->concurrency * per_thread, most_pieces));
}

TESSERA_DETAIL_BODY parallel_pass::parallel_pass(const query_core& core) : core_{core} {
    const query_walk& walk = core.walk();
    std::size_t total = 0;
    walk.for_each_archetype([&](archetype_ref type, bool /*is_whole*/) { total += type.size(); });
    const std::size_t wanted = parallel_section::wanted_pieces(core.state(), 16);
    const std::size_t share = (total + wanted - 1) / wanted;
    // A piece must not take the stamp that its neighbour has left on a block for a change.
    const row_index unit = core.tracks_changes() ? block_rows : 1;

    std::size_t next = 0; // where the next piece starts, counted from the start of this chunk
    for (walk_position at = walk.start(); !at.done(); at.next_chunk()) {
        for (; next < at.home().size(); next += share) {
            cuts_[pieces_++] = {at, static_cast<row_index>(next) / unit * unit};
        }
        next -= at.home().size();
    }
}

TESSERA_DETAIL_BODY void parallel_pass::run(function_ref<void(std::uint32_t)> piece) {
    core_.as_pass([&](stamp when) {
        when_ = when;
        const counted_use alone = core_.keep_others_out();
        parallel_section{core_.state()}.run(pieces_, piece);
    });
    core_.settle_after_freezing();
}

TESSERA_DETAIL_BODY void parallel_pass::visit(std::uint32_t piece, binding* bindings,
                                              chunk_visitor visitor) const {
    const cut& end = cuts_[piece + 1];
    matched_rows chosen;
    for (cut from = cuts_[piece]; !from.at.done(); from.at.next_chunk(), from.row = 0) {
        const chunk_ref home = from.at.home();
        const bool is_last = !end.at.done() && end.at.home().index() == home.index();
        const row_range rows{from.row, is_last ? end.row : home.size()};
        if (!rows.empty() && core_.wanted().select(home, rows, chosen)) {
            core_.bind(home, chosen, when_, bindings);
            visitor(home, chosen);
        }
        if (is_last) { return; }
    }
}

} // namespace tessera::detail
