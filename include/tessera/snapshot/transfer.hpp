// Moves entities from one world to another.
#pragma once

#include <tessera/world/world.hpp>

#include <vector>

namespace tessera {

namespace detail {
class entity_transfer;
} // namespace detail

/// The new handles of the entities that a `transfer` moved.
class handle_map {
public:
    /// The new handle of an entity, given its old one. Null if it did not move.
    [[nodiscard]] entity operator[](entity old_handle) const noexcept;

    /// The first pair. Each is an old handle and its new one.
    [[nodiscard]] auto begin() const noexcept { return moves_.begin(); }
    /// Past the last pair.
    [[nodiscard]] auto end() const noexcept { return moves_.end(); }
    /// How many entities moved.
    [[nodiscard]] std::size_t size() const noexcept { return moves_.size(); }

private:
    friend class detail::entity_transfer;
    using move = std::pair<entity, entity>;

    std::vector<move> moves_;
};

/// Moves every entity, and no resource, into another world. The handles in the fields of
/// components are remapped. Observers hear of destruction in one world and then of
/// creation in the other. If an allocation or a copy throws, the entities stay where they were.
handle_map transfer(world& from, world& to);

/// Moves the living among `entities`, with their descendants. Relations with entities that stay
/// are cut first, and other handles of those become null. A link's own entity moves only with both
/// its ends.
handle_map transfer(world& from, world& to, std::span<const entity> entities);

} // namespace tessera

#if !defined(TESSERA_COMPILED)
#include <tessera/snapshot/detail/transfer.ipp>
#endif
