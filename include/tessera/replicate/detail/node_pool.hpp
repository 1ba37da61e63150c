// Memory for the many small values and nodes that the two ends keep.
#pragma once

#if !defined(TESSERA_DETAIL_SINGLE_HEADER)
#include <tessera/computed/detail/recycler.hpp>
#endif

namespace tessera::detail::net {

/// It frees its blocks all at once. The standard pool will not do, since libstdc++'s crashes if
/// its first allocation fails.
class node_pool : pinned {
public:
    explicit node_pool(memory_resource& memory) noexcept : pages_{&memory} {}

    [[nodiscard]] recycler* get() noexcept { return &blocks_; }

private:
    std::pmr::monotonic_buffer_resource pages_;
    recycler blocks_{pages_};
};

} // namespace tessera::detail::net
