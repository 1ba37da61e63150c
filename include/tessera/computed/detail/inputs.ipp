// Compares the stamps of a computed's inputs with those that it last saw.
#pragma once

#include <tessera/computed/detail/inputs.hpp>

namespace tessera::detail {

TESSERA_DETAIL_COLD_BODY input_list::~input_list() {
    for (query_delta*& each : queries_) { unmake(state_.memory, each); }
}

TESSERA_DETAIL_COLD_BODY void input_list::add_query(slice<const term_entry> terms,
                                                    query_options options) {
    queries_.make_room(1);
    queries_.push_back(make<query_delta>(state_.memory, state_, terms, options));
}

TESSERA_DETAIL_COLD_BODY void input_list::add_reads(access_span reads) {
    for (const access_entry& each : reads) {
        if (each.kind == access_kind::resource) {
            resources_.push_back(&state_.resources.open(id_of(state_, *each.type)));
        } else if (each.kind == access_kind::component) {
            const term_entry term{each.type, role::optional};
            add_query({&term, 1}, every_row);
        }
    }
}

TESSERA_DETAIL_BODY bool input_list::has_changed() {
    for (const resource_slot* each : resources_) {
        if (each->written.get() > seen_) { return true; }
    }
    for (query_delta* each : queries_) {
        if (each->has_changed()) { return true; }
    }
    return false;
}

TESSERA_DETAIL_BODY void input_list::mark_seen(stamp now, bool anew) {
    for (query_delta* each : queries_) { each->mark_seen(now, anew); }
    seen_ = now;
}

} // namespace tessera::detail
