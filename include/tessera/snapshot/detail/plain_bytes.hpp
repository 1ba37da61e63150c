// Which values can be saved as the bytes that they have in memory.
#pragma once

#include <tessera/base/entity.hpp>
#include <tessera/schedule/detail/padding.hpp>

#include <bit>
#include <string_view>

namespace tessera::detail {

static_assert(std::bit_cast<std::uint64_t>(entity{1, 2}) == 0x2'00000001U,
              "save files have handles as their bytes, inside users' components too");

[[nodiscard]] inline std::string_view as_text(std::span<const std::byte> bytes) noexcept {
    return {static_cast<const char*>(static_cast<const void*>(bytes.data())), bytes.size()};
}

template <class T>
constexpr void require_plain_bytes() noexcept {
    static_assert(std::is_trivially_copyable_v<T>,
                  "tessera: only a trivially copyable type is saved as its bytes; give this one a "
                  "save and a load function, or write it field by field");
    if constexpr (std::is_trivially_copyable_v<T>) {
        static_assert(!has_inside<is_address, T>(),
                      "tessera: this type holds an address, which means nothing to another "
                      "process; give it a save and a load function, or exclude it");
    }
    static_assert(std::endian::native == std::endian::little || sizeof(T) == 0,
                  "tessera: save files and checksums need a little-endian machine");
}

} // namespace tessera::detail
