// Capturing a world, and restoring one.
#pragma once

#include <tessera/snapshot/detail/between_changes.hpp>
#include <tessera/snapshot/snapshot.hpp>
#include <tessera/world/detail/replace.hpp>

namespace tessera {

struct snapshot::body {
    body(detail::memory_resource& source, detail::exclusions excluded)
        : memory{source}, shared{source, excluded, detail::passage::by_copy},
          contents{source, shared} {}

    detail::memory_resource& memory;
    std::atomic<std::size_t> owners{1};
    detail::image_store shared;
    detail::image contents;
};

TESSERA_DETAIL_BODY snapshot::snapshot(const snapshot& other) noexcept : body_{other.body_} {
    if (body_ != nullptr) { body_->owners.fetch_add(1, std::memory_order_relaxed); }
}

TESSERA_DETAIL_BODY snapshot::~snapshot() {
    if (body_ != nullptr && body_->owners.fetch_sub(1, std::memory_order_acq_rel) == 1) {
        detail::unmake(body_->memory, body_);
    }
}

TESSERA_DETAIL_BODY snapshot capture(const world& source, detail::exclusions excluded) {
    const detail::world_state& state = detail::state_of(source);
    detail::require_unfrozen(state, "captured the world");
    detail::require_between_changes(state, "captured");
    detail::finish_interrupted(state);
    const detail::pass_lock lock{state};
    detail::memory_resource& memory = detail::lasting_memory(state);
    snapshot made;
    made.body_ = detail::make<snapshot::body>(memory, memory, excluded);
    detail::fill_image(state, detail::baseline{memory}, made.body_->contents);
    return made;
}

TESSERA_DETAIL_BODY void restore(world& target, const snapshot& saved) {
    detail::world_state& state = detail::state_of(target);
    detail::require_free(state, "restored the world");
    if (!saved) {
        detail::fail({"restore was given an empty snapshot"},
                     "Assign the result of tessera::capture to it first.");
    }
    const snapshot held = saved; // NOLINT(performance-*): `saved` may live in the world that goes
    detail::restore_scratch scratch{state.memory};
    const detail::exclusions excluded = held.body_->shared.excluded;
    detail::replace_contents(state, held.body_->contents, detail::baseline{state.memory}, scratch,
                             excluded, excluded);
    detail::announce_replacement(state);
}

TESSERA_DETAIL_BODY world copy_world(const world& source, detail::exclusions excluded) {
    world copy{&detail::lasting_memory(detail::state_of(source))};
    restore(copy, capture(source, excluded));
    return copy;
}

} // namespace tessera
