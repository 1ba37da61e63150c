// A reader of removals misses no loss, whatever has failed.
#include "model/model.hpp"

namespace model::removals {

class operations : public feature {
public:
    explicit operations(session& joined) : feature{joined} {}

    void check() override {
        for (const ts::entity e : table_.take()) { holders_[0].erase(e); }
        for (const ts::entity e : sparse_.take()) { holders_[1].erase(e); }
        compare(holders_[0], kind_of<test::health>);
        compare(holders_[1], kind_of<test::burning>);
    }

private:
    void compare(std::set<ts::entity>& unreported, kind which) const {
        std::set<ts::entity> now;
        for (const auto& [e, contents] : run.entities) {
            if (contents.cells.contains(which)) { now.insert(e); }
        }
        for (const ts::entity e : unreported) {
            expect(now.contains(e), e, " lost its ", kinds()[which].name, " unreported");
        }
        unreported = std::move(now);
    }

    ts::removed<test::health> table_{run.world};
    ts::removed<test::burning> sparse_{run.world};
    std::set<ts::entity> holders_[2];
};

const join<operations> joined{"removals", presence::sometimes_with_faults};

} // namespace model::removals
