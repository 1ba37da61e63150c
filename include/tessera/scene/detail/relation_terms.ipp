// Builds the paths of relation terms from ids.
#pragma once

#include <tessera/scene/relation_terms.hpp>

namespace tessera::detail {

template <class Lazy>
TESSERA_DETAIL_COLD_BODY basic_relation_terms<Lazy>&
basic_relation_terms<Lazy>::link_data(component_id relation) & {
    const relation_type& type = relation_with_link(state(), relation);
    if (type.data == nullptr) {
        fail({"a query asks for the data of a link of ", type.name, ", which has none"},
             "Ask for related or target instead.");
    }
    return via(relation).end(kind::link_data, *type.data, has_value, nullptr);
}

template <class Lazy>
TESSERA_DETAIL_COLD_BODY basic_relation_terms<Lazy>&
basic_relation_terms<Lazy>::up(component_id id, component_id relation) & {
    const relation_type& type = relation_with_link(state(), relation);
    if (!type.exclusive) {
        fail({"up was given ", type.name, ", which can have several targets"},
             "Make the relation exclusive, or follow it with via.");
    }
    return end(kind::nearest, id, has_value, type.link);
}

template <class Lazy>
TESSERA_DETAIL_COLD_BODY basic_relation_terms<Lazy>&
basic_relation_terms<Lazy>::wrap(kind step, const component_type* link) {
    auto* const made = ::new (steps_.allocate(sizeof(link_step), alignof(link_step)))
        link_step{{&link_join::make, link, nullptr}, step};
    if (first_ == nullptr) {
        first_ = made;
    } else {
        last_->next = made;
    }
    last_ = made;
    return *this;
}

template <class Lazy>
TESSERA_DETAIL_COLD_BODY basic_relation_terms<Lazy>&
basic_relation_terms<Lazy>::end(kind step, component_id id, role use, const component_type* link) {
    require_known(state(), id);
    return end(step, *state().components[id].type, use, link);
}

template <class Lazy>
TESSERA_DETAIL_COLD_BODY basic_relation_terms<Lazy>&
basic_relation_terms<Lazy>::end(kind step, const component_type& type, role use,
                                const component_type* link) {
    terms_.make_room(1);
    wrap(step, link);
    const term_entry added{.type = &type,
                           .kind = use,
                           .opens_group = terms_.empty(),
                           .path = std::exchange(first_, nullptr)};
    paths_.add(added);
    terms_.push_back(added);
    return *this;
}

template <class Lazy>
TESSERA_DETAIL_BODY void basic_relation_terms<Lazy>::require_complete() const {
    if (first_ != nullptr) {
        fail({"a relation_terms ends in via or maybe"},
             "Follow it with the term that it applies to, such as component or with.");
    }
}

template <class Lazy>
TESSERA_DETAIL_BODY basic_relation_terms<Lazy>::operator borrowed_terms() const& {
    require_complete();
    return {&state(), &terms_};
}

template <class Lazy>
TESSERA_DETAIL_BODY void
basic_relation_terms<Lazy>::visit(entity source, query_options options,
                                  function_ref<void(std::span<const entity>)> receive) const {
    require_complete();
    const row_ref at = row_of(state(), source);
    if (!at) { return; }
    const pass_lock lock{state()};
    path_search{paths_, options}.run(at, [&](slice<const far_value> found) {
        entity owners[link_paths::most_values];
        for (std::size_t i = 0; i < found.size(); ++i) { owners[i] = found[i].owner(); }
        receive({owners, found.size()});
    });
}

#if defined(TESSERA_COMPILED)
template class basic_relation_terms<lazy>;
#endif

} // namespace tessera::detail
