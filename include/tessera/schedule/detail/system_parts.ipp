// Makes the pieces of a job, and joins the parts of systems.
#pragma once

#include <tessera/schedule/detail/system_parts.hpp>

namespace tessera::detail {

TESSERA_DETAIL_COLD_BODY job::job(world& source)
    : link_{state_of(source)}, pieces_{state_of(source).memory}, objects_{state_of(source).memory} {
}

TESSERA_DETAIL_BODY void job::make_pieces(std::uint32_t count) {
    world& source = *link_.state("a schedule").owner;
    while (pieces_.size() < count) { pieces_.push_back(make_piece(source, objects_)); }
}

TESSERA_DETAIL_COLD_BODY void system_parts::adopt(system_parts& other) {
    const auto each_list = [&](auto use) {
        use(openers, other.openers);
        use(jobs, other.jobs);
        use(closers, other.closers);
        use(starters, other.starters);
        use(stoppers, other.stoppers);
    };
    declared.add(other.declared);
    each_list([](auto& own, auto& taken) { own.make_room(taken.size()); });
    objects.adopt(other.objects);
    each_list([](auto& own, auto& taken) {
        own.append(taken.view());
        taken.clear();
    });
}

TESSERA_DETAIL_COLD_BODY void system_parts::swap_function(system_parts& other) noexcept {
    openers.swap(other.openers);
    jobs.swap(other.jobs);
    closers.swap(other.closers);
    starters.swap(other.starters);
    stoppers.swap(other.stoppers);
    std::swap(declared, other.declared);
    objects.swap(other.objects);
}

} // namespace tessera::detail
