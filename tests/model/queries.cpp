// Cached queries against a scan of the map: every way to iterate, and the bulk changes.
#include "model/model.hpp"

namespace model::queries {

using namespace test;
using visitor = std::function<void(ts::entity)>;

/// What a query should match, written without the library's terms.
struct rule {
    std::vector<kind> all;
    std::vector<kind> none = {};
    std::vector<kind> any = {};
    ts::query_options options = {};

    [[nodiscard]] bool sees(const row& contents, kind which) const {
        return options.ignore_enable_bits ? contents.cells.contains(which) : contents.shows(which);
    }
    [[nodiscard]] bool matches(const row& contents) const {
        bool so_far = (contents.enabled || options.include_disabled) &&
                      (options.include_prefabs || !contents.cells.contains(kind_of<ts::prefab>));
        for (const kind each : all) { so_far = so_far && sees(contents, each); }
        for (const kind each : none) { so_far = so_far && !sees(contents, each); }
        bool one = any.empty();
        for (const kind each : any) { one = one || sees(contents, each); }
        return so_far && one;
    }
    [[nodiscard]] std::set<ts::entity> scan(const entity_map& entities) const {
        std::set<ts::entity> found;
        for (const auto& [e, contents] : entities) {
            if (matches(contents)) { found.insert(e); }
        }
        return found;
    }
};

/// A query with its types erased. A pass checks each value, and writes those that it may.
class probe {
public:
    probe(session& joined, rule expected) : run{joined}, wanted{std::move(expected)} {}
    probe(const probe&) = delete;
    probe& operator=(const probe&) = delete;
    virtual ~probe() = default;

    [[nodiscard]] virtual std::size_t count() const = 0;
    [[nodiscard]] virtual bool empty() const = 0;
    [[nodiscard]] virtual bool contains(ts::entity e) const = 0;
    virtual void pass(std::size_t form, const visitor& visit) const = 0;

    session& run;
    rule wanted;

protected:
    template <class T>
    void touch(ts::entity e, T* found) const {
        const row& contents = run.entities.at(e);
        expect((found != nullptr) == wanted.sees(contents, kind_of<T>) &&
                   (found == nullptr || value_of(*found) == contents.cells.at(kind_of<T>).value),
               "a query gave the wrong ", kinds()[kind_of<T>].name, " for ", e);
        if constexpr (!std::is_const_v<T>) {
            if (found == nullptr) { return; }
            *found = make<T>(run.fresh_value());
            run.written(e, kind_of<T>, value_of(*found));
        }
    }
    template <class T>
    void touch(ts::entity e, T& found) const {
        touch(e, &found);
    }
};

template <class... Terms>
class typed_probe final : public probe {
public:
    typed_probe(session& joined, rule expected)
        : probe{joined, std::move(expected)}, query{run.world, wanted.options} {}

    [[nodiscard]] std::size_t count() const override { return query.count(); }
    [[nodiscard]] bool empty() const override { return query.empty(); }
    [[nodiscard]] bool contains(ts::entity e) const override { return query.contains(e); }

    void pass(std::size_t form, const visitor& visit) const override {
        const auto each = [&](ts::entity e, auto&&... parts) {
            visit(e);
            (touch(e, parts), ...);
        };
        if (form == 0) {
            query.each(each);
        } else if (form == 1) {
            for (const auto& parts : query) { std::apply(each, parts); }
        } else {
            query.each_batch([&](std::span<const ts::entity> all, auto... spans) {
                expect(((spans.empty() || spans.size() == all.size()) && ...), "a ragged batch");
                for (std::size_t i = 0; i < all.size(); ++i) {
                    each(all[i], (spans.empty() ? nullptr : &spans[i])...);
                }
            });
        }
    }

    ts::query<Terms...> query;
};

template <class... Ts>
std::vector<kind> ids() {
    return {kind_of<Ts>...};
}

class operations : public feature {
public:
    explicit operations(session& joined) : feature{joined} {
        run.offer("new query", 3, [this] { renew(); });
        run.offer("pass", 10, [this] { pass(); });
        run.offer("bulk", 6, [this] { change_all(); });
    }

