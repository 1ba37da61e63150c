// Computeds and groups, lazy and eager, against a recomputation from the map.
#include "model/model.hpp"

#include <tessera/computed.hpp>

namespace model::computeds {

using namespace test;
using entity_list = std::vector<ts::entity>;

/// What the groups draw from: a table component, with a table and a sparse exclusion.
using source = ts::query<const health, ts::without<frozen, selected>>;

bool is_wanted(const health& each) { return each.value % 3 != 0; }
int key_of(const health& each, const burning* fire) {
    return (each.value + (fire != nullptr ? fire->value : 0)) % 5;
}

/// What each consumer should hold.
struct expectation {
    explicit expectation(const entity_map& entities) {
        for (const auto& [e, contents] : entities) {
            if (!contents.visible() || !contents.shows(kind_of<health>) ||
                contents.shows(kind_of<frozen>) || contents.shows(kind_of<selected>)) {
                continue;
            }
            const health own{contents.cells.at(kind_of<health>).value};
            total += own.value;
            if (!is_wanted(own)) { continue; }
            const bool burns = contents.shows(kind_of<burning>);
            const burning fire{burns ? contents.cells.at(kind_of<burning>).value : 0};
            keys[e] = key_of(own, &fire);
            key_total += keys[e];
            members.push_back(e);
            if (burns) { fires[e] = fire.value; }
        }
        std::ranges::sort(members, {}, &ts::entity::index);
    }

    int total = 0;
    int key_total = 0;
    entity_list members;
    std::map<ts::entity, int> keys;
    std::map<ts::entity, int> fires;
};

class operations : public feature {
public:
    explicit operations(session& joined) : feature{joined} {
        for (ts::computed_base* each : all_) { each->set_eager(run.one_in(4)); }
        total_.set_eager(eager_);
        counted_ = evaluations_;
        run.offer("read computed", 4, [this] { read_computed(); });
        run.offer("read group", 10, [this] { read_group(); });
        run.offer("take removals", 2, [this] { take_removals(); });
        run.offer("mark dirty", 1, [this] { all_[run.below(all_.size())]->mark_dirty(); });
    }

    void check() override {
        if (eager_) {
            ts::notify_computeds(run.world);
            expect(heard_ == expectation{run.entities}.total, "an eager computed fell behind");
        } else {
            expect(evaluations_ == counted_, "a lazy computed was evaluated without a read");
        }
        counted_ = evaluations_;
        expect(fault_.empty(), fault_);
        for (const ts::entity e : std::exchange(holders_, {})) {
            if (!holds_health(e)) { lost_.insert(e); }
        }
        for (const auto& [e, contents] : run.entities) {
            if (holds_health(e)) { holders_.push_back(e); }
        }
    }

private:
    [[nodiscard]] bool holds_health(ts::entity e) const {
        return run.entities.contains(e) && run.entities.at(e).cells.contains(kind_of<health>);
    }

    void read_computed() {
        const int wanted = expectation{run.entities}.total;
        const bool was_dirty = total_.dirty();
        const int before = evaluations_;
        const int parities = parity_evaluations_;
        expect(parity_.value() == wanted % 2, "a computed of a computed is out of date");
        expect(total_.value() == wanted && heard_ == wanted, "a computed is out of date");
        expect(evaluations_ - before == (was_dirty ? 1 : 0), "a read cost ", evaluations_ - before,
               " evaluations");
        const std::uint64_t version = total_.version();
        expect(parity_evaluations_ - parities == (std::exchange(version_, version) != version),
               "an equal value did not spare its dependent");
        expect(!total_.dirty() && !parity_.dirty(), "a computed is dirty after a read");
        counted_ = evaluations_;
    }

    void read_group() {
        const expectation wanted{run.entities};
        const std::size_t which = run.below(5);
        run.note(which);
        if (which == 0) {
            expect(std::ranges::equal(group_.entities(), wanted.members), "a group is wrong");
            expect(std::ranges::is_permutation(told_, wanted.members), "its events do not add up");
            const ts::entity any = run.pick_handle();
            expect(group_.contains(any) == wanted.keys.contains(any), "contains is wrong for ",
                   any);
        } else if (which == 1) {
            std::map<ts::entity, int> found;
            on_fire_.each([&](ts::entity e, const burning& fire) { found[e] = fire.value; });
            expect(found == wanted.fires, "a component group is wrong");
        } else if (which == 2) {
            entity_list order = wanted.members;
            std::ranges::sort(
                order, {}, [&](ts::entity e) { return std::pair{wanted.keys.at(e), e.index()}; });
            expect(std::ranges::equal(sorted_.entities(), order), "a sorted group is wrong");
        } else if (which == 3) {
            for (int key = 0; key < 5; ++key) {
                entity_list some = wanted.members;
                std::erase_if(some, [&](ts::entity e) { return wanted.keys.at(e) != key; });
                expect(std::ranges::equal(index_.find(key), some), "an index is wrong for ", key);
            }
        } else {
            expect(key_total_.value() == wanted.key_total, "an aggregate is wrong");
        }
    }

    void take_removals() {
        for (const ts::entity e : removals_.take()) { lost_.erase(e); }
        expect(lost_.empty(), "a reader of removals missed one");
    }

    /// A callback cannot throw, since it may be in the middle of another feature's operation.
    void note_unless(bool holds, const char* complaint) {
        if (!holds) { fault_ = complaint; }
    }

    const bool eager_ = run.one_in(3);
    int evaluations_ = 0;
    int parity_evaluations_ = 0;
    int counted_ = 0;
    int heard_ = 0;
    std::uint64_t version_ = 0;
    std::set<ts::entity> told_;
    std::set<ts::entity> lost_;
    entity_list holders_;
    std::string fault_;

    ts::computed<int> total_{run.world, [this](source& all) {
                                 int sum = 0;
                                 all.each([&](const health& each) { sum += each.value; });
                                 ++evaluations_;
                                 return sum;
                             }};
    ts::computed<int> parity_{run.world,
                              [this](const ts::computed<int>& total) {
                                  ++parity_evaluations_;
                                  return total.value() % 2;
                              },
                              total_};
    ts::entity_group group_{source{run.world}, is_wanted};
    ts::component_group<const burning> on_fire_{group_};
    ts::sorted_group<int> sorted_{group_, key_of};
    ts::value_index<int> index_{group_, key_of};
    ts::computed<int> key_total_ = ts::aggregate(group_, key_of, ts::folds::sum);
    ts::removed<health> removals_{run.world};
    std::vector<ts::computed_base*> all_{&group_, &on_fire_, &sorted_, &index_, &key_total_};

    ts::subscription changed_ = total_.on_changed([this](int now) { heard_ = now; });
    ts::subscription added_ = group_.on_added([this](ts::entity e) {
        note_unless(told_.insert(e).second && run.world.alive(e), "on_added is wrong");
    });
    ts::subscription removing_ = group_.on_removing([this](ts::entity e) {
        note_unless(told_.contains(e) && run.world.has<health>(e), "on_removing is wrong");
    });
    ts::subscription removed_ = group_.on_removed(
        [this](ts::entity e) { note_unless(told_.erase(e) == 1, "on_removed is wrong"); });
};

const join<operations> joined{"computeds"};

} // namespace model::computeds
