// The matches of a query, with every parent before its children.
#pragma once

#include <tessera/query/detail/query_core.hpp>
#include <tessera/scene/link.hpp>

namespace tessera::detail {

/// A chunk's index above a row, as in an entity's record.
using packed_row = std::uint32_t;
inline constexpr packed_row no_packed_row = 0xFFFFFFFFU;

/// Rows to visit in order. It holds no address, so it survives chunks that grow or shrink.
struct visit_order {
    /// Successive nodes in one chunk.
    struct run {
        chunk_index home;
        std::uint32_t first;
        std::uint32_t last; ///< one past its last node
    };

    explicit visit_order(memory_resource& memory) noexcept
        : runs{memory}, rows{memory}, parents{memory} {}

    void clear() noexcept {
        runs.clear();
        rows.clear();
        parents.clear();
    }
    /// Starts a run, for a node that is about to be pushed.
    void open_run(packed_row own) {
        runs.push_back({own >> row_bits, static_cast<std::uint32_t>(rows.size()), 0});
    }
    void push_back(packed_row own, packed_row parent) {
        if (runs.empty() || runs.back().home != own >> row_bits) { open_run(own); }
        rows.push_back(static_cast<std::uint16_t>(own % most_rows));
        parents.push_back(parent);
        runs.back().last = static_cast<std::uint32_t>(rows.size());
    }

    buffer<run> runs;
    buffer<std::uint16_t> rows;
    buffer<packed_row> parents;
};

/// Nodes are visited in *sweeps*, each in the order of storage, so a parent that is stored after
/// its child needs an earlier sweep. A tree whose parents were created first takes one, and reads
/// memory as a plain array would. Each node goes as late as it can: most are leaves, so the last
/// sweep is dense and the others are short.
class tree_order : pinned {
public:
    static constexpr std::uint32_t none = 0xFFFFFFFFU;

    /// A match. Nodes are numbered in the order of storage.
    struct node {
        entity handle;
        packed_row at;
        std::uint32_t parent; ///< the nearest ancestor that matches
        std::uint32_t first_child;
        std::uint32_t next_sibling;
        std::uint32_t sweeps_after;
        std::uint32_t turn; ///< its position in the visit_order
    };

    explicit tree_order(memory_resource& memory) noexcept
        : whole{memory}, nodes{memory}, by_turn{memory}, slots_{memory}, stack_{memory} {}

    visit_order whole;
    buffer<node> nodes;
    buffer<std::uint32_t> by_turn;

    /// The node of an entity that matched at the last `rebuild`.
    [[nodiscard]] const node& node_of(entity match) const noexcept {
        return nodes[slots_[match.index()].node];
    }

    void append(visit_order& to, const node& visited) const {
        to.push_back(visited.at, visited.parent != none ? nodes[visited.parent].at : no_packed_row);
    }

    void rebuild(const query_core& core);

private:
    /// For an entity's index: its node or, if it does not match, that of its nearest ancestor.
    struct slot {
        std::uint64_t build;
        std::uint32_t node;
    };

    void gather(const query_core& core);

    [[nodiscard]] std::uint32_t nearest_above(const link_lists& links, entity match);

    /// Works up from the leaves, and returns how many sweeps there are.
    std::uint32_t number_sweeps(const link_lists& links);

    /// A counting sort by sweep.
    void take_turns(std::uint32_t sweeps);

    buffer<slot> slots_;
    buffer<std::uint32_t> stack_;
    std::uint64_t build_ = 0;
};

} // namespace tessera::detail

#if !defined(TESSERA_COMPILED)
#include <tessera/scene/detail/tree_order.ipp>
#endif
