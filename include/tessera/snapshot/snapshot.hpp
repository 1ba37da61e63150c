// A world as it was at one moment.
#pragma once

#include <tessera/snapshot/detail/between_changes.hpp>
#include <tessera/snapshot/exclude.hpp>
#include <tessera/world/detail/replace.hpp>
#include <tessera/world/world.hpp>

namespace tessera {

class snapshot;

/// Copies all that a world holds. A type that cannot be copied is refused unless it is `excluded`,
/// which is an `exclude<Ts...>{}`.
[[nodiscard]] inline snapshot capture(const world& source, detail::exclusions excluded = {});

/// Makes any world what the captured one was: its handles and those it will give out next, the
/// order of its rows, its values, enable bits and resources. What differs counts as written, and no
/// observer is called. If a copy or an allocation throws, the world stays as it was.
inline void restore(world& target, const snapshot& saved);

/// It never changes, so copies share one body and threads may restore from it at once. It may
/// outlive its world, but not that world's memory resource.
class snapshot {
public:
    /// Holds nothing, and cannot be restored.
    snapshot() = default;
    /// Shares the body, and copies no value.
    snapshot(const snapshot& other) noexcept : body_{other.body_} {
        if (body_ != nullptr) { body_->owners.fetch_add(1, std::memory_order_relaxed); }
    }
    snapshot(snapshot&& other) noexcept : body_{std::exchange(other.body_, nullptr)} {}
    snapshot& operator=(snapshot other) noexcept {
        std::swap(body_, other.body_);
        return *this;
    }
    ~snapshot() {
        if (body_ != nullptr && body_->owners.fetch_sub(1, std::memory_order_acq_rel) == 1) {
            detail::unmake(body_->memory, body_);
        }
    }

    /// Whether it holds a world.
    explicit operator bool() const noexcept { return body_ != nullptr; }

private:
    friend snapshot capture(const world& source, detail::exclusions excluded);
    friend void restore(world& target, const snapshot& saved);

    struct body {
        body(detail::memory_resource& source, detail::exclusions excluded)
            : memory{source}, shared{source, excluded, detail::passage::by_copy},
              contents{source, shared} {}

        detail::memory_resource& memory;
        std::atomic<std::size_t> owners{1};
        detail::image_store shared;
        detail::image contents;
    };

    body* body_ = nullptr;
};

inline snapshot capture(const world& source, detail::exclusions excluded) {
    const detail::world_state& state = detail::state_of(source);
    detail::require_unfrozen(state, "captured the world");
    detail::require_between_changes(state, "captured");
    const detail::pass_lock lock{state};
    detail::memory_resource& memory = detail::lasting_memory(state);
    snapshot made;
    made.body_ = detail::make<snapshot::body>(memory, memory, excluded);
    detail::fill_image(state, detail::baseline{memory}, made.body_->contents);
    return made;
}

inline void restore(world& target, const snapshot& saved) {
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

/// A new world, on the same memory resource, that is what `restore` would make it. It has none of
/// the original's observers or borrowers.
[[nodiscard]] inline world copy_world(const world& source, detail::exclusions excluded = {}) {
    world copy{&detail::lasting_memory(detail::state_of(source))};
    restore(copy, capture(source, excluded));
    return copy;
}

} // namespace tessera
