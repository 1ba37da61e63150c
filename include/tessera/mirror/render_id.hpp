// The component that says which render batch draws an entity.
#pragma once

#include <compare>
#include <cstdint>

namespace tessera {

/// Entities with equal ids are one instanced draw. Any number is an id, with no registration.
/// Writing it moves the entity to another batch, and disabling it hides the entity.
struct render_id {
    std::uint32_t value = 0; ///< batches are listed in ascending order of it

    friend constexpr std::strong_ordering operator<=>(render_id, render_id) noexcept = default;
};

} // namespace tessera
