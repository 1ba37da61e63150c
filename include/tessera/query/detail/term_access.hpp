// What the terms of a query read and write.
#pragma once

#include <tessera/query/access_runtime.hpp>
#include <tessera/query/query.hpp>

namespace tessera::detail {

/// Stamps are read by the block, whatever the filter. `maybe` and `any_of` prove nothing.
constexpr void put_terms(access_writer& out, slice<const term_entry> terms,
                         bool with_filters = true) noexcept {
    const std::uint32_t clause = with_filters ? ++out.clauses : 0;
    for (const term_entry& each : terms) {
        const auto put = [&](access_mode mode, std::uint32_t in) {
            out.put({each.type, access_kind::component, mode, in});
        };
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
    access_writer writer{.out = entries.extend(core.terms().size() * 2), .stores = true};
    put_terms(writer, core.terms(), !core.wanted().options.ignore_enable_bits);
    append_entries(out, entries.view().first(writer.size));
}

template <class... Terms>
inline constexpr bool has_change_terms =
    ((term<Terms>::kind == role::changed || term<Terms>::kind == role::added) || ...);

} // namespace tessera::detail
