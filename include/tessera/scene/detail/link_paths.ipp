// Merges the paths of relation terms, and follows them from one entity.
#pragma once

#include <tessera/scene/detail/link_paths.hpp>

namespace tessera::detail {

template <class Lazy>
TESSERA_DETAIL_COLD_BODY basic_link_paths<Lazy>::basic_link_paths(const world_state& state)
    : state_{&state}, hops_{state.memory}, questions_{state.memory} {
    hops_.make_room(most_hops + 1);
    hops_.push_back({});
}

template <class Lazy>
inline std::uint32_t basic_link_paths<Lazy>::child_of(std::uint32_t parent,
                                                      const component_type& link) const {
    std::uint32_t at = 1;
    while (at < hops_.size() &&
           (hops_[at].parent != parent || !is_same_type(*hops_[at].relation->link, link))) {
        ++at;
    }
    return at;
}

template <class Lazy>
TESSERA_DETAIL_COLD_BODY void basic_link_paths<Lazy>::add(const term_entry& term) {
    const bool has_value = term.kind != role::far_filter;
    questions_.make_room(1);
    const std::size_t known_hops = hops_.size();
    const auto require_room = [&](bool has_room) {
        if (has_room) { return; }
        hops_.set_size(known_hops);
        fail({"the relation terms of a query follow more than ", most_hops,
              " links or hand out more than ", most_values, " values"},
             "Split it into two queries.");
    };
    require_room(!has_value || width_ < most_values);

    std::uint32_t at = 0;
    std::uint32_t last_required = 0;
    bool is_required = true;
    const auto* step = static_cast<const link_step*>(term.path);
    for (; step->next != nullptr; step = static_cast<const link_step*>(step->next)) {
        is_required = is_required && step->kind != step_kind::optional;
        if (step->kind != step_kind::follow) { continue; }
        const std::uint32_t parent = std::exchange(at, child_of(at, *step->link));
        require_room(at <= most_hops);
        if (at == hops_.size()) { hops_.push_back({relation_behind(*step->link), parent}); }
        last_required = is_required ? at : last_required;
    }
    for (std::uint32_t on = last_required; on != 0; on = hops_[on].parent) {
        hops_[on].is_required = true;
    }
    for (std::uint32_t on = at; on != 0 && has_value; on = hops_[on].parent) {
        hops_[on].has_values = true;
        has_several_ = has_several_ || !hops_[on].relation->exclusive;
    }
    has_tests_ = has_tests_ || (at != 0 && !has_value);
    questions_.push_back(
        {step->kind, is_required, at, has_value ? static_cast<std::uint32_t>(width_++) : no_value,
         state_->components.find(*term.type), term.type,
         step->link != nullptr ? relation_behind(*step->link) : nullptr, term.sought});
}

template <class Lazy>
TESSERA_DETAIL_BODY bool basic_path_search<Lazy>::run(row_ref source, visit_receiver receive) {
    receive_ = receive;
    has_found_ = false;
    places_[0] = {source, source.home.entities()[source.row], {}, true};
    if (!receive && !paths_.has_several()) { return follow_only_links(); }
    if (passes(0)) { choose_links(1); }
    return has_found_;
}

/// Where no hop has a choice of links, one loop will do.
template <class Lazy>
inline bool basic_path_search<Lazy>::follow_only_links() {
    const slice<const link_paths::hop> hops = paths_.hops();
    for (std::uint32_t hop = 0; hop < hops.size(); ++hop) {
        const link_paths::hop& way = hops[hop];
        if (hop != 0) {
            if (!way.has_values) { continue; }
            const link_lists links{paths_.state(), *way.relation};
            entity holder = places_[way.parent].is_seen ? places_[way.parent].handle : entity{};
            if (way.relation->has_link_entities()) {
                holder = links.list_of(holder, side_source).first;
            }
            const link_fields* const link = links.link_in(holder);
            if (link == nullptr && way.is_required) { return false; }
            const entity target = link != nullptr ? link->ends[side_target] : entity{};
            const row_ref at = row_of(paths_.state(), target);
            places_[hop] = {at, target, holder, is_seen(at, options_)};
        }
        if (!passes(hop)) { return false; }
    }
    return true;
}

/// Calls `visit()` with the hop's place set to each target in turn.
template <class Lazy>
template <class Visitor>
void basic_path_search<Lazy>::for_each_link(std::uint32_t hop, Visitor visit) {
    const link_paths::hop& way = paths_.hops()[hop];
    const place& from = places_[way.parent];
    if (!from.is_seen) { return; }
    const link_lists links{paths_.state(), *way.relation};
    const auto arrive = [&](entity holder, entity target) {
        const row_ref at = row_of(paths_.state(), target);
        if (!at) { return; }
        places_[hop] = {at, target, holder, is_seen(at, options_)};
        visit();
    };
    if (!way.relation->has_link_entities()) {
        arrive(from.handle, links.first_target(from.handle));
    } else if (way.parent == 0 && chosen_.relation != nullptr &&
               is_same_type(*chosen_.relation->link, *way.relation->link)) {
        arrive(links.holder_of(from.handle, chosen_.target), chosen_.target);
    } else {
        links.for_each(from.handle, side_source, [&](entity holder, const link_fields& link) {
            arrive(holder, link.ends[side_target]);
        });
    }
}

/// Tries each link for this hop, and for each of those all the later hops.
template <class Lazy>
inline void basic_path_search<Lazy>::choose_links(std::uint32_t hop) {
    const slice<const link_paths::hop> hops = paths_.hops();
    while (hop < hops.size() && !hops[hop].has_values) { ++hop; }
    if (hop == hops.size()) {
        has_found_ = true;
        if (receive_) { receive_({values_, paths_.width()}); }
        return;
    }
    bool has_link = false;
    for_each_link(hop, [&] {
        has_link = true;
        if ((receive_ || !has_found_) && passes(hop)) { choose_links(hop + 1); }
    });
    if (has_link || hops[hop].is_required) { return; }
    places_[hop] = {};
    if (passes(hop)) { choose_links(hop + 1); }
}

/// Whether the entity that a hop has led to meets all that is required of it. It notes its values.
template <class Lazy>
TESSERA_DETAIL_INLINE bool basic_path_search<Lazy>::passes(std::uint32_t hop) {
    for (const link_paths::question& asked : paths_.questions()) {
        if (asked.hop == hop && !answer(asked) && asked.is_required) { return false; }
    }
    return !paths_.has_tests() || children_pass(hop);
}

/// Whether each required hop that leads on from this one, and has no values, has a link that
/// passes.
template <class Lazy>
TESSERA_DETAIL_NOINLINE bool basic_path_search<Lazy>::children_pass(std::uint32_t hop) {
    for (std::uint32_t later = hop + 1; later < paths_.hops().size(); ++later) {
        const link_paths::hop& way = paths_.hops()[later];
        if (way.parent != hop || way.has_values || !way.is_required) { continue; }
        bool one_passes = false;
        for_each_link(later, [&] { one_passes = one_passes || passes(later); });
        if (!one_passes) { return false; }
    }
    return true;
}

template <class Lazy>
TESSERA_DETAIL_INLINE bool basic_path_search<Lazy>::answer(const link_paths::question& asked) {
    const place& here = places_[asked.hop];
    if (asked.kind == step_kind::is_sought) { return here.at && here.handle == asked.sought; }
    far_value found{here.at, {}};
    if (asked.kind == step_kind::handle) {
        found.values = here.at ? here.at.home.handles() : column_ref{};
    } else if (asked.kind == step_kind::link_data) {
        found.at = row_of(paths_.state(), here.holder);
        found.values = found.at ? paths_.find(found.at, asked, options_) : column_ref{};
    } else if (here.is_seen) {
        if (asked.kind == step_kind::linked || asked.kind == step_kind::unlinked) {
            const entity first =
                link_lists{paths_.state(), *asked.relation}.first_target(here.handle);
            return static_cast<bool>(first) == (asked.kind == step_kind::linked);
        }
        found = asked.kind == step_kind::nearest
                    ? climb(here.handle, asked)
                    : far_value{here.at, paths_.find(here.at, asked, options_)};
        if (asked.kind == step_kind::lacks) { return !found.values; }
    }
    if (asked.value != link_paths::no_value) { values_[asked.value] = found; }
    return static_cast<bool>(found.values);
}

template <class Lazy>
TESSERA_DETAIL_NOINLINE far_value
basic_path_search<Lazy>::climb(entity from, const link_paths::question& asked) const {
    constexpr std::size_t short_climb = 4;
    const link_lists links{paths_.state(), *asked.relation};
    climb_memory* const known =
        climbs_ != nullptr ? climbs_[&asked - paths_.questions().data()] : nullptr;
    const auto value_of = [&](entity owner) {
        const row_ref at = row_of(paths_.state(), owner);
        return far_value{at,
                         is_seen(at, options_) ? paths_.find(at, asked, options_) : column_ref{}};
    };

    // The mark moves up at each power of two, so a climb that goes round a loop comes back to it.
    entity mark;
    entity at = links.first_target(from);
    std::size_t passed = 0;
    while (at && !value_of(at).values) {
        const std::uint32_t met =
            known != nullptr ? known->passed.place_of(at) : entity_set::absent;
        if (met != entity_set::absent) {
            at = known->ends[met];
        } else if (at == mark) {
            at = {};
        } else {
            if (std::has_single_bit(++passed)) { mark = at; }
            at = links.first_target(at);
        }
    }
    for (; known != nullptr && passed > short_climb; --passed) {
        from = links.first_target(from);
        known->ends.make_room(1);
        if (known->passed.insert(from)) { known->ends.push_back(at); }
    }
    return value_of(at);
}

#if defined(TESSERA_COMPILED)
template class basic_link_paths<lazy>;
template class basic_path_search<lazy>;
#endif

} // namespace tessera::detail
