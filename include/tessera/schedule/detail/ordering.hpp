// The order of the systems of one phase.
#pragma once

#include <tessera/schedule/detail/precedence.hpp>
#include <tessera/schedule/detail/system.hpp>

namespace tessera::detail {

/// A `before` or an `after`, by the positions of its systems.
struct constraint {
    std::size_t first;
    std::size_t second;
};

/// `closing` would close a cycle among the `accepted` constraints, which `order` holds.
[[noreturn]] TESSERA_DETAIL_COLD void refuse_cycle(slice<system_record* const> systems,
                                                   slice<const constraint> accepted,
                                                   const precedence& order, constraint closing) {
    std::string cycle = in_quotes(systems[closing.first]->name);
    std::size_t at = closing.second;
    while (true) {
        cycle.append(" before ").append(in_quotes(systems[at]->name));
        if (at == closing.first) { break; }
        for (const constraint& next : accepted) {
            if (next.first == at &&
                (next.second == closing.first || order.precedes(next.second, closing.first))) {
                at = next.second;
                break;
            }
        }
    }
    fail({"the systems are ordered in a cycle: ", std::string_view{cycle}},
         "Take away one of these before or after calls.");
}

/// Meets every constraint. Systems whose order could show keep the one they were added in, unless
/// the constraints rule that out.
[[nodiscard]] inline buffer<std::size_t> order_systems(memory_resource& memory,
                                                       slice<system_record* const> systems,
                                                       slice<const constraint> constraints) {
    precedence order{memory, systems.size()};
    bool reorders = false;
    for (std::size_t at = 0; at < constraints.size(); ++at) {
        const constraint each = constraints[at];
        if (each.first == each.second || order.precedes(each.second, each.first)) {
            refuse_cycle(systems, constraints.first(at), order, each);
        }
        order.put_before(each.first, each.second);
        reorders = reorders || each.first > each.second;
    }
    for (std::size_t later = 0; reorders && later < systems.size(); ++later) {
        for (std::size_t earlier = later; earlier-- != 0;) {
            const system_record& a = *systems[earlier];
            const system_record& b = *systems[later];
            if (!order.relates(earlier, later) && ((a.defers && b.defers) || a.conflict_with(b))) {
                order.put_before(earlier, later);
            }
        }
    }
    return order.sorted();
}

} // namespace tessera::detail
