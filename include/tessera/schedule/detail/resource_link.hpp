// How a parameter reaches a resource.
#pragma once

#include <tessera/query/access_set.hpp>
#include <tessera/world/world.hpp>

namespace tessera::detail {

/// Finds one resource without looking its type up again.
class resource_link {
public:
    resource_link(world& source, const component_type& type)
        : link_{state_of(source)}, id_{id_of(state_of(source), type)} {}

    [[nodiscard]] void* reach(bool writes) const {
        const world_state& state = link_.state("a resource parameter");
        void* const value = state.resources.reach(id_, writes);
        if (value == nullptr) [[unlikely]] { refuse_unset(state); }
        return value;
    }

    void stamp() const noexcept {
        static_cast<void>(link_.unchecked()->resources.reach(id_, true));
    }

private:
    [[noreturn]] TESSERA_DETAIL_COLD void refuse_unset(const world_state& state) const {
        const access_scope* const scope = access_to(state);
        const bool named = scope != nullptr;
        fail({named ? "system \"" : "a function", named ? scope->system : "", named ? "\"" : "",
              " takes the resource ", state.components[id_].type->name, ", which is not set"},
             "Call set_resource on the world first.");
    }

    world_link link_;
    component_id id_;
};

} // namespace tessera::detail
