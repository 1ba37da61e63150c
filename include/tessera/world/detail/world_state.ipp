// The bodies of world_state.hpp.
#pragma once

#include <tessera/world/detail/world_state.hpp>

namespace tessera::detail {

TESSERA_DETAIL_BODY world_state::world_state(memory_resource& source, world& first_owner)
    : world_memory{serialised_resource{source}}, store{shared_memory}, owner{&first_owner},
      resources{*this}, observers{*this}, attachments{memory}, settled{&memory}, replacing{&memory},
      replaced{&memory}, restored{&memory}, resolved{&memory}, warnings{memory},
      spare_entities{memory}, spare_announced{memory}, spare_archetypes{memory}, spare_ids{memory},
      spare_values{memory}, spare_bytes{memory} {}

TESSERA_DETAIL_COLD_BODY void world_state::close() noexcept {
    if (!is_free()) {
        fail({"a world was destroyed while a query, a system or an observer was using it"},
             "Let the loop or the call end first.");
    }
    locks = lock_closed;
    owner = nullptr;
    settled.clear();
    restored.clear();
    resolved.clear();
    replacing.clear();
    replaced.clear();
    observers.end_subscriptions();
    entities.records.reset();
    entities.living = 0;
    release_chunks();
    resources.clear();
}

TESSERA_DETAIL_BODY void world_state::release(world_state* state) noexcept {
    if (state != nullptr && state->links.fetch_sub(1, std::memory_order_acq_rel) == 1) {
        unmake(state->shared_memory.upstream(), state);
    }
}

TESSERA_DETAIL_COLD_BODY void world_link::refuse(const char* borrower) const {
    if (state_ == nullptr) {
        fail({borrower, " was used after being moved from"}, "Use the one it was moved to.");
    }
    fail({borrower, " was used after its world was destroyed"},
         "Keep the world alive for as long as anything that borrows it is in use.");
}

} // namespace tessera::detail
