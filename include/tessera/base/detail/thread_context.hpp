// What this thread is in the middle of.
//
// A thread that waits for a job system may run other tasks meanwhile, and those find the context of
// the code that waits. So whoever reads it checks that it concerns the world at hand.
#pragma once

#include <tessera/base/detail/config.hpp>

#include <string_view>

namespace tessera::detail {

/// As much of a running system as a refusal needs. Each is an `access_scope`.
struct named_system {
    std::string_view system;
};
struct refresh_frame;

/// The innermost system, or null.
TESSERA_DETAIL_PER_PROCESS inline constinit thread_local const named_system* current_system =
    nullptr;
/// The innermost refresh of a computed or group, or null.
TESSERA_DETAIL_PER_PROCESS inline constinit thread_local const refresh_frame* current_refresh =
    nullptr;

} // namespace tessera::detail
