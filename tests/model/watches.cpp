// Watches come and go. None misses a write.
#include "model/model.hpp"

namespace model::watches {

class operations : public feature {
public:
    explicit operations(session& joined) : feature{joined} {
        run.offer("watch", 3, [this] { toggle(); });
    }

    void check() override {
        for (auto& [which, each] : watching_) {
            const bool written = std::ranges::any_of(run.entities, [&, k = which](const auto& at) {
                return at.second.cells.contains(k) && at.second.cells.at(k).written > checked_;
            });
            expect(!written || each.watch.changed_since(each.seen), "a watch missed a write to ",
                   kinds()[which].name);
            each.seen = each.watch.now();
            expect(!each.watch.changed_since(each.seen), "a watch saw a write that nobody made");
        }
        checked_ = run.now;
    }

private:
    struct consumer {
        ts::watch watch;
        ts::stamp seen = 0;
    };

    void toggle() {
        const kind which = run.pick_kind();
        run.note(kinds()[which].name);
        if (watching_.erase(which) != 0) { return; }
        run.attempt([&] {
            watching_.emplace(which, consumer{ts::watch{run.world, kinds()[which].id(run.world)}});
        });
    }

    std::map<kind, consumer> watching_;
    moment checked_ = 0;
};

const join<operations> joined{"watches", presence::sometimes_with_faults};

} // namespace model::watches
