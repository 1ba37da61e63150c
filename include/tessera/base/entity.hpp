// The handle that names an entity.
#pragma once

#include <tessera/base/detail/config.hpp>

#include <compare>
#include <cstddef>
#include <cstdint>
#include <typeindex> // the lightest header that declares std::hash

namespace tessera {

/// A slot's index and the generation of that slot. A default handle is null, and all zero. A handle
/// to a destroyed entity never names another one.
class entity {
public:
    /// The null handle.
    constexpr entity() noexcept = default;
    /// Rebuilds a handle from its two parts.
    TESSERA_DETAIL_INLINE constexpr entity(std::uint32_t index, std::uint32_t generation) noexcept
        : bits_{std::uint64_t{generation} << 32U | index} {}

    /// The slot, which a later entity may reuse.
    [[nodiscard]] TESSERA_DETAIL_INLINE constexpr std::uint32_t index() const noexcept {
        return static_cast<std::uint32_t>(bits_);
    }
    /// How many entities the slot has held, this one included.
    [[nodiscard]] TESSERA_DETAIL_INLINE constexpr std::uint32_t generation() const noexcept {
        return static_cast<std::uint32_t>(bits_ >> 32U);
    }

    /// The handle as one number, for scripts and messages.
    [[nodiscard]] TESSERA_DETAIL_INLINE constexpr std::uint64_t bits() const noexcept {
        return bits_;
    }
    /// The inverse of `bits`.
    [[nodiscard]] static constexpr entity from_bits(std::uint64_t bits) noexcept {
        return {static_cast<std::uint32_t>(bits), static_cast<std::uint32_t>(bits >> 32U)};
    }

    /// False for the null handle. Only a world can say whether an entity is alive.
    constexpr explicit operator bool() const noexcept { return bits_ != 0; }
    friend constexpr bool operator==(entity, entity) noexcept = default;
    friend constexpr std::strong_ordering operator<=>(entity, entity) noexcept = default;

private:
    std::uint64_t bits_ = 0;
};

namespace detail {

/// Indexes from here up belong to no world: they name entities that commands have yet to create.
inline constexpr std::uint32_t first_pending_index = 1U << 31U;

[[nodiscard]] constexpr bool is_pending(entity handle) noexcept {
    return handle.index() >= first_pending_index;
}

} // namespace detail
} // namespace tessera

template <>
struct std::hash<tessera::entity> {
    std::size_t operator()(tessera::entity handle) const noexcept {
        return static_cast<std::size_t>(handle.bits());
    }
};
