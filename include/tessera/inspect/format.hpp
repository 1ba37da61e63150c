// fmt formatters for entities, worlds, archetypes, queries and plans.
#pragma once

#include <tessera/inspect/detail/formatter.hpp>

#include <tessera/inspect/detail/fmt_ranges.hpp>

/// Prints an entity as `12v3`, `null` or `pending`.
template <>
struct fmt::formatter<tessera::entity> : tessera::detail::text_formatter<tessera::entity> {};

/// Prints a world as in `world of 3 entities in 2 archetypes`.
template <>
struct fmt::formatter<tessera::world> : tessera::detail::text_formatter<tessera::world> {};

/// Prints an archetype as in `[position, velocity] with 2 entities`.
template <>
struct fmt::formatter<tessera::archetype_view>
    : tessera::detail::text_formatter<tessera::archetype_view> {};

/// Prints a schedule's plan, as `plan::text` gives it.
template <>
struct fmt::formatter<tessera::plan> : tessera::detail::text_formatter<tessera::plan> {};

/// Prints a query as in `query<position, const velocity, without<frozen>>`. It starts no pass.
template <class... Terms>
struct fmt::formatter<tessera::query<Terms...>>
    : tessera::detail::text_formatter<tessera::query<Terms...>> {};

/// Prints a temp or run-time query as the typed query that matches the same.
template <tessera::detail::described_query Query>
struct fmt::formatter<Query> : tessera::detail::text_formatter<Query> {};

/// Otherwise fmt would also offer to format a query by iterating it, which counts as a write.
template <class... Terms, class Char>
struct fmt::is_range<tessera::query<Terms...>, Char> : std::false_type {};
