// Random descriptions, asked once or cached, against a scan of the map; and writes through bytes.
#include "model/model.hpp"

#include <tessera/runtime.hpp>

namespace model::temp_queries {

struct description {
    std::vector<kind> all, any, none;
    ts::query_options options;

    [[nodiscard]] bool matches(const row& contents) const {
        const auto shows = [&](kind which) {
            return options.ignore_enable_bits ? contents.cells.contains(which)
                                              : contents.shows(which);
        };
        constexpr kind prefab = kind_of<ts::prefab>;
        const bool wants_prefabs =
            options.include_prefabs ||
            std::ranges::count(all, prefab) + std::ranges::count(any, prefab) != 0;
        return (contents.enabled || options.include_disabled) &&
               (wants_prefabs || !contents.cells.contains(prefab)) &&
               std::ranges::all_of(all, shows) &&
               (any.empty() || std::ranges::any_of(any, shows)) &&
               std::ranges::none_of(none, shows);
    }
};

class operations : public feature {
public:
    explicit operations(session& joined) : feature{joined} {
        run.offer("temp query", 6, [this] { ask(); });
        run.offer("temp query: cache", 1, [this] { cache(); });
        run.offer("temp query: write bytes", 2, [this] { write_bytes(); });
    }

    void check() override {
        if (cached_ && run.attempt([&] { static_cast<void>(cached_->count()); })) {
            compare(*cached_, cached_description_);
        }
    }

private:
    using id_list = std::vector<ts::component_id>;

    /// Picks a description, and hands it to `use` by ids unless looking those up fails.
    template <class Use>
    void with_description(Use use) {
        description wanted;
        std::vector<id_list> sets;
        for (std::vector<kind>* set : {&wanted.all, &wanted.any, &wanted.none}) {
            run.note("/");
            id_list& ids = sets.emplace_back();
            for (std::size_t left = run.below(3); left != 0; --left) {
                set->push_back(run.pick_kind());
                run.note(kinds()[set->back()].name);
                if (!run.attempt([&] { ids.push_back(kinds()[set->back()].id(run.world)); })) {
                    return;
                }
            }
        }
        wanted.options = {run.one_in(3), run.one_in(3), run.one_in(3)};
        use(wanted, ts::query_description{sets[0], sets[1], sets[2], wanted.options});
    }

    template <class Query>
    void compare(const Query& query, const description& wanted) {
        std::set<ts::entity> found;
        for (const ts::entity each : query.entities()) {
            expect(found.insert(each).second, "a query yielded ", each, " twice");
        }
        std::size_t expected = 0;
        for (const auto& [each, contents] : run.entities) {
            const bool matches = wanted.matches(contents);
            expect(found.contains(each) == matches, "a query's entities are wrong about ", each);
            expect(query.matches(each) == matches, "a query's matches is wrong about ", each);
            expected += matches ? 1 : 0;
        }
        expect(found.size() == expected, "a query yielded ", found.size(), ", not ", expected);
    }

    void ask() {
        with_description([&](const description& wanted, const ts::query_description& by_ids) {
            const std::size_t before = run.memory.allocations();
            compare(ts::temp_query{run.world, by_ids}, wanted);
            expect(run.memory.allocations() == before, "a temp query allocated");
        });
    }

    void cache() {
        with_description([&](const description& wanted, const ts::query_description& by_ids) {
            cached_description_ = wanted;
            run.attempt([&] { cached_.emplace(run.world, by_ids); });
        });
    }

    /// Each of these types is one `int`.
    void write_bytes() {
        constexpr kind plain[] = {kind_of<test::health>, kind_of<test::burning>,
                                  kind_of<test::exact>};
        const kind which = plain[run.below(std::size(plain))];
        ts::component_id id{};
        if (!run.attempt([&] { id = kinds()[which].id(run.world); })) { return; }
        const int value = run.fresh_value();
        const ts::runtime_view view{run.world};
        for (const ts::masked_chunk& rows : view.query({.all = {id}}).masked_chunks()) {
            const ts::byte_column<std::byte> values = view.write(rows, id);
            for (std::size_t at = 0; at < values.size(); ++at) {
                if (rows.contains(at)) { std::memcpy(values[at], &value, sizeof value); }
            }
        }
        for (const auto& [each, contents] : run.entities) {
            if (contents.visible() && contents.shows(which)) { run.written(each, which, value); }
        }
    }

    description cached_description_;
    std::optional<ts::runtime_query> cached_;
};

const join<operations> joined{"temp queries", presence::sometimes_with_faults};

} // namespace model::temp_queries
