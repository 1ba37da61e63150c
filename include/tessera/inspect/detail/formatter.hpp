// Worlds, archetypes, queries and plans as text, and the formatter that prints it.
#pragma once

#if !defined(TESSERA_DETAIL_SINGLE_HEADER)
#include <tessera/schedule/plan.hpp>
#endif
#include <tessera/inspect/detail/text.hpp>

#include <vector>

namespace tessera::detail {

[[nodiscard]] inline std::string text_of(const world& shown) {
    const world_state& state = state_of(shown);
    std::size_t kinds = 0;
    for_each_archetype(state, entity_column_id, [&](archetype_ref /*type*/) { ++kinds; });
    return fmt::format("world of {} in {} archetype{}", entities_text(shown.size()), kinds,
                       kinds == 1 ? "" : "s");
}

[[nodiscard]] inline std::string text_of(archetype_view shown) {
    if (shown == archetype_view{}) { return "null"; }
    return fmt::format("[{}] with {}", component_names(state_of(shown), shown.components()),
                       entities_text(shown.size()));
}

[[nodiscard]] inline std::string text_of(const plan& shown) { return shown.text(); }

/// The terms that only filter, then the options that are set.
[[nodiscard]] inline std::string query_text(std::string terms, const world_state& state,
                                            const filter& wanted, id_span with_ids) {
    const auto add_term = [&](std::string_view kind, id_span ids) {
        if (ids.empty()) { return; }
        append_item(terms, fmt::format("{}<{}>", kind, component_names(state, ids)));
    };
    add_term("with", with_ids);
    for (const id_span group : wanted.any) { add_term("any_of", group); }
    add_term("without", wanted.none);
    for (const component_id id : wanted.changed) { add_term("changed", {&id, 1}); }
    for (const component_id id : wanted.added) { add_term("added", {&id, 1}); }
    if (wanted.far_terms != nullptr) { append_item(terms, "relation terms"); }

    std::string options;
    if (wanted.options.include_disabled) { append_item(options, "include_disabled"); }
    if (wanted.options.include_prefabs) { append_item(options, "include_prefabs"); }
    if (wanted.options.ignore_enable_bits) { append_item(options, "ignore_enable_bits"); }
    if (options.empty()) { return fmt::format("query<{}>", terms); }
    return fmt::format("query<{}> ({})", terms, options);
}

[[nodiscard]] inline std::string text_of(const query_core& shown) {
    const world_state& state = shown.state();
    std::string handed_out;
    std::vector<component_id> with_ids;
    for (const term_entry& each : shown.terms()) {
        const std::string name = fmt::format("{}{}", each.writes ? "" : "const ", each.type->name);
        if (each.kind == role::data) { append_item(handed_out, name); }
        if (each.kind == role::optional) {
            append_item(handed_out, fmt::format("maybe<{}>", name));
        }
        if (each.kind == role::with) { with_ids.push_back(state.components.find(*each.type)); }
    }
    return query_text(std::move(handed_out), state, shown.wanted(), with_ids);
}

template <class... Terms>
[[nodiscard]] std::string text_of(const query<Terms...>& shown) {
    return text_of(query_access::core(shown));
}

template <described_query Query>
[[nodiscard]] std::string text_of(const Query& shown) {
    const auto bottom = shown.archetypes();
    const filter& wanted = bottom.wanted();
    return query_text({}, bottom.state(), wanted, wanted.all);
}

/// Accepts what a string's formatter does, such as a width. It does not inherit from that one, or
/// fmt would put quotes round each element of a range.
template <class T>
class text_formatter {
public:
    constexpr auto parse(fmt::format_parse_context& context) { return inner_.parse(context); }

    template <class Context>
    auto format(const T& shown, Context& context) const {
        const std::string text = detail::text_of(shown);
        return inner_.format(text, context);
    }

private:
    fmt::formatter<fmt::string_view> inner_;
};

} // namespace tessera::detail
