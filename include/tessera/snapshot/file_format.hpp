// The constants of the save format, which docs/save-files.md defines, and how using a file fails.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace tessera {

/// Why a file could not be written or loaded.
enum class file_error : std::uint8_t {
    none,              ///< it succeeded
    io,                ///< the system could not open, read, write or rename it
    not_a_save,        ///< it does not begin as a save file does
    truncated,         ///< it is shorter than its header says
    damaged,           ///< its checksum is wrong, or its contents contradict each other
    newer_format,      ///< a later release of Tessera wrote it
    newer_component,   ///< it has a version of a type that is later than the schema's
    missing_migration, ///< it has an older version of a type, and the schema cannot read that
    unknown_component, ///< it has a name that is not in the schema
    bad_value,         ///< a value has the wrong size, does not fit its field, or was rejected
    too_large,         ///< it needs more chunks than a world can have
};

/// The outcome of a load, or of a save to a path.
struct [[nodiscard]] file_result {
    file_error error = file_error::none; ///< the cause
    std::string message{};               ///< the cause as a sentence; empty on success
    std::vector<std::string> unknown{};  ///< the names that the schema lacks, skipped or not

    /// Whether it succeeded.
    explicit operator bool() const noexcept { return error == file_error::none; }
};

namespace detail::save_format {

/// Its first byte and its line ends show a transfer that took the file for text.
inline constexpr unsigned char magic[] = {0x89, 'T', 'S', 'R', '\r', '\n', 0x1A, '\n'};
inline constexpr std::uint32_t version = 2;
/// It has no layouts. A file that needs none is written in it, so that the first release reads it.
inline constexpr std::uint32_t first_version = 1;

inline constexpr std::size_t length_offset = sizeof magic + sizeof version;
inline constexpr std::size_t header_size = length_offset + sizeof(std::uint64_t);
inline constexpr std::size_t trailer_size = sizeof(std::uint64_t);

/// In place of a type's size: each value has a count of its bytes.
inline constexpr std::uint32_t counted_size = 0xFFFFFFFFU;

/// Which bitmaps a column has.
inline constexpr std::uint8_t has_present = 1;
inline constexpr std::uint8_t has_disabled = 2;

} // namespace detail::save_format
} // namespace tessera
