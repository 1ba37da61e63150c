// Commands, recorded over several steps, have the effect of the same calls on the world.
#include "model/model.hpp"

namespace model::commands {

using namespace test;

class operations : public feature {
public:
    explicit operations(session& joined) : feature{joined} {
        run.offer("record", 14, [this] {
            ts::entity target = pick_target();
            for (std::size_t left = 1 + run.below(4); left != 0; --left) { record(target); }
        });
        run.offer("apply", 6, [this] { apply(); });
    }

    void check() override {
        expect(later_.size() == script_.size(), later_.size(), " commands are waiting, not ",
               script_.size());
    }

private:
    struct line {
        ts::entity target;
        bool creates;
        /// Changes the map, given a living entity. Returns false if the command is to be skipped.
        std::function<bool(ts::entity)> effect;
    };

    ts::entity pick_target() {
        return run.one_in(3) && !script_.empty() ? script_[run.below(script_.size())].target
                                                 : run.pick_handle();
    }

    void record(ts::entity& e) {
        const int value = run.fresh_value();
        const kind which = run.pick_kind();
        const ts::component_id id = kinds()[which].id(run.world);
        const std::shared_ptr<void> box = kinds()[which].box(value);
        const bool on = run.one_in(2);

        const auto adds = [this, value](const std::vector<kind>& all) {
            return
                [this, all, value](ts::entity real) { return run.added(real, all, value), true; };
        };
        const auto removes = [this](const std::vector<kind>& all) {
            return [this, all](ts::entity real) { return run.removed(real, all), true; };
        };
        const auto write = [&](std::string_view name, const std::function<void()>& call,
                               std::function<bool(ts::entity)> effect) {
            run.note(name, name.ends_with("id") ? kinds()[which].name : "");
            if (run.attempt(call)) {
                script_.push_back({e, name.starts_with("create"), std::move(effect)});
            }
            run.note(e, ";");
        };

        switch (run.below(12)) {
        case 0:
            return write(
                "create health", [&] { e = later_.create(health{value}); },
                adds({kind_of<health>}));
        case 1:
            return write(
                "create counted + burning",
                [&] { e = later_.create(counted{value}, burning{value}); },
                adds({kind_of<counted>, kind_of<burning>}));
        case 2:
            return write(
                "add health + fragile", [&] { later_.add(e, health{value}, fragile{value}); },
                adds({kind_of<health>, kind_of<fragile>}));
        case 3:
            return write(
                "remove health + burning", [&] { later_.remove<health, burning>(e); },
                removes({kind_of<health>, kind_of<burning>}));
        case 4:
        case 5:
        case 6:
            return write(
                "add by id", [&] { later_.add_by_id(e, {{{id, box.get()}}}); }, adds({which}));
        case 7:
        case 8:
            return write(
                "remove by id", [&] { later_.remove_by_id(e, {&id, 1}); }, removes({which}));
        case 9:
            return write(
                "enable by id", [&] { later_.enable_by_id(e, id, on); },
                [this, which, on](ts::entity real) {
                    run.switched(real, which, on);
                    return run.entities.at(real).cells.contains(which);
                });
        case 10:
            return write(
                "enable", [&] { later_.enable(e, on); },
                [this, on](ts::entity real) { return run.switched(real, on), true; });
        default:
            return write(
                "destroy", [&] { later_.destroy(e); },
                [this](ts::entity real) { return run.destroyed(real), true; });
        }
    }

    void apply() {
        if (run.one_in(10)) {
            run.note("nothing: clear");
            later_.clear();
            script_.clear();
        }
        const std::size_t skipped = later_.apply();
        std::size_t expected = 0;
        for (const line& each : std::exchange(script_, {})) {
            const ts::entity real = later_.resolve(each.target);
            if (each.creates) { run.created(real); }
            expected += run.entities.contains(real) && each.effect(real) ? 0U : 1U;
        }
        expect(skipped == expected, skipped, " commands were skipped, not ", expected);
    }

    ts::commands later_{run.world};
    std::vector<line> script_;
};

const join<operations> joined{"commands", presence::always};

} // namespace model::commands
