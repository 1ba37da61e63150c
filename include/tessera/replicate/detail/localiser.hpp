// Turns received values into those of the client's world, with its own handles in them.
#pragma once

#include <tessera/replicate/detail/received_world.hpp>

namespace tessera::detail::net {

class localiser : pinned {
public:
    localiser(const world_state& state, received_world& record) noexcept
        : state_{state}, record_{record}, decoded_{state.memory} {}

    /// Null unless the client has that entity alive.
    [[nodiscard]] entity living(entity remote) const noexcept {
        const entity local = record_.local(remote);
        return is_alive(state_, local) ? local : entity{};
    }

    /// A value that lasts until `clear`. Its handles count as mentions by the value of type
    /// `within` in a slot.
    [[nodiscard]] void* make(const travelling_type& type, byte_span bytes, std::uint32_t slot,
                             std::uint32_t within) {
        const component_type& described = *type.saved->type;
        void* const value = decoded_.decode(type, bytes);
        if (value == nullptr) {
            fail({"the load function of ", described.name, " rejected bytes that it once took"},
                 "Make it depend on its bytes alone.");
        }
        if (described.references != nullptr) {
            described.references(described, value, [&](entity& handle) {
                record_.add_mention({handle, within, 0, slot});
                handle = living(handle);
            });
        }
        return value;
    }
    void clear() noexcept { decoded_.clear(); }

private:
    const world_state& state_;
    received_world& record_;
    decoded_values decoded_;
};

} // namespace tessera::detail::net
