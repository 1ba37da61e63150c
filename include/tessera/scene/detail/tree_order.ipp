// Sorts the matches of a query so that parents come first.
#pragma once

#include <tessera/scene/detail/tree_order.hpp>

namespace tessera::detail {

TESSERA_DETAIL_BODY void tree_order::rebuild(const query_core& core) {
    gather(core);
    const link_lists links{core.state(), relation_of<child_of>()};
    for (std::uint32_t i = 0; i < nodes.size(); ++i) {
        const std::uint32_t parent = nearest_above(links, nodes[i].handle);
        nodes[i].parent = parent;
        if (parent != none) { nodes[i].next_sibling = std::exchange(nodes[parent].first_child, i); }
    }
    take_turns(number_sweeps(links));
}

TESSERA_DETAIL_BODY void tree_order::gather(const query_core& core) {
    ++build_;
    nodes.clear();
    slots_.pad_to(entity_index_limit(core.state()), {0, none});
    core.peek([&](chunk_ref home, const matched_rows& chosen) {
        chosen.for_each_row([&](row_index row) {
            const entity handle = home.entities()[row];
            slots_[handle.index()] = {build_, static_cast<std::uint32_t>(nodes.size())};
            nodes.push_back({handle, home.index() << row_bits | row, none, none, none, 0, 0});
        });
    });
}

inline std::uint32_t tree_order::nearest_above(const link_lists& links, entity match) {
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

TESSERA_DETAIL_BODY std::uint32_t tree_order::number_sweeps(const link_lists& links) {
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

TESSERA_DETAIL_BODY void tree_order::take_turns(std::uint32_t sweeps) {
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

} // namespace tessera::detail
