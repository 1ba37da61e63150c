// `changed` and `added` miss nothing, however rows move and however rarely a query looks.
#include "model/model.hpp"

namespace model::change_filters {

class operations : public feature {
public:
    explicit operations(session& joined) : feature{joined} {
        run.offer("new filter", 2, [this] { renew(); });
        run.offer("filter", 8, [this] { look(); });
    }

private:
    struct consumer {
        kind watched;
        moment cell::* fact;
        std::function<std::set<ts::entity>()> pass;
        moment seen = 0;
    };

    template <template <class> class Term, class T>
    void start(moment cell::* fact) {
        const auto query = std::make_shared<ts::query<Term<T>>>(run.world);
        consumers_.push_back({kind_of<T>, fact, [query] {
                                  std::set<ts::entity> found;
                                  query->each([&](ts::entity e) { found.insert(e); });
                                  return found;
                              }});
    }

    void renew() {
        const std::size_t which = run.below(5);
        run.note(which);
        if (consumers_.size() == 3) { consumers_.erase(consumers_.begin()); }
        run.attempt([&] {
            if (which == 0) { start<ts::changed, test::health>(&cell::written); }
            if (which == 1) { start<ts::changed, test::exact>(&cell::written); }
            if (which == 2) { start<ts::changed, test::burning>(&cell::written); }
            if (which == 3) { start<ts::added, test::health>(&cell::added); }
            if (which == 4) { start<ts::added, test::burning>(&cell::added); }
        });
    }

    void look() {
        if (consumers_.empty()) { return renew(); }
        consumer& chosen = consumers_[run.below(consumers_.size())];
        run.note(chosen.fact == &cell::added ? "added" : "changed", kinds()[chosen.watched].name);
        const std::set<ts::entity> found = chosen.pass();
        std::size_t matching = 0;
        for (const auto& [e, contents] : run.entities) {
            if (!contents.visible() || !contents.shows(chosen.watched)) { continue; }
            const bool is_new = contents.cells.at(chosen.watched).*chosen.fact > chosen.seen;
            expect(!is_new || found.contains(e), "a filter missed ", e);
            expect(is_new || !found.contains(e) || chosen.fact != &cell::added || restored_, e,
                   " was reported as added again");
            matching += found.count(e);
        }
        expect(matching == found.size(), "a filter reported an entity that does not match");
        expect(chosen.pass().empty(), "a filter reported a change twice");
        chosen.seen = run.now;
    }

    void restore(const std::any& /*saved*/) override { restored_ = true; }

    std::vector<consumer> consumers_;
    bool restored_ = false; ///< a restore may count all that it rewrites as added
};

const join<operations> joined{"change filters", presence::sometimes_with_faults};

} // namespace model::change_filters