    void check() override {
        if (probes_.empty()) { return; }
        // One a step, so that each has to catch up with several changes at once.
        const probe& chosen = *probes_[++checks_ % probes_.size()];
        std::size_t count = 0;
        for (const auto& [e, contents] : run.entities) {
            const bool matches = chosen.wanted.matches(contents);
            expect(chosen.contains(e) == matches, "a query is wrong about ", e);
            count += matches ? 1 : 0;
        }
        expect(chosen.count() == count && chosen.empty() == (count == 0), "a query counts ",
               chosen.count(), ", not ", count);
    }

private:
    ts::query_options pick_options() { return {run.one_in(3), run.one_in(3), run.one_in(3)}; }

    template <class... Terms>
    std::unique_ptr<probe> probe_of(rule wanted, ts::query_options options) {
        wanted.options = options;
        return std::make_unique<typed_probe<Terms...>>(run, std::move(wanted));
    }

    std::unique_ptr<probe> make_probe(std::size_t which, ts::query_options options) {
        switch (which) {
        case 0: return probe_of<health, ts::maybe<const frozen>>({ids<health>()}, options);
        case 1:
            return probe_of<ts::maybe<exact>, ts::maybe<burning>, ts::without<frozen, selected>>(
                {{}, ids<frozen, selected>()}, options);
        case 2:
            return probe_of<const sparse_counted, counted>({ids<sparse_counted, counted>()},
                                                           options);
        default:
            return probe_of<ts::any_of<exact, burning, over_aligned>, ts::without<counted>>(
                {{}, ids<counted>(), ids<exact, burning, over_aligned>()}, options);
        }
    }

    void renew() {
        const std::size_t which = run.below(4);
        const ts::query_options options = pick_options();
        run.note(which, options.include_disabled, options.include_prefabs,
                 options.ignore_enable_bits);
        if (probes_.size() == 4) { probes_.erase(probes_.begin()); }
        run.attempt([&] { probes_.push_back(make_probe(which, options)); });
    }

    void pass() {
        if (probes_.empty()) { return renew(); }
        const std::size_t which = run.below(probes_.size());
        const std::size_t form = run.below(3);
        run.note(which, std::array{"each", "range-for", "each_batch"}[form]);
        std::set<ts::entity> left = probes_[which]->wanted.scan(run.entities);
        probes_[which]->pass(form, [&](ts::entity e) {
            expect(left.erase(e) == 1, "a pass met ", e, " wrongly or twice");
        });
        expect(left.empty(), "a pass missed ", left.size(), " entities");
    }

    template <class Query>
    void change_all(const Query& query, const rule& wanted) {
        const int value = run.fresh_value();
        const std::size_t form = run.below(8);
        const std::vector<kind> changed = std::array{
            ids<frozen>(),          ids<exact, health>(),  ids<counted, burning>(), ids<frozen>(),
            ids<health, counted>(), ids<burning, exact>(), ids<over_aligned>(),     ids<>()}[form];
        const bool adds = form < 3 || form == 6;
        run.note(form == 7 ? "destroy_all" : adds ? "add_all" : "remove_all");
        for (const kind each : changed) { run.note(kinds()[each].name); }

        const std::set<ts::entity> matches = wanted.scan(run.entities);
        const entity_map before = run.entities;
        std::size_t count = matches.size();
        const bool done = run.attempt([&] {
            switch (form) {
            case 0: count = query.add_all(frozen{}); break;
            case 1: count = query.add_all(exact{value}, health{value}); break;
            case 2: count = query.add_all(counted{value}, burning{value}); break;
            case 3: count = query.template remove_all<frozen>(); break;
            case 4: count = query.template remove_all<health, counted>(); break;
            case 5: count = query.template remove_all<burning, exact>(); break;
            case 6: count = query.add_all(over_aligned{value}); break;
            default: count = query.destroy_all();
            }
        });
        expect(count == matches.size(), "a bulk change counted ", count);
        for (const ts::entity e : matches) {
            adds ? run.added(e, changed, value) : run.removed(e, changed);
            if (form == 7) { run.destroyed(e); }
        }
        if (!done) { run.keep_what_happened(before); }
    }

    void change_all() {
        const ts::query_options options = pick_options();
        if (run.one_in(2)) {
            run.note("of all but burning");
            change_all(ts::query<ts::without<burning>>{run.world, options},
                       {{}, ids<burning>(), {}, options});
        } else {
            run.note("of health");
            change_all(ts::query<health>{run.world, options}, {ids<health>(), {}, {}, options});
        }
    }

    std::vector<std::unique_ptr<probe>> probes_;
    std::size_t checks_ = 0;
};

const join<operations> joined{"queries", presence::always};

} // namespace model::queries
