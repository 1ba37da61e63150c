// Observers come and go. From what they hear, each knows exactly who has its component.
#include "model/model.hpp"

namespace model::observers {

class operations : public feature {
public:
    explicit operations(session& joined) : feature{joined} {
        run.offer("observe", 3, [this] { toggle(); });
    }

    void check() override {
        expect(complaint_.empty(), complaint_);
        for (const auto& [which, each] : listening_) {
            expect(each.holders == holders_of(which), "observers lost track of ", name_of(which));
        }
    }

    void restore(const std::any& /*saved*/) override {
        for (auto& [which, each] : listening_) { each.holders = holders_of(which); }
    }

private:
    static constexpr kind existence = ~kind{0};

    struct listener {
        std::set<ts::entity> holders;
        std::vector<ts::subscription> subscriptions;
    };

    static std::string_view name_of(kind which) {
        return which == existence ? "existence" : kinds()[which].name;
    }

    [[nodiscard]] std::set<ts::entity> holders_of(kind which) const {
        std::set<ts::entity> holders;
        for (const auto& [e, contents] : run.entities) {
            if (which == existence || contents.cells.contains(which)) { holders.insert(e); }
        }
        return holders;
    }

    /// An observer that needs the entity in `holders`, or not, and leaves it there, or not.
    auto hear(kind which, bool held_before, bool held_after) {
        return [this, which, held_before, held_after](ts::entity e) {
            std::set<ts::entity>& holders = listening_[which].holders;
            const bool readable = which == existence
                                      ? run.world.alive(e)
                                      : kinds()[which].read(run.world, e).has_value();
            if (!readable || (holders.erase(e) != 0) != held_before) {
                complaint_ = "a wrong event for " + text_of(name_of(which)) + " of " + text_of(e);
            }
            if (held_after) { holders.insert(e); }
        };
    }

    void toggle() {
        const kind which = run.one_in(5) ? existence : run.pick_kind();
        run.note(name_of(which));
        if (listening_.erase(which) != 0) { return; }
        listening_[which].holders = holders_of(which);
        std::vector<ts::subscription>& kept = listening_[which].subscriptions;
        if (which == existence) {
            kept.push_back(run.world.on_create(hear(which, false, true)));
            kept.push_back(run.world.on_destroy(hear(which, true, false)));
            return;
        }
        const ts::component_id id = kinds()[which].id(run.world);
        kept.push_back(run.world.on_add(id, hear(which, false, true)));
        kept.push_back(run.world.on_replace(id, hear(which, true, true)));
        kept.push_back(run.world.on_remove(id, hear(which, true, false)));
    }

    std::map<kind, listener> listening_;
    std::string complaint_;
};

const join<operations> joined{"observers"};

} // namespace model::observers
