// When a shader property is uploaded, and which of those modes this build has.
#pragma once

#include <cstdint>

#if defined(TESSERA_NO_REACTIVE_MODE) && defined(TESSERA_NO_STATIC_MODE) &&                        \
    defined(TESSERA_NO_EACH_UPDATE_MODE)
#error "tessera: all three update modes are compiled out; leave one TESSERA_NO_*_MODE undefined"
#endif

namespace tessera {

/// When a property is uploaded, and so how its buffer is laid out.
enum class update_mode : std::uint8_t {
    reactive,    ///< what was written, created or moved; read through the pointer buffer
    static_data, ///< what was created or moved; read through the pointer buffer
    each_update, ///< everything at every sync; read by instance number
};

namespace detail {

[[nodiscard]] constexpr bool is_compiled_in([[maybe_unused]] update_mode mode) noexcept {
#if defined(TESSERA_NO_REACTIVE_MODE)
    if (mode == update_mode::reactive) { return false; }
#endif
#if defined(TESSERA_NO_STATIC_MODE)
    if (mode == update_mode::static_data) { return false; }
#endif
#if defined(TESSERA_NO_EACH_UPDATE_MODE)
    if (mode == update_mode::each_update) { return false; }
#endif
    return true;
}

inline constexpr bool has_reactive_mode = is_compiled_in(update_mode::reactive);
inline constexpr bool has_dense_layout = is_compiled_in(update_mode::each_update);
inline constexpr bool has_chunk_layout =
    has_reactive_mode || is_compiled_in(update_mode::static_data);

} // namespace detail

/// The mode that a property gets in this build when it asks for `wanted`.
/// `TESSERA_NO_REACTIVE_MODE`, `TESSERA_NO_STATIC_MODE` and `TESSERA_NO_EACH_UPDATE_MODE` each
/// remove one. Define them alike in every translation unit.
[[nodiscard]] constexpr update_mode effective_mode(update_mode wanted) noexcept {
    if (detail::is_compiled_in(wanted)) { return wanted; }
    if (detail::is_compiled_in(update_mode::reactive)) { return update_mode::reactive; }
    return detail::is_compiled_in(update_mode::each_update) ? update_mode::each_update
                                                            : update_mode::static_data;
}

} // namespace tessera
