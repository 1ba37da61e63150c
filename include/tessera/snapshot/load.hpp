// Replaces a world by the one in a save file.
#pragma once

#include <tessera/snapshot/schema.hpp>
#include <tessera/world/world.hpp>

namespace tessera {

/// How a load treats a file.
struct load_options {
    /// Loads the rest of a file that has components or resources which the schema lacks.
    bool skip_unknown = false;
};

/// Replaces all of the world by what the bytes of a save file hold, and calls no observer. On an
/// error, or if something throws, the world stays as it was.
file_result load(world& target, const schema& types, std::span<const std::byte> file,
                 load_options options = {});

} // namespace tessera

#if !defined(TESSERA_COMPILED)
#include <tessera/snapshot/detail/load.ipp>
#endif
