// Saving to a path and loading from one.
#pragma once

#include <tessera/snapshot/detail/path_parameter.hpp>
#include <tessera/snapshot/load.hpp>
#include <tessera/snapshot/save.hpp>

namespace tessera {

/// Saves a world to a `std::filesystem::path`, or to one given as a string. Whatever goes wrong,
/// the path holds either its old file or all of the new. It must be new, or lead to a regular file
/// that is writable.
file_result save_file(const world& source, const schema& types, detail::path_parameter path);

/// Replaces the world by the one saved in a regular file, or on an error leaves it as it was. The
/// path is a `std::filesystem::path` or a string. A file that is no save is refused from its
/// header.
file_result load_file(world& target, const schema& types, detail::path_parameter path,
                      load_options options = {});

} // namespace tessera

#if !defined(TESSERA_COMPILED)
#include <tessera/snapshot/detail/files.ipp>
#endif
