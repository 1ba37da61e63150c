// Owns the state of a replicator or a replica, which never moves since its parts point at each
// other.
#pragma once

#if !defined(TESSERA_DETAIL_SINGLE_HEADER)
#include <tessera/world/world.hpp>
#endif

namespace tessera::detail::net {

/// The state is in the world's memory.
template <class State>
class state_pointer {
public:
    template <class... Args>
    explicit state_pointer(world& over, const Args&... arguments)
        : world_{state_of(over)},
          state_{make<State>(state_of(over).memory, state_of(over), arguments...)} {}
    state_pointer(state_pointer&& other) noexcept
        : world_{std::move(other.world_)}, state_{std::exchange(other.state_, nullptr)} {}
    state_pointer& operator=(state_pointer other) noexcept {
        std::swap(world_, other.world_);
        std::swap(state_, other.state_);
        return *this;
    }
    ~state_pointer() {
        if (state_ != nullptr) { unmake(world_.unchecked()->memory, state_); }
    }

    State* operator->() const {
        if (state_ == nullptr) {
            fail({"a replicator or a replica was used after being moved from"},
                 "Use the one it was moved to.");
        }
        return state_;
    }

private:
    world_link world_; ///< keeps the memory resource until the state has been given back
    State* state_;
};

} // namespace tessera::detail::net
