// Relation terms against nested loops. It belongs to the scenes, which check the links themselves.
#include "model/model.hpp"
#include "model/scene.hpp"

#include <tessera/computed.hpp>

#include <algorithm>

namespace model::scenes {
namespace terms {

using test::burning;
using test::health;

/// What one visit was handed: handles as their bits, and -1 for what is absent.
using visit = std::vector<std::int64_t>;
using visits = std::vector<visit>;
using liked_health = ts::via<likes, const health>;

std::int64_t number_of(ts::entity e) { return static_cast<std::int64_t>(e.bits()); }
std::int64_t number_of(const auto& component) { return component.value; }
template <class T>
std::int64_t number_of(const T* component) {
    return component != nullptr ? component->value : -1;
}

class checks : public feature {
public:
    explicit checks(session& joined) : feature{joined} {
        // Not after every step, so that several changes come between two passes.
        run.offer("relation terms: queries", 25, [this] { check_queries(); });
        run.offer("relation terms: changed", 10, [this] { check_changed(); });
        run.offer("relation terms: groups", 25, [this] { check_groups(); });
    }

private:
    template <class Relation>
    [[nodiscard]] ts::relation<Relation> links() const {
        return ts::relation<Relation>{run.world};
    }
    [[nodiscard]] bool is_visible(ts::entity e) const { return e && run.entities.at(e).visible(); }
    /// -1 unless a query sees the entity and its component.
    template <class T>
    [[nodiscard]] int seen(ts::entity e) const {
        const bool shows = is_visible(e) && run.entities.at(e).shows(kind_of<T>);
        return shows ? run.entities.at(e).cells.at(kind_of<T>).value : -1;
    }
    template <class T, class Relation>
    [[nodiscard]] int nearest(ts::entity e) const {
        for (std::size_t climbed = 0; e && climbed <= run.entities.size(); ++climbed) {
            e = links<Relation>().target(e);
            if (seen<T>(e) != -1) { return seen<T>(e); }
        }
        return -1;
    }

    [[nodiscard]] visits fan_visits(ts::entity e) const {
        visits found;
        for (const ts::entity idol : links<likes>().targets(e)) {
            if (seen<health>(idol) == -1) { continue; }
            found.push_back({number_of(idol), links<likes>().try_get(e, idol)->value,
                             seen<health>(idol), seen<burning>(links<follows>().target(e))});
        }
        return found;
    }
    [[nodiscard]] visits nephew_visits(ts::entity e) const {
        visits found;
        const ts::entity parent = links<ts::child_of>().target(e);
        if (!is_visible(parent) || links<follows>().target(e)) { return found; }
        for (const ts::entity idol : links<likes>().targets(parent)) {
            if (seen<health>(idol) != -1) { found.push_back({seen<health>(idol)}); }
        }
        return found;
    }

    /// Compares a pass, `count`, `contains` and `where` with what nested loops find.
    template <class Query, class Loops>
    void compare(const char* name, const Query& query, Loops loops) {
        std::map<ts::entity, visits> wanted;
        std::size_t total = 0;
        for (const auto& [e, contents] : run.entities) {
            const visits own = contents.visible() ? loops(e) : visits{};
            expect(query.contains(e) == !own.empty(), name, " is wrong about containing ", e);
            if (!own.empty()) { wanted[e] = own; }
            total += own.size();
        }
        std::map<ts::entity, visits> found;
        const auto note = [&](ts::entity e, const auto&... values) {
            found[e].push_back({number_of(values)...});
        };
        for (const auto& each : query) { std::apply(note, each); }
        expect(found == wanted, name, " made the wrong visits");
        expect(query.count() == total, name, " counts ", query.count());

        const ts::entity leader = run.pick_handle();
        found.clear();
        for (const auto& each : query.template where<follows>(leader)) { std::apply(note, each); }
        std::erase_if(wanted,
                      [&](auto& of) { return !links<follows>().contains(of.first, leader); });
        expect(found == wanted, name, " made the wrong visits for ", leader);
    }

