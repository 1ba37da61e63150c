// Builds the paths of relation terms from ids.
#pragma once

#include <tessera/scene/relation_terms.hpp>

namespace tessera {

TESSERA_DETAIL_COLD_BODY relation_terms& relation_terms::link_data(component_id relation) & {
    const detail::relation_type& type = detail::relation_with_link(state(), relation);
    if (type.data == nullptr) {
        detail::fail({"a query asks for the data of a link of ", type.name, ", which has none"},
                     "Ask for related or target instead.");
    }
    return via(relation).end(kind::link_data, *type.data, has_value, nullptr);
}

TESSERA_DETAIL_COLD_BODY relation_terms& relation_terms::up(component_id id,
                                                            component_id relation) & {
    const detail::relation_type& type = detail::relation_with_link(state(), relation);
    if (!type.exclusive) {
        detail::fail({"up was given ", type.name, ", which can have several targets"},
                     "Make the relation exclusive, or follow it with via.");
    }
    return end(kind::nearest, id, has_value, type.link);
}

TESSERA_DETAIL_COLD_BODY relation_terms& relation_terms::wrap(kind step,
                                                              const detail::component_type* link) {
    auto* const made =
        ::new (steps_.allocate(sizeof(detail::link_step), alignof(detail::link_step)))
            detail::link_step{{&detail::link_join::make, link, nullptr}, step};
    if (first_ == nullptr) {
        first_ = made;
    } else {
        last_->next = made;
    }
    last_ = made;
    return *this;
}

TESSERA_DETAIL_COLD_BODY relation_terms& relation_terms::end(kind step, component_id id,
                                                             detail::role use,
                                                             const detail::component_type* link) {
    detail::require_known(state(), id);
    return end(step, *state().components[id].type, use, link);
}

TESSERA_DETAIL_COLD_BODY relation_terms& relation_terms::end(kind step,
                                                             const detail::component_type& type,
                                                             detail::role use,
                                                             const detail::component_type* link) {
    terms_.make_room(1);
    wrap(step, link);
    const detail::term_entry added{.type = &type,
                                   .kind = use,
                                   .opens_group = terms_.empty(),
                                   .path = std::exchange(first_, nullptr)};
    paths_.add(added);
    terms_.push_back(added);
    return *this;
}

TESSERA_DETAIL_BODY void relation_terms::require_complete() const {
    if (first_ != nullptr) {
        detail::fail({"a relation_terms ends in via or maybe"},
                     "Follow it with the term that it applies to, such as component or with.");
    }
}

TESSERA_DETAIL_BODY relation_terms::operator detail::borrowed_terms() const& {
    require_complete();
    return {&state(), &terms_};
}

TESSERA_DETAIL_BODY void
relation_terms::visit(entity source, query_options options,
                      detail::function_ref<void(std::span<const entity>)> receive) const {
    require_complete();
    const detail::row_ref at = detail::row_of(state(), source);
    if (!at) { return; }
    const detail::pass_lock lock{state()};
    detail::path_search{paths_, options}.run(at, [&](detail::slice<const detail::far_value> found) {
        entity owners[detail::link_paths::most_values];
        for (std::size_t i = 0; i < found.size(); ++i) { owners[i] = found[i].owner(); }
        receive({owners, found.size()});
    });
}

} // namespace tessera
