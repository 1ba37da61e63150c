// Shares out the subtrees of a tree pass.
#pragma once

#include <tessera/scene/detail/tree_split.hpp>

namespace tessera::detail {

TESSERA_DETAIL_BODY void tree_split::rebuild(const tree_order& order,
                                             slice<const std::uint32_t> visited,
                                             std::uint32_t pieces) {
    marks_.pad_to(order.nodes.size(), {});
    sorted_.pad_to(visited.size(), 0);
    ends_.clear();
    ends_.pad_to(pieces + 1, 0);
    choose_groups(order, visited);

    // A counting sort, which leaves the end of each group's nodes in `ends_`.
    std::uint32_t start = 0;
    for (std::uint32_t& each : ends_) { start += std::exchange(each, start); }
    for (const std::uint32_t each : visited) { sorted_[ends_[marks_[each].group]++] = each; }
    for (const std::uint32_t each : visited) {
        marks_[each] = {};
        if (const std::uint32_t parent = order.nodes[each].parent; parent != tree_order::none) {
            marks_[parent] = {};
        }
    }

    route_.clear();
    std::uint32_t at = 0;
    for (std::uint32_t& end : ends_) {
        for (bool opens = true; at < end; ++at, opens = false) {
            const tree_order::node& next = order.nodes[sorted_[at]];
            if (opens) { route_.open_run(next.at); }
            order.append(route_, next);
        }
        end = static_cast<std::uint32_t>(route_.runs.size());
    }
}

TESSERA_DETAIL_BODY void tree_split::choose_groups(const tree_order& order,
                                                   slice<const std::uint32_t> visited) noexcept {
    const std::size_t pieces = ends_.size() - 1;
    // Small subtrees fill the pieces evenly.
    const std::size_t largest = visited.size() / (pieces * 16) + 1;
    std::size_t shared = 0; // the nodes outside the trunk
    for (std::size_t turn = visited.size(); turn-- != 0;) {
        const std::uint32_t size = ++marks_[visited[turn]].size;
        const std::uint32_t parent = order.nodes[visited[turn]].parent;
        if (parent != tree_order::none) { marks_[parent].size += size; }
        shared += size <= largest ? 1 : 0;
    }
    std::size_t given = 0;
    for (const std::uint32_t each : visited) {
        mark& own = marks_[each];
        const std::uint32_t parent = order.nodes[each].parent;
        own.group = parent != tree_order::none ? marks_[parent].group : 0;
        if (own.group == 0 && own.size <= largest) {
            own.group = static_cast<std::uint32_t>(1 + given * pieces / shared);
            given += own.size;
        }
        ++ends_[own.group];
    }
}

} // namespace tessera::detail
