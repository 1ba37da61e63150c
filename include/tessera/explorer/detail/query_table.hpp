// One page of the entities that a typed query matches, with their values.
#pragma once

#include <tessera/explorer/detail/tree_view.hpp>
#include <tessera/explorer/detail/typed_query.hpp>
#include <tessera/explorer/detail/values.hpp>

#include <unordered_map>

namespace tessera::detail::exploring {

/// Finds where one term leads from an entity. What lies beyond the first link is remembered, so a
/// whole pass takes time in proportion to the links, however deep or shared they are.
class term_follower {
public:
    term_follower(const catalogue& names, const typed_term& followed)
        : term{followed}, names_{names}, reached_(followed.steps.size() + 1) {}

    const typed_term& term;

    /// The first entity at the end of the steps that has the term's component, or null.
    entity follow(entity from, std::size_t step = 0) {
        if (step == term.steps.size()) { return has_component(from) ? from : entity{}; }
        const typed_step& next = term.steps[step];
        if (next.relation == nullptr) { return nearest_ancestor(from); }

        const link_lists links{names_.state, *next.relation->relation};
        entity found;
        links.for_each(from, side_source, [&](entity /*holder*/, const link_fields& link) {
            const entity target = link.ends[side_target];
            if (!found && (!next.only_target || target == next.only_target)) {
                found = follow_once(target, step + 1);
            }
        });
        return found;
    }

private:
    [[nodiscard]] bool has_component(entity candidate) const {
        return term.component == nullptr ||
               (term.component->id != no_component &&
                names_.source.enabled_by_id(candidate, term.component->id));
    }

    entity follow_once(entity from, std::size_t step) {
        if (step == term.steps.size()) { return follow(from, step); }
        const auto [known, is_new] = reached_[step].try_emplace(from);
        if (is_new) { known->second = follow(from, step); }
        return known->second;
    }

    entity nearest_ancestor(entity of) {
        std::unordered_map<entity, entity>& nearest = reached_.back();
        std::vector<entity> passed;
        entity at = parent_of(names_.state, of);
        for (; at && !has_component(at) && !nearest.contains(at);
             at = parent_of(names_.state, at)) {
            passed.push_back(at);
        }
        const entity found = nearest.contains(at) ? nearest[at] : at;
        for (const entity each : passed) { nearest[each] = found; }
        return found;
    }

    const catalogue& names_;
    std::vector<std::unordered_map<entity, entity>> reached_; ///< by step, and then for ancestors
};

/// A temp query decides all that an entity's own components can, a chunk at a time.
class query_table : pinned {
public:
    query_table(const catalogue& names, request& asked)
        : names_{names}, asked_{asked}, window_{asked}, text_{asked.text("query")},
          query_{names, text_} {}

    void answer() {
        if (asked_.is_refused()) { return; }
        if (!query_.mistake.message.empty()) {
            asked_.refuse(query_.mistake.message);
            asked_.answer["at"] = query_.mistake.at;
            asked_.answer["length"] = query_.mistake.length;
            return;
        }
        page_json columns = page_json::array();
        for (const typed_term& term : query_.terms) {
            plan_term(term);
            if (term.how != need::none) { columns.push_back(term.text); }
        }
        list_matches();
        asked_.answer = {
            {"total", window_.total}, {"columns", columns}, {"rows", std::move(rows_)}};
    }

private:
    using need = typed_term::need;

    /// The component that every source of a relation has.
    [[nodiscard]] component_id mark_of_sources(const relation_type& relation) const {
        return names_.state.components.find(
            relation.has_link_entities() ? *relation.lists[side_source] : *relation.link);
    }

    void plan_term(const typed_term& term) {
        followers_.emplace_back(names_, term);
        if (term.how == need::optional) { return; }
        std::vector<component_id>& ids =
            term.how == need::all ? all_ : (term.how == need::any ? any_ : none_);
        if (term.steps.empty()) { return ids.push_back(term.component->id); }

        const typed_step& first = term.steps.front();
        const bool is_bare = term.steps.size() == 1 && !first.only_target && !term.component;
        if (is_bare || term.how == need::all) {
            ids.push_back(mark_of_sources(first.relation != nullptr ? *first.relation->relation
                                                                    : relation_of<child_of>()));
        }
        if (!is_bare) { row_tests_.push_back(followers_.size() - 1); }
        if (first.only_target && term.how == need::all) { start_ = &first; }
    }

    void list_matches() {
        const temp_query own{names_.source, {.all = all_, .any = any_, .none = none_}};
        if (start_ != nullptr) {
            const link_lists links{names_.state, *start_->relation->relation};
            links.for_each(start_->only_target, side_target, [&](entity, const link_fields& link) {
                if (own.matches(link.ends[side_source])) { consider(link.ends[side_source]); }
            });
            return;
        }
        for (const masked_chunk& rows : own.masked_chunks()) {
            if (row_tests_.empty() && !window_.wants_any(rows.count())) {
                window_.total += rows.count();
            } else {
                for_each_match(rows, [&](entity candidate) { consider(candidate); });
            }
        }
    }

    void consider(entity candidate) {
        for (const std::size_t at : row_tests_) {
            const bool holds = static_cast<bool>(followers_[at].follow(candidate));
            if (holds != (followers_[at].term.how == need::all)) { return; }
        }
        if (!window_.take()) { return; }
        page_json cells = page_json::array();
        for (term_follower& each : followers_) {
            if (each.term.how != need::none) {
                cells.push_back(cell(each.term, each.follow(candidate)));
            }
        }
        rows_.emplace_back(names_.mention(candidate))["cells"] = std::move(cells);
    }

    [[nodiscard]] page_json cell(const typed_term& term, entity reached) const {
        if (!reached) { return nullptr; }
        page_json made = page_json::object();
        if (term.component != nullptr) {
            made =
                show_value(*term.component, names_.source.read_by_id(reached, term.component->id));
        }
        if (!term.steps.empty()) { made["entity"] = names_.mention(reached); }
        return made;
    }

    const catalogue& names_;
    request& asked_;
    row_window window_;
    std::string text_;
    typed_query query_;
    std::vector<component_id> all_;
    std::vector<component_id> any_;
    std::vector<component_id> none_;
    std::vector<term_follower> followers_; ///< one for each term
    std::vector<std::size_t> row_tests_;   ///< the terms that the temp query cannot decide
    const typed_step* start_ = nullptr;    ///< a link that every match has, to a known target
    page_json rows_ = page_json::array();
};

} // namespace tessera::detail::exploring
