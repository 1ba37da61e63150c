// Saving to a path and loading from one.
#pragma once

#include <tessera/snapshot/detail/disk_files.hpp>
#include <tessera/snapshot/load.hpp>
#include <tessera/snapshot/save.hpp>

#include <filesystem>

namespace tessera {

/// As `save`, to a file. Whatever goes wrong, the path holds either its old file or all of the new.
/// The path must be new, or lead to a regular file that is writable.
inline file_result save_file(const world& source, const schema& types,
                             const std::filesystem::path& path) {
    const detail::schema_pass pass{source, types, "saved the world"};
    return detail::replace_file(path, detail::world_saver{pass}.bytes());
}

/// As `load`, from a regular file. One that is no save is refused from its header.
inline file_result load_file(world& target, const schema& types, const std::filesystem::path& path,
                             load_options options = {}) {
    detail::buffer<std::byte> bytes{detail::state_of(target).memory};
    const file_result read = detail::read_file(path, detail::check_header, bytes);
    return read ? load(target, types, bytes.view(), options) : read;
}

} // namespace tessera
