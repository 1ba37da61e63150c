// The bodies of needs.hpp.
#pragma once

#include <tessera/world/detail/needs.hpp>

namespace tessera::detail {

/// Components for one entity. The needed values live on the stack, in the calls of `complete`.
class growing_components {
public:
    growing_components(world_state& state, entity holder, id_span ids, value_list values)
        : state_{state}, holder_{holder}, ids_{state.attachments.scratch<scratch>().ids},
          values_{state.attachments.scratch<scratch>().values} {
        ids_.append(ids);
        values_.append({values, ids.size()});
    }

    /// Appends the needs of the components from `next` on, and then calls `use`.
    void complete(std::size_t next, function_ref<void(id_span, value_list)> use) {
        while (next < ids_.size() && type_at(next).needs == nullptr) { ++next; }
        if (next == ids_.size()) { return use(ids_.view(), values_.data()); }
        type_at(next).needs([&](slice<const typed_value> needed) {
            for (const typed_value& each : needed) {
                const component_id id = id_of(state_, *each.type);
                if (contains(ids_, id) || state_.has(holder_, id)) { continue; }
                ids_.push_back(id);
                values_.push_back(each.value);
            }
            complete(next + 1, use);
        });
    }

private:
    struct scratch {
        explicit scratch(memory_resource& memory) noexcept : ids{memory}, values{memory} {}

        buffer<component_id> ids;
        buffer<void*> values;
    };

    [[nodiscard]] const component_type& type_at(std::size_t i) const noexcept {
        return *state_.components[ids_[i]].type;
    }

    world_state& state_;
    entity holder_;
    lease<component_id> ids_;
    lease<void*> values_;
};

[[nodiscard]] inline bool any_has_needs(const world_state& state, id_span ids) noexcept {
    for (const component_id id : ids) {
        if (state.components[id].type->needs != nullptr) { return true; }
    }
    return false;
}

TESSERA_DETAIL_BODY void with_needs(world_state& state, entity holder, id_span ids,
                                    value_list values,
                                    function_ref<void(id_span, value_list)> use) {
    if (!any_has_needs(state, ids)) { return use(ids, values); }
    {
        const scoped_count batch{state.batches}; // observers wait until the scratch is given back
        growing_components{state, holder, ids, values}.complete(0, use);
    }
    settle(state);
}

TESSERA_DETAIL_BODY entity create_with_needs(world_state& state, id_span ids, value_list values) {
    entity created;
    with_needs(state, {}, ids, values, [&](id_span all, value_list all_values) {
        created = create_entity(state, all, all_values);
    });
    return created;
}

TESSERA_DETAIL_BODY void change_with_needs(world_state& state, entity handle, id_span added,
                                           value_list values, id_span removed) {
    with_needs(state, handle, added, values, [&](id_span all, value_list all_values) {
        change_entity(state, handle, all, all_values, removed);
    });
}

} // namespace tessera::detail
