// One screenful of the tree of entities, or of those that a search finds.
#pragma once

#if !defined(TESSERA_DETAIL_SINGLE_HEADER)
#include <tessera/query/temp_query.hpp>
#endif
#include <tessera/explorer/detail/request.hpp>

#include <set>

namespace tessera::detail::exploring {

/// Visits the entities of a masked chunk.
inline void for_each_match(const masked_chunk& rows, function_ref<void(entity)> visit) {
    const std::span<const entity> handles = rows.chunk().entities();
    for (std::size_t row = 0; row < handles.size(); ++row) {
        if (rows.contains(row)) { visit(handles[row]); }
    }
}

/// Rows outside the window are counted a chunk or a family at a time, wherever none of them is
/// open. So the cost follows the chunks and the window, and not the entities.
class tree_view : pinned {
public:
    tree_view(const catalogue& names, request& asked)
        : names_{names}, asked_{asked}, window_{asked},
          family_{names.state, relation_of<child_of>()} {}

    void answer() {
        read_open();
        const std::string search = asked_.has("search") ? asked_.text("search") : "";
        if (asked_.is_refused()) { return; }
        search.empty() ? list_roots() : list_matches(search);
        asked_.answer = {{"total", window_.total}, {"rows", std::move(rows_)}};
    }

private:
    static constexpr std::size_t most_open = 256;

    void read_open() {
        const page_json& given = asked_.argument("open");
        const char* const expected = "a list of at most 256 handles";
        if (given.is_null() ||
            !asked_.expect(given.is_array() && given.size() <= most_open, "open", expected)) {
            return;
        }
        for (const page_json& each : given) {
            if (!asked_.expect(each.is_string(), "open", expected)) { return; }
            const entity handle = parse_handle(each.get<std::string>());
            if (names_.source.alive(handle) && open_.insert(handle).second) {
                ++open_children_[family_.first_target(handle)];
                open_chunks_.insert(row_of(names_.state, handle).home.entities().data());
            }
        }
    }

    void list_roots() {
        std::vector<component_id> links{names_.state.components.find(*family_.type().link)};
        for (const auto& [name, each] : names_.relations) {
            if (each.relation->has_link_entities()) { links.push_back(each.id); }
        }
        const temp_query roots{names_.source, {.none = links, .options = {true, true, true}}};
        for (const masked_chunk& rows : roots.masked_chunks()) {
            const std::size_t count = rows.count();
            if (window_.wants_any(count) || open_chunks_.contains(rows.chunk().entities().data())) {
                for_each_match(rows, [&](entity root) { list_subtree(root, 0); });
            } else {
                window_.total += count;
            }
        }
    }

    void list_subtree(entity top, std::size_t depth) {
        if (window_.take()) { add_row(top, depth); }
        if (!open_.contains(top)) { return; }
        list_ends rest = family_.list_of(top, side_target);
        std::size_t open_left = open_children_[top];
        while (rest.count != 0 && (open_left != 0 || window_.wants_any(rest.count))) {
            if (open_left == 0 && window_.rows_before() != 0) { skip_to_window(rest); }
            open_left -= open_.count(rest.first);
            list_subtree(rest.first, depth + 1);
            rest.first = family_.listed(rest.first).lists[side_target].next;
            --rest.count;
        }
        window_.total += rest.count;
    }

    /// Children are in a linked list, so this walks from the end that is nearer.
    void skip_to_window(list_ends& rest) {
        const std::uint64_t skipped = window_.rows_before();
        const bool forwards = skipped < rest.count / 2;
        entity at = forwards ? rest.first : rest.last;
        for (std::uint64_t n = forwards ? skipped : rest.count - 1 - skipped; n != 0; --n) {
            const list_node& around = family_.listed(at).lists[side_target];
            at = forwards ? around.next : around.previous;
        }
        rest = {at, rest.last, rest.count - skipped};
        window_.total += skipped;
    }

    /// An entity of this handle or index comes first, and then those whose names hold the text.
    void list_matches(const std::string& search) {
        entity exact = parse_handle(search);
        if (const entity slot = parse_handle(search + "v1")) {
            exact = occupant_of(names_.state, slot.index());
        }
        if (names_.source.alive(exact) && window_.take()) { add_row(exact, 0); }

        const auto lower = [](char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; };
        const auto same = [&](char a, char b) { return lower(a) == lower(b); };
        const auto search_chunk = [&](chunk_ref home, column_ref values) {
            for (row_index row = 0; row < home.size(); ++row) {
                const std::string_view text = values.get<const name>(row).text();
                if (!std::ranges::search(text, search, same).empty() &&
                    home.entities()[row] != exact && window_.take()) {
                    add_row(home.entities()[row], 0);
                }
            }
        };
        for_each_chunk_having(names_.state, names_.state.components.find(type_of<name>),
                              search_chunk);
    }

    void add_row(entity handle, std::size_t depth) {
        std::string components;
        row_of(names_.state, handle).for_each_component([&](column_ref values) {
            const named_type* const type = names_.component(values.id());
            if (type != nullptr && !is_same_type(*type->type, type_of<name>)) {
                components.append(components.empty() ? "" : ", ").append(type->name);
            }
        });
        page_json& row = rows_.emplace_back(names_.mention(handle));
        row["depth"] = depth;
        row["children"] = family_.list_of(handle, side_target).count;
        row["enabled"] = names_.source.enabled(handle);
        row["components"] = components;
    }

    const catalogue& names_;
    request& asked_;
    row_window window_;
    link_lists family_;
    std::set<entity> open_;
    std::map<entity, std::size_t> open_children_; ///< how many, by parent
    std::set<const entity*> open_chunks_;         ///< by the address of their handles
    page_json rows_ = page_json::array();
};

} // namespace tessera::detail::exploring
