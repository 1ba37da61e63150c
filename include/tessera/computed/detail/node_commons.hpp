// What the computeds and groups of one world share.
#pragma once

#include <tessera/base/detail/memory.hpp>

#include <atomic>

namespace tessera::detail {

class computed_node;

struct node_commons : pinned {
    explicit node_commons(memory_resource& /*memory*/) noexcept {}

    std::atomic<std::uint64_t> rounds{0}; ///< numbers the walks
    std::uint64_t notifications = 0;      ///< counts the times that subscribers were called
    std::uint32_t nesting = 0;            ///< how many of those calls are under way

    // The round that the nodes share in one pass of `settled`, and when it began.
    std::uint64_t settling_round = 0;
    std::uint64_t settling_pass = 0;
    std::uint64_t settling_notifications = 0;

    mutex guard;                     ///< for the rest, which parallel systems can reach
    std::size_t listening = 0;       ///< nodes that look when the world settles
    computed_node* doomed = nullptr; ///< a list of the nodes that wait to be destroyed
    bool is_destroying = false;
};

} // namespace tessera::detail
