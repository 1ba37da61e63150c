// The state of a computed or group, read without disturbing it.
#pragma once

#if !defined(TESSERA_DETAIL_SINGLE_HEADER)
#include <tessera/computed/detail/node.hpp>
#endif

#include <set>

namespace tessera::detail {

struct node_inspection {
    /// It looks at stamps, but evaluates nothing and calls no subscriber.
    explicit node_inspection(computed_node& node)
        : is_dirty{node.poll(node.new_walk())}, is_eager{node.eager_},
          is_incremental{node.incremental_}, refreshes{node.evaluations_},
          last_cost{node.last_cost_} {
        for (const auto& each : node.upstream_) { inputs.insert(number(*each.node.get())); }
    }

    /// No other node of the world ever has the same.
    [[nodiscard]] static std::uint64_t number(const computed_node& node) noexcept {
        return node.listed_.number;
    }

    bool is_dirty;
    bool is_eager;
    bool is_incremental;
    std::uint64_t refreshes;
    std::int64_t last_cost;         ///< in nanoseconds
    std::set<std::uint64_t> inputs; ///< the numbers of the nodes that it reads
};

} // namespace tessera::detail
