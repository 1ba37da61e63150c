// Building a query and walking its entities, where 64 archetypes of many match.
#include "contenders/populations.hpp"

namespace bench::temp_query_rows {
namespace {

constexpr std::size_t matching_archetypes = 64;
constexpr std::size_t tag_bits = 16;

// Entity `i` is in archetype `i % archetypes`, and has a tag for each bit of that archetype's
// `tags`. The query asks for the tags in `wanted`.

/// Every combination of twelve tags. Half of the world has each of the six that are asked for.
struct common_tags {
    static constexpr std::size_t archetypes = 4096;
    using wanted = std::index_sequence<0, 2, 4, 6, 8, 10>;

    static std::size_t tags(std::size_t archetype) { return archetype; }
};

/// Only the matches have one of the two tags that are asked for, which suits an index and EnTT.
template <std::size_t Archetypes>
struct rare_tag {
    static constexpr std::size_t archetypes = Archetypes;
    using wanted = std::index_sequence<tag_bits, tag_bits + 1>;

    static std::size_t tags(std::size_t archetype) {
        const bool matches = archetype * matching_archetypes % Archetypes < matching_archetypes;
        return archetype | (matches ? 3U : 1U) << tag_bits;
    }
};

/// What all runs have found. Every library numbers its entities from zero.
template <class Layout>
struct findings {
    std::size_t size;
    std::uint64_t index_sum = 0;

    void check(result_check& result) const {
        const std::size_t mask = []<std::size_t... Bit>(std::index_sequence<Bit...>) {
            return ((std::size_t{1} << Bit) | ...);
        }(typename Layout::wanted{});
        const auto matches = [&](std::size_t i) {
            return (Layout::tags(i % Layout::archetypes) & mask) == mask;
        };
        std::uint64_t one_run = 0;
        for (std::size_t i = 0; i < size; ++i) { one_run += matches(i) ? i : 0; }
        result.expect_equal(count_indexes(Layout::archetypes, matches), matching_archetypes,
                            "the number of matching archetypes");
        result.expect_equal(index_sum, one_run * result.runs(), "the sum of the indexes");
    }
};

template <class Layout>
struct tagged_world : findings<Layout> {
    ts::world world;

    explicit tagged_world(std::size_t count) : findings<Layout>{count} {
        const auto ids = [&]<std::size_t... Bit>(std::index_sequence<Bit...>) {
            return std::array{world.id_of<tag<Bit>>()...};
        }(std::make_index_sequence<tag_bits + 2>{});
        position at{};
        std::vector<ts::component_value> values;
        for (std::size_t i = 0; i < count; ++i) {
            values = {{world.id_of<position>(), &at}};
            for (std::size_t bit = 0; bit < ids.size(); ++bit) {
                if ((Layout::tags(i % Layout::archetypes) >> bit & 1U) != 0) {
                    values.push_back({ids[bit]});
                }
            }
            world.create_by_id(values);
        }
    }
};

template <class Layout>
struct tessera_temp : tagged_world<Layout> {
    using tagged_world<Layout>::tagged_world;

    void run() {
        const auto all = []<std::size_t... Bit>(std::index_sequence<Bit...>) {
            return ts::type_pack<tag<Bit>...>{};
        }(typename Layout::wanted{});
        const ts::temp_query found{this->world, {.all = all}};
        std::uint64_t sum = 0;
        for (const ts::entity each : found.entities()) { sum += each.index(); }
        this->index_sum += sum;
    }
};

/// Asks each archetype in turn, from a list that was made beforehand.
template <class Layout>
struct plain_scan : tagged_world<Layout> {
    std::vector<ts::archetype_view> archetypes;

    explicit plain_scan(std::size_t count) : tagged_world<Layout>{count} {
        for (const ts::archetype_view each : ts::temp_query{this->world, {}}.archetypes()) {
            archetypes.push_back(each);
        }
    }

    void run() {
        const auto ids = [&]<std::size_t... Bit>(std::index_sequence<Bit...>) {
            return std::array{this->world.template id_of<tag<Bit>>()...};
        }(typename Layout::wanted{});
        std::uint64_t sum = 0;
        for (const ts::archetype_view each : archetypes) {
            if (!std::all_of(ids.rbegin(), ids.rend(), [&](auto id) { return each.has(id); })) {
                continue;
            }
            for (const ts::chunk_view rows : ts::chunk_range{std::array{each}}) {
                for (const ts::entity found : rows.entities()) { sum += found.index(); }
            }
        }
        this->index_sum += sum;
    }
};

#ifdef TESSERA_BENCH_HAS_ENTT

template <class Handle, class Layout>
struct entt_view : findings<Layout> {
    entt::basic_registry<Handle> registry;

    explicit entt_view(std::size_t count) : findings<Layout>{count} {
        for (std::size_t i = 0; i < count; ++i) {
            const Handle made = registry.create();
            const std::size_t tags = Layout::tags(i % Layout::archetypes);
            registry.template emplace<position>(made);
            [&]<std::size_t... Bit>(std::index_sequence<Bit...>) {
                (((tags >> Bit & 1U) != 0 ? registry.template emplace<tag<Bit>>(made) : void()),
                 ...);
            }(std::make_index_sequence<tag_bits + 2>{});
        }
    }

    void run() {
        std::uint64_t sum = 0;
        [&]<std::size_t... Bit>(std::index_sequence<Bit...>) {
            registry.template view<tag<Bit>...>().each(
                [&](Handle each) { sum += entt::to_entity(each); });
        }(typename Layout::wanted{});
        this->index_sum += sum;
    }
};

#endif

template <class Layout>
row temp_row(const std::string& name, std::optional<double> target = {}) {
    return {.name = name,
            .max_size = 2'000'000,
            .per = "",
            .target = target,
            .ours = contender_of<tessera_temp<Layout>>(),
            .baseline = TESSERA_BENCH_ENTT("EnTT view", entt_view, Layout),
            .peers = {contender_of<plain_scan<Layout>>("plain scan")}};
}

const add_rows rows{
    temp_row<common_tags>("temp_query/64_of_4096", 0.1),
    temp_row<rare_tag<100>>("temp_query/rare_tag/64_of_100"),
    temp_row<rare_tag<4096>>("temp_query/rare_tag/64_of_4096"),
    temp_row<rare_tag<40'000>>("temp_query/rare_tag/64_of_40000"),
};

} // namespace
} // namespace bench::temp_query_rows
