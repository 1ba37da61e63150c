// The bodies of schedule_board.hpp.
#pragma once

#include <tessera/schedule/detail/schedule_board.hpp>

namespace tessera::detail {

TESSERA_DETAIL_BODY schedule_board& schedule_board::of(world_state& state) {
    return state.attachments.get<schedule_board>();
}

TESSERA_DETAIL_BODY void require_unique_hash(world_state& state, const component_type& type) {
    const component_id own = id_of(state, type);
    for (std::uint32_t id = 0; id < state.components.all().size(); ++id) {
        if (component_id{id} != own && state.components[component_id{id}].type->hash == type.hash) {
            fail({"two types are called ", type.name, ", and one is a state or a kept event"},
                 "Rename one, or give it a component_traits<T>::name.");
        }
    }
}

} // namespace tessera::detail
