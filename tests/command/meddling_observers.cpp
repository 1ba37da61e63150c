// Observers that make random changes of their own. Whatever they do, each component is heard to
// come once and to go once, and can be read both times.
#include "support/world_fixture.hpp"

#include <tessera/core.hpp>

#include <array>
#include <functional>
#include <random>
#include <set>

namespace meddling_observer_tests {

namespace ts = tessera;
using namespace test;

class meddlers : public world_fixture {
public:
    explicit meddlers(unsigned seed) : random_{seed} {
        ts::detail::state_of(world).archetypes.most_chunk_bytes = 64;
        for (std::size_t i = 0; i < ids_.size(); ++i) {
            kept_.push_back(world.on_add(ids_[i], hear(i, '+')));
            kept_.push_back(world.on_replace(ids_[i], hear(i, '=')));
            kept_.push_back(world.on_remove(ids_[i], hear(i, '-')));
        }
        kept_.push_back(world.on_create(hear(existence, '+')));
        kept_.push_back(world.on_destroy(hear(existence, '-')));
    }

    /// Empty if all went well.
    std::string take_step() {
        story_.clear();
        mischief_left_ = below(6);
        act();
        for (std::size_t i = 0; i < holders_.size(); ++i) {
            std::set<ts::entity> actual;
            everyone_.each([&](ts::entity e) {
                if (has(e, i)) { actual.insert(e); }
            });
            if (actual != holders_[i]) { complain("lost track of " + std::to_string(i)); }
        }
        return wrong_ ? story_ : fault_in(world);
    }

private:
    static constexpr std::size_t existence = 3;

    std::size_t below(std::size_t limit) { return random_() % limit; }
    [[nodiscard]] bool has(ts::entity e, std::size_t which) const {
        return which == existence ? world.alive(e) : world.has_by_id(e, ids_[which]);
    }
    void complain(const std::string& what) {
        story_ += " => " + what;
        wrong_ = true;
    }

    std::function<void(ts::entity)> hear(std::size_t which, char event) {
        return [this, which, event](ts::entity e) {
            story_ +=
                std::string{' ', event} + std::to_string(which) + '@' + std::to_string(e.index());
            if (!has(e, which) || (event == '+' && !holders_[which].insert(e).second) ||
                (event == '-' && holders_[which].erase(e) == 0)) {
                complain("a wrong event");
            }
            if (mischief_left_ != 0 && below(2) == 0) {
                --mischief_left_;
                act(below(3) != 0 ? e : ts::entity{});
            }
        };
    }

    void act(ts::entity e = {}) {
        if (!e) {
            entities all;
            everyone_.each([&](ts::entity each) { all.push_back(each); });
            e = all.empty() ? e : all[below(all.size())];
        }
        const std::size_t form = e ? below(14) : 0;
        story_ += " [form " + std::to_string(form) + " on " + std::to_string(e.index()) + ']';
        switch (form) {
        case 0: world.create(health{}, counted{0}); break;
        case 1: world.create_many(3, health{}); break;
        case 2: world.create_many(2, burning{}, counted{0}); break;
        case 3: world.add(e, health{}); break;
        case 4: world.add(e, counted{0}, burning{}); break;
        case 5: world.remove<health>(e); break;
        case 6: world.remove<burning, counted>(e); break;
        case 7: world.destroy(e); break;
        case 8: healthy_.add_all(burning{}); break;
        case 9: everyone_.add_all(health{}); break;
        case 10: everyone_.remove_all<health, counted>(); break;
        case 11: healthy_.destroy_all(); break;
        default:
            later_.remove<health>(e);
            form == 12 ? later_.add(e, health{}) : later_.add(e, counted{0});
            later_.apply();
        }
    }

    std::mt19937 random_;
    std::array<ts::component_id, 3> ids_{world.id_of<health>(), world.id_of<counted>(),
                                         world.id_of<burning>()};
    ts::query<> everyone_{world};
    ts::query<ts::with<health>> healthy_{world};
    ts::commands later_{world};
    std::array<std::set<ts::entity>, 4> holders_;
    std::vector<ts::subscription> kept_;
    std::size_t mischief_left_ = 0;
    std::string story_;
    bool wrong_ = false;
};

TEST_CASE("observers that change the world hear of every change exactly once") {
    for (unsigned seed = 0; seed < 300; ++seed) {
        meddlers run{seed};
        std::string fault;
        for (int i = 0; i < 20 && fault.empty(); ++i) { fault = run.take_step(); }
        CAPTURE(seed);
        REQUIRE(fault == "");
    }
}

} // namespace meddling_observer_tests
