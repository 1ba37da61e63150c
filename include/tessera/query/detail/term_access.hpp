// What the terms of a query read and write.
#pragma once

#include <tessera/query/access_runtime.hpp>
#include <tessera/query/query.hpp>

namespace tessera::detail {

/// It may reach any entity, whatever the filters. Its stamps keep a writer out of the same pass.
constexpr void put_far_term(access_writer& out, const term_entry& term) noexcept {
    for (const far_path* step = term.path; step != nullptr; step = step->next) {
        if (step->link != nullptr) { out.put({step->link}); }
    }
    if (!term.reads_far_value()) { return; }
    out.put({term.type});
    out.put({term.type, access_kind::component, access_mode::read_stamps});
}

/// Stamps are read by the block, whatever the filter. `maybe` and `any_of` prove nothing.
constexpr void put_terms(access_writer& out, slice<const term_entry> terms,
                         bool with_filters = true) noexcept {
    const std::uint32_t clause = with_filters ? ++out.clauses : 0;
    for (const term_entry& each : terms) {
        const auto put = [&](access_mode mode, std::uint32_t in) {
            out.put({each.type, access_kind::component, mode, in});
        };
        if (each.path != nullptr) {
            put_far_term(out, each);
            continue;
        }
        if (each.kind == role::data || each.kind == role::optional) {
            put(each.writes ? access_mode::write : access_mode::read, clause);
        }
        if (each.kind == role::changed) { put(access_mode::read_stamps, 0); }
        if (with_filters && each.kind != role::optional && each.kind != role::any) {
            put(each.kind == role::without ? access_mode::without : access_mode::with, clause);
        }
    }
}

template <class... Terms>
struct matching : access_item {
    static constexpr void put(access_writer& out) noexcept {
        put_terms(out, table_of<Terms...>.view());
    }
};

/// Adds the access of a query that was built at run time. One that ignores enable bits may match an
/// entity that has `T` while another matches it for lacking `T`, so its filters prove nothing.
inline void declare_query(runtime_access& out, const query_core& core) {
    buffer<access_entry> entries{core.state().memory};
    access_writer counter;
    put_terms(counter, core.terms());
    access_writer writer{.out = entries.extend(counter.size), .stores = true};
    put_terms(writer, core.terms(), !core.wanted().options.ignore_enable_bits);
    append_entries(out, entries.view().first(writer.size));
}

template <class... Terms>
inline constexpr bool has_change_terms =
    ((term<Terms>::kind == role::changed || term<Terms>::kind == role::added ||
      term<Terms>::kind == role::far_changed) ||
     ...);

} // namespace tessera::detail
