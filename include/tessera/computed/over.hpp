// Runs a per-entity system or a multiplex over the members of a group.
#pragma once

#include <tessera/computed/entity_group.hpp>
#include <tessera/schedule/multiplex.hpp>

namespace tessera {
namespace detail {

/// A parameter that narrows its pass to a group's members.
struct members_only {};

struct member_filter {
    void operator()(entity /*member*/, members_only /*filter*/) const noexcept {}
};

} // namespace detail

template <>
struct system_parameter<detail::members_only> : detail::held_parameter<entity_group> {
    using held_parameter::held_parameter;

    detail::members_only get() {
        held_parameter::get();
        return {};
    }
    [[nodiscard]] bool admits(entity handle) const noexcept {
        return static_cast<const detail::member_node&>(node()).contains(handle);
    }
};

/// A system that runs `jobs` as `multiplex` does, but only for those who are members of an entity
/// or component group when it begins.
template <class... Jobs>
[[nodiscard]] auto over(const entity_group& members, Jobs&&... jobs) {
    return multiplex(with_arguments(detail::member_filter{}, entity_group{members}),
                     std::forward<Jobs>(jobs)...);
}

} // namespace tessera
