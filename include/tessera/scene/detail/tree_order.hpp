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
        std::uint32_t last; ///< one past its last node
    };

    explicit visit_order(memory_resource& memory) noexcept
        : runs{memory}, rows{memory}, parents{memory} {}

    void clear() noexcept {
        runs.clear();
        rows.clear();
        parents.clear();
    }
    void push_back(packed_row own, packed_row parent) {
        if (runs.empty() || runs.back().home != own >> row_bits) {
            runs.push_back({own >> row_bits, 0});
        }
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

    TESSERA_DETAIL_NOINLINE void rebuild(const query_core& core) {
        gather(core);
        const link_lists links{core.state(), relation_of<child_of>()};
        for (std::uint32_t i = 0; i < nodes.size(); ++i) {
            const std::uint32_t parent = nearest_above(links, nodes[i].handle);
            nodes[i].parent = parent;
            if (parent != none) {
                nodes[i].next_sibling = std::exchange(nodes[parent].first_child, i);
            }
        }
        take_turns(number_sweeps(links));
    }

private:
    /// For an entity's index: its node or, if it does not match, that of its nearest ancestor.
    struct slot {
        std::uint64_t build;
        std::uint32_t node;
    };

    void gather(const query_core& core) {
        ++build_;
        nodes.clear();
        slots_.pad_to(core.state().entities.records.size(), {0, none});
        core.peek([&](const chunk& home, const matched_rows& chosen) {
            for (row_range run = chosen.run_from(0); !run.empty();
                 run = chosen.run_from(run.last)) {
                for (row_index row = run.first; row < run.last; ++row) {
                    const entity handle = home.entities()[row];
                    slots_[handle.index()] = {build_, static_cast<std::uint32_t>(nodes.size())};
                    nodes.push_back({handle, home.index << row_bits | row, none, none, none, 0, 0});
                }
            }
        });
    }

    [[nodiscard]] std::uint32_t nearest_above(const link_lists& links, entity match) {
        stack_.clear();
        entity at = links.first_target(match);
        for (; at; at = links.first_target(at)) {
            if (at.index() >= slots_.size() || stack_.size() > slots_.size()) {
                links.refuse_damage(at);
            }
            if (slots_[at.index()].build == build_) { break; }
            stack_.push_back(at.index());
        }
        const std::uint32_t found = at ? slots_[at.index()].node : none;
        for (const std::uint32_t passed : stack_) { slots_[passed] = {build_, found}; }
        return found;
    }

    /// Works up from the leaves, and returns how many sweeps there are.
    std::uint32_t number_sweeps(const link_lists& links) {
        buffer<std::uint32_t>& children_left = stack_;
        children_left.clear();
        children_left.pad_to(nodes.size(), 0);
        for (const node& each : nodes) {
            if (each.parent != none) { ++children_left[each.parent]; }
        }
        std::uint32_t count = 0;
        for (std::uint32_t i = 0; i < nodes.size(); ++i) {
            for (std::uint32_t at = i; children_left[at] == 0;) {
                children_left[at] = none;
                const node& done = nodes[at];
                count = larger(count, done.sweeps_after + 1);
                if (done.parent == none) { break; }
                std::uint32_t& above = nodes[done.parent].sweeps_after;
                above = larger(above, done.sweeps_after + (done.parent > at ? 1U : 0U));
                at = done.parent;
                --children_left[at];
            }
        }
        for (std::uint32_t i = 0; i < nodes.size(); ++i) {
            if (children_left[i] != none) { links.refuse_damage(nodes[i].handle); } // a cycle
        }
        return count;
    }

    /// A counting sort by sweep.
    void take_turns(std::uint32_t sweeps) {
        buffer<std::uint32_t>& next_turn = stack_;
        next_turn.clear();
        next_turn.pad_to(std::size_t{sweeps} + 1, 0);
        for (const node& each : nodes) { ++next_turn[sweeps - each.sweeps_after]; }
        for (std::uint32_t i = 0; i < sweeps; ++i) { next_turn[i + 1] += next_turn[i]; }
        by_turn.clear();
        by_turn.extend(nodes.size());
        for (std::uint32_t i = 0; i < nodes.size(); ++i) {
            nodes[i].turn = next_turn[sweeps - 1 - nodes[i].sweeps_after]++;
            by_turn[nodes[i].turn] = i;
        }
        whole.clear();
        for (const std::uint32_t each : by_turn) { append(whole, nodes[each]); }
    }

    buffer<slot> slots_;
    buffer<std::uint32_t> stack_;
    std::uint64_t build_ = 0;
};

} // namespace tessera::detail
