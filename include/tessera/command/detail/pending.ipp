// The bodies of pending.hpp.
#pragma once

#include <tessera/command/detail/pending.hpp>

namespace tessera::detail {

TESSERA_DETAIL_BODY entity* pending_entities::seek(entity pending) noexcept {
    for (std::size_t tried = 0;
         tried < rounds_.size() && rounds_[recent_].tag != pending.generation(); ++tried) {
        recent_ = (recent_ + 1) % rounds_.size();
    }
    return find(pending);
}

TESSERA_DETAIL_BODY void pending_entities::publish(world_state& state) const {
    if (created_.empty() || state.resolved.empty()) { return; }
    state.resolved.publish([this](entity& handle) {
        if (const entity* real = is_pending(handle) ? find(handle) : nullptr) { handle = *real; }
    });
}

TESSERA_DETAIL_BODY void pending_entities::take_from(pending_entities& other) {
    rounds_.make_room(other.rounds_.size());
    created_.make_room(other.created_.size());
    for (const round& each : other.rounds_) {
        rounds_.push_back({each.tag, each.first + created_.size(), each.count});
        is_open_ = false;
    }
    created_.append(other.created_.view());
    other.clear();
}

TESSERA_DETAIL_BODY void pending_entities::clear() noexcept {
    rounds_.clear();
    created_.clear();
    recent_ = 0;
    is_open_ = false;
}

} // namespace tessera::detail