    void check_queries() {
        compare("fans", fans_, [this](ts::entity e) { return fan_visits(e); });
        compare("nephews", nephews_, [this](ts::entity e) { return nephew_visits(e); });
        compare("heirs", heirs_, [this](ts::entity e) {
            const int inherited = nearest<health, ts::child_of>(e);
            return inherited != -1 ? visits{{inherited, nearest<burning, follows>(e)}} : visits{};
        });

        const ts::temp_query warm{
            run.world, {.all = ts::type_pack<ts::via<likes, ts::without<test::frozen>>>{}}};
        std::size_t warm_count = 0;
        for (const auto& [e, contents] : run.entities) {
            bool wanted = false;
            for (const ts::entity idol : links<likes>().targets(e)) {
                wanted |= contents.visible() && is_visible(idol) && seen<test::frozen>(idol) == -1;
            }
            expect(warm.matches(e) == wanted, "a temp query is wrong about ", e);
            warm_count += wanted ? 1 : 0;

            std::vector<ts::entity> fans;
            for (const ts::entity fan : links<likes>().sources(e)) {
                if (is_visible(fan) && seen<health>(e) != -1) { fans.push_back(fan); }
            }
            std::vector<ts::entity> found;
            for (const auto& each : fans_.where<likes>(e)) { found.push_back(std::get<0>(each)); }
            expect(found == fans, "where is wrong about the fans of ", e);
        }
        expect(warm.count() == warm_count, "a temp query counts ", warm.count());
    }

    /// Every value is one that no component has had, so a write or another target shows in it.
    void check_changed() {
        std::set<ts::entity> reported;
        alerted_.each([&](ts::entity e) { reported.insert(e); });
        std::map<ts::entity, int> now;
        for (const auto& [e, contents] : run.entities) {
            const int value = contents.visible() ? nearest<health, follows>(e) : -1;
            if (value != -1) { now[e] = value; }
            expect(reported.contains(e) ? value != -1 : value == -1 || last_seen_[e] == value,
                   "changed is wrong about ", e);
        }
        last_seen_ = now;
        expect(alerted_.empty(), "changed reports twice");
    }

    void check_groups() {
        std::vector<ts::entity> odd;
        std::vector<std::pair<int, std::uint32_t>> ranked;
        std::int64_t liked = 0;
        int inherited = 0;
        for (const auto& [e, contents] : run.entities) {
            if (!contents.visible()) { continue; }
            inherited += std::max(nearest<burning, ts::child_of>(e), 0);
            std::set<int> values;
            for (const visit& each : fan_visits(e)) {
                values.insert(static_cast<int>(each[2]));
                liked += each[2];
            }
            if (!values.empty()) { ranked.emplace_back(*values.begin(), e.index()); }
            if (std::ranges::any_of(values, [](int value) { return value % 2 == 1; })) {
                odd.push_back(e);
            }
        }
        const auto index_of = [](ts::entity e) { return e.index(); };
        std::ranges::sort(odd, {}, index_of);
        std::ranges::sort(ranked);
        expect(std::ranges::equal(odd_.entities(), odd), "the group has other members");
        expect(std::ranges::equal(by_parity_.find(1), odd), "the index has other members");
        expect(std::ranges::equal(ranking_.entities(), ranked, {}, index_of,
                                  &std::pair<int, std::uint32_t>::second),
               "the sorted group has another order");
        expect(inherited_.value() == inherited, "the aggregate is ", inherited_.value());
        expect(liked_.value() == liked, "the computed is ", liked_.value());
    }

    ts::query<ts::target<likes>, ts::link_data<likes>, liked_health,
              ts::maybe<ts::via<follows, const burning>>>
        fans_{run.world};
    ts::query<ts::via<ts::child_of, liked_health>, ts::unrelated<follows>> nephews_{run.world};
    ts::query<ts::up<const health>, ts::maybe<ts::up<const burning, follows>>> heirs_{run.world};
    ts::query<ts::changed<ts::up<health, follows>>> alerted_{run.world};
    std::map<ts::entity, int> last_seen_;

    ts::entity_group odd_{run.world, [](liked_health idol) { return idol->value % 2 == 1; }};
    ts::value_index<int> by_parity_{run.world, [](liked_health idol) { return idol->value % 2; }};
    ts::sorted_group<int> ranking_{run.world, [](liked_health idol) { return idol->value; }};
    ts::computed<int> inherited_ = ts::aggregate(
        run.world, [](ts::up<const burning> fire) { return fire->value; }, ts::folds::sum);
    ts::computed<std::int64_t> liked_{run.world, [](ts::query<liked_health>& fans) {
                                          std::int64_t total = 0;
                                          fans.each(
                                              [&](const health& idol) { total += idol.value; });
                                          return total;
                                      }};
};

} // namespace terms

std::unique_ptr<feature> check_relation_terms(session& run) {
    return std::make_unique<terms::checks>(run);
}

} // namespace model::scenes
