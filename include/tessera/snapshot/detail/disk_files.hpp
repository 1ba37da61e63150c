// Reading and replacing files on a disk.
#pragma once

#include <tessera/base/detail/buffer.hpp>
#include <tessera/snapshot/file_format.hpp>

#include <filesystem>
#include <span>

namespace tessera::detail {

/// Judges a file by its first bytes and its size.
using header_check = file_result (*)(std::span<const std::byte> start, std::uint64_t size);

/// Reads a regular file whole, but only once `accepts` has passed its header.
file_result read_file(const std::filesystem::path& path, header_check accepts,
                      buffer<std::byte>& bytes);

/// Writes a file beside `path`, and gives it that name once it is on the disk.
file_result replace_file(const std::filesystem::path& path, std::span<const std::byte> bytes);

} // namespace tessera::detail

#if !defined(TESSERA_COMPILED)
#include <tessera/snapshot/detail/disk_files.ipp>
#endif
