// Links under failure, in a world of their own. Each operation is tried on copies of that world,
// with each of its allocations failing in turn, and compared with the copy where none fails.
#include "model/model.hpp"
#include "model/scene.hpp"

#include "support/consistency.hpp"

#include <tessera/tessera.hpp>

#include <tessera/snapshot/detail/link_check.hpp>

namespace model::failing_links {

using scenes::follows;
using scenes::likes;

/// An entity, or a link with its relation's number.
using fact = std::tuple<int, ts::entity, ts::entity>;
using facts = std::set<fact>;
using change = std::function<void(ts::world&)>;

template <class Relation>
void add_links(ts::world& world, int number, facts& out) {
    expect(ts::detail::link_check{ts::detail::state_of(world), ts::detail::relation_of<Relation>()}
               .passes(),
           "a link has only one side");
    ts::query<const ts::link<Relation>>{world}.each([&](const ts::link<Relation>& each) {
        expect(ts::relation<Relation>{world}.contains(each.source(), each.target()),
               "a broken link was left behind");
        out.insert({number, each.source(), each.target()});
    });
}

facts facts_of(ts::world& world) {
    facts found;
    for (const auto [e, life] : ts::query<const test::health>{world}) { found.insert({0, e, {}}); }
    add_links<ts::child_of>(world, 1, found);
    add_links<likes>(world, 2, found);
    add_links<follows>(world, 3, found);
    return found;
}

class operations : public feature {
public:
    explicit operations(session& joined) : feature{joined} {
        for (int i = 0; i < 6; ++i) { world_.create(test::health{i}); }
        run.offer("change links, with failures", 8, [this] { take_step(pick_change()); });
    }

private:
    change pick_change() {
        std::vector<ts::entity> all;
        for (const auto [e, life] : ts::query<const test::health>{world_}) { all.push_back(e); }
        if (all.size() < 4) {
            return [](ts::world& in) { in.create_many(4, test::health{}); };
        }
        const ts::entity a = all[run.below(all.size())];
        const ts::entity b = all[run.below(all.size())];
        const std::size_t choice = run.below(all.size() < 12 ? 10 : 9);
        run.note(choice, a, b);
        return [=](ts::world& in) {
            if (!in.alive(a) || !in.alive(b)) { return; }
            if (choice < 3 && !ts::hierarchy{in}.is_within(b, a)) { ts::set_parent(in, a, b); }
            if (choice == 3) { ts::relate(in, a, b, likes{}); }
            if (choice == 4) { ts::relate(in, a, b, follows{}); }
            if (choice == 5) { ts::unrelate<likes>(in, a); }
            if (choice == 6) { ts::detach_children(in, a); }
            if (choice == 7) { in.destroy(a); }
            if (choice == 8) { in.destroy_many(std::array{a, b}); }
            if (choice == 9) { ts::clone(in, a); }
        };
    }

    void take_step(const change& perform) {
        const ts::snapshot start = ts::capture(world_);
        before_ = facts_of(world_);
        perform(world_);
        after_ = facts_of(world_);
        for (std::size_t step = 0; fail_at(step, start, perform);) { ++step; }
    }

    /// Returns whether the failure was reached.
    bool fail_at(std::size_t step, const ts::snapshot& start, const change& perform) {
        ts::world tried = run.make_world();
        ts::restore(tried, start);
        ts::removed<test::health> dead{tried};
        ts::removed<ts::link<ts::child_of>> unparented{tried};
        run.memory.failure.blow_after(step);
        try {
            perform(tried);
        } catch (const std::bad_alloc&) { tried.set_resource(test::frozen{}); } // any next change
        const bool reached = run.memory.failure.disarm();

        expect(ts::detail::consistency_check{ts::detail::state_of(tried)}.fault().empty(),
               "a failure damaged the world");
        const facts found = facts_of(tried);
        std::multiset<fact> lost;
        bool dooms_a_link = false; // a batch of entities with no links may stop half way
        for (const auto& [kind, source, target] : before_) {
            dooms_a_link |= kind != 0 && !after_.contains({kind, source, target});
            expect(found.contains({kind, source, target}) ||
                       !after_.contains({kind, source, target}),
                   "a failure lost too much");
            if (kind == 0 ? !tried.alive(source)
                          : kind == 1 && !ts::hierarchy{tried}.parent(source)) {
                lost.insert({kind, source, {}});
            }
        }
        for (const fact& each : found) {
            expect(after_.contains(each) || (reached && before_.contains(each)),
                   "a failure left something behind");
        }
        expect(lost.lower_bound({1, {}, {}}) == lost.begin() || !dooms_a_link || found == after_,
               "a subtree died in part");

        std::multiset<fact> reported;
        for (const ts::entity e : dead.take()) { reported.insert({0, e, {}}); }
        for (const ts::entity e : unparented.take()) { reported.insert({1, e, {}}); }
        expect(reported == lost, "the losses were misreported after a failure at step ", step);
        return reached;
    }

    ts::world world_ = run.make_world();
    facts before_;
    facts after_;
};

const join<operations> joined{"failing links", presence::sometimes_with_faults};

} // namespace model::failing_links
