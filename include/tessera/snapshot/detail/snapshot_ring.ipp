// The frames of a ring, and what they share.
#pragma once

#include <tessera/snapshot/snapshot_ring.hpp>
#include <tessera/world/detail/replace.hpp>

namespace tessera {

struct snapshot_ring::body : detail::pinned {
    struct held_frame {
        std::uint64_t number;
        detail::image* contents;
    };

    body(detail::world_state& of, std::size_t most, detail::exclusions excluded)
        : state{of}, capacity{most}, shared{of.memory, excluded, detail::passage::by_copy},
          frames{of.memory}, spare{of.memory}, base{of.memory}, scratch{of.memory}, watchers{of} {}
    ~body() {
        detail::require_idle(restoring, "a snapshot_ring", "destroyed");
        drop_from(0);
        for (detail::image*& each : spare) { detail::unmake(state.memory, each); }
    }

    [[nodiscard]] const detail::image* find(std::uint64_t number) const noexcept {
        for (const held_frame& each : frames) {
            if (each.number == number) { return each.contents; }
        }
        return nullptr;
    }

    void capture(std::uint64_t number) {
        watch_new_types();
        frames.make_room(1);
        spare.make_room(frames.size() + 1); // so that dropping a frame cannot fail
        if (spare.empty()) {
            spare.push_back(detail::make<detail::image>(state.memory, state.memory, shared));
        }
        detail::image& next = *spare.back();
        detail::scope_guard undo{[&] { next.clear(); }};
        detail::advance_baseline(state, base, next);
        undo.dismiss();

        // Dropping a frame destroys values.
        const detail::scoped_world_lock changing{state, detail::lock_changing};
        spare.pop_back();
        drop_from(number);
        if (frames.size() == capacity) {
            const detail::image* const oldest = drop(*frames[0].contents);
            frames.erase_if([&](const held_frame& each) { return each.contents == oldest; });
        }
        frames.push_back({number, &next});
    }

    void restore(const detail::image& source) {
        base.make_room(state, &source);
        {
            // The ring may be one of the world's resources.
            const detail::scoped_count in_use{restoring};
            detail::replace_contents(state, source, base, scratch, shared.excluded,
                                     shared.excluded);
        }
        base.set(state, source);
        detail::announce_replacement(state);
    }

    void drop_from(std::uint64_t number) noexcept {
        for (; !frames.empty() && frames.back().number >= number; frames.pop_back()) {
            drop(*frames.back().contents);
        }
    }

    const detail::image* drop(detail::image& dropped) noexcept {
        if (base.source() == &dropped) { base.forget(); }
        dropped.clear();
        return *spare.extend(1) = &dropped;
    }

    void watch_new_types() {
        shared.learn(state.components);
        for (; watched < shared.types.size(); ++watched) {
            if (shared.types[watched].exclusion != nullptr) { continue; }
            watchers.add({component_id{watched}, detail::stamp_written, detail::stamps_follow::no});
        }
    }

    detail::world_state& state;
    std::size_t capacity;
    detail::image_store shared;
    detail::buffer<held_frame> frames; ///< in ascending order
    detail::buffer<detail::image*> spare;
    detail::baseline base;
    detail::restore_scratch scratch;
    detail::watcher_list watchers;
    detail::listing listed{state.inspection.rings, this};
    std::uint32_t restoring = 0;
    std::uint32_t watched = 0; ///< the ids below this have been seen to
};

TESSERA_DETAIL_COLD_BODY snapshot_ring::snapshot_ring(world& source, std::size_t capacity,
                                                      detail::exclusions excluded)
    : link_{detail::state_of(source)} {
    if (capacity == 0) {
        detail::fail({"a snapshot_ring was given a capacity of zero"},
                     "Give it room for as many frames as you may have to roll back.");
    }
    detail::world_state& state = detail::state_of(source);
    detail::require_unfrozen(state, "made a snapshot_ring");
    body_ = detail::make<body>(state.memory, state, capacity, excluded);
}

TESSERA_DETAIL_COLD_BODY snapshot_ring::~snapshot_ring() {
    if (body_ != nullptr) { detail::unmake(link_.unchecked()->memory, body_); }
}

TESSERA_DETAIL_BODY void snapshot_ring::capture(std::uint64_t frame) {
    detail::require_free(link_.state("a snapshot_ring"), "captured a frame");
    if (body_->state.inspection.paused) { return; } // or a pause would push out the history
    detail::finish_interrupted(body_->state);
    body_->capture(frame);
}

TESSERA_DETAIL_BODY bool snapshot_ring::restore(std::uint64_t frame) {
    detail::require_free(link_.state("a snapshot_ring"), "restored the world");
    const detail::image* const source = body_->find(frame);
    if (source != nullptr) { body_->restore(*source); }
    return source != nullptr;
}

TESSERA_DETAIL_BODY bool snapshot_ring::contains(std::uint64_t frame) const noexcept {
    return body_ != nullptr && body_->find(frame) != nullptr;
}

TESSERA_DETAIL_BODY std::size_t snapshot_ring::size() const noexcept {
    return body_ != nullptr ? body_->frames.size() : 0;
}

TESSERA_DETAIL_BODY void snapshot_ring::clear() noexcept {
    if (body_ != nullptr) { body_->drop_from(0); }
}

TESSERA_DETAIL_BODY void
detail::listed_ring::for_each_frame(function_ref<void(std::uint64_t)> visit) const {
    for (const auto& each : static_cast<snapshot_ring::body*>(body)->frames) { visit(each.number); }
}

TESSERA_DETAIL_BODY detail::exclusions detail::listed_ring::excluded() const noexcept {
    return static_cast<snapshot_ring::body*>(body)->shared.excluded;
}

TESSERA_DETAIL_BODY bool detail::listed_ring::restore(std::uint64_t frame, world& target) const {
    auto& ring = *static_cast<snapshot_ring::body*>(body);
    const image* const source = ring.find(frame);
    if (source == nullptr) { return false; }
    if (world_state& state = state_of(target); &state == &ring.state) {
        ring.restore(*source);
    } else {
        restore_scratch scratch{state.memory};
        replace_contents(state, *source, baseline{state.memory}, scratch, excluded(), excluded());
        announce_replacement(state);
    }
    return true;
}

} // namespace tessera
