// Checks a save file's header and trailer.
#pragma once

#include <tessera/snapshot/bytes.hpp>
#include <tessera/snapshot/detail/hash.hpp>
#include <tessera/snapshot/file_format.hpp>

namespace tessera::detail {

/// Checks the bytes that start a file of `size` bytes.
inline file_result check_header(std::span<const std::byte> file, std::uint64_t size) {
    using namespace save_format;
    if (!file.empty() && std::memcmp(file.data(), magic, smaller(file.size(), sizeof magic)) != 0) {
        return {file_error::not_a_save, "the file is not a Tessera save file"};
    }
    byte_reader header{file};
    header.read_bytes(sizeof magic);
    const auto format = header.read<std::uint32_t>();
    if (format > version) {
        return {file_error::newer_format, "the file has the newer format " +
                                              std::to_string(format) + ", and this release reads " +
                                              "up to format " + std::to_string(version)};
    }
    const auto length = header.read<std::uint64_t>();
    if (size < header_size + trailer_size || size < length) {
        return {file_error::truncated,
                "the file is truncated: it ends after " + std::to_string(size) + " bytes"};
    }
    if (format == 0 || size != length) {
        return {file_error::damaged, "the file is damaged: its header is wrong, or it has bytes "
                                     "after its end"};
    }
    return {};
}

/// Checks the header and the trailer.
inline file_result check_envelope(std::span<const std::byte> file) {
    using save_format::trailer_size;
    if (file_result result = check_header(file, file.size()); !result) { return result; }
    if (byte_reader{file.last(trailer_size)}.read<std::uint64_t>() !=
        hash_bytes(file.first(file.size() - trailer_size))) {
        return {file_error::damaged, "the file is damaged: its checksum does not match"};
    }
    return {};
}

} // namespace tessera::detail
