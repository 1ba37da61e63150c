// Joins saving and loading to the disk.
#pragma once

#include <tessera/snapshot/detail/disk_files.hpp>
#include <tessera/snapshot/detail/envelope.hpp>
#include <tessera/snapshot/detail/world_saver.hpp>
#include <tessera/snapshot/files.hpp>

namespace tessera {

namespace detail {

#if defined(TESSERA_COMPILED)
inline std::filesystem::path path_of(const path_parameter& given) {
    if (given.wide.data() != nullptr) { return given.wide; }
    if (given.utf8.data() != nullptr) { return given.utf8; }
    if (given.utf16.data() != nullptr) { return given.utf16; }
    if (given.utf32.data() != nullptr) { return given.utf32; }
    return given.narrow;
}
#else
inline std::filesystem::path path_of(path_parameter given) { return given; }
#endif

} // namespace detail

TESSERA_DETAIL_BODY file_result save_file(const world& source, const schema& types,
                                          detail::path_parameter path) {
    const detail::schema_pass pass{source, types, "saved the world"};
    return detail::replace_file(detail::path_of(path), detail::world_saver{pass}.bytes());
}

TESSERA_DETAIL_BODY file_result load_file(world& target, const schema& types,
                                          detail::path_parameter path, load_options options) {
    detail::buffer<std::byte> bytes{detail::state_of(target).memory};
    const file_result read = detail::read_file(detail::path_of(path), detail::check_header, bytes);
    return read ? load(target, types, bytes.view(), options) : read;
}

} // namespace tessera
