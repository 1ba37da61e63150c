// A query's links are followed again on several threads when many rows have changed.
#include "scene/fixture.hpp"

#include <tessera/schedule.hpp>

#include <atomic>
#include <map>
#include <random>

namespace test::shared_refresh_tests {

template <int Number>
struct mark {};

/// A pool that counts how often it is asked for help.
struct counted_pool {
    [[nodiscard]] std::size_t concurrency() const { return pool.concurrency(); }
    void submit(ts::task work) {
        ++requests;
        pool.submit(work);
    }
    void flush() { pool.flush(); }

    ts::thread_pool pool{3};
    std::atomic<std::size_t> requests{0};
};

using aim = ts::via<aims_at, const health>;
using reached = std::map<std::uint64_t, std::vector<const health*>>;

/// Entities in several chunks. Each aims at one, likes two and has a parent among the earlier.
struct crowd : scene_fixture {
    explicit crowd(std::size_t size) {
        for (std::size_t i = 0; i < size; ++i) {
            all.push_back(world.create(health{static_cast<int>(i)}));
            toggle(all.back());
            if (i != 0) { ts::set_parent(world, all[i], all[random() % i]); }
        }
        for (const ts::entity each : all) {
            ts::relate<aims_at>(world, each, any());
            for (int amount = 0; amount < 2; ++amount) {
                ts::relate(world, each, any(), likes{amount});
            }
        }
        // It takes the whole world, so nothing but following links can ask for a thread.
        frame.add("look", [this](ts::world& /*whole*/) { look(); });
    }

    ts::entity any() { return all[random() % all.size()]; }

    template <class Tag>
    void toggle_sometimes(ts::entity which) {
        if (random() % 2 == 0) { return; }
        world.has<Tag>(which) ? world.remove<Tag>(which) : world.add(which, Tag{});
    }
    void toggle(ts::entity which) {
        toggle_sometimes<mark<0>>(which);
        toggle_sometimes<mark<1>>(which);
        toggle_sometimes<mark<2>>(which);
    }

    void stir(std::size_t changes) {
        for (std::size_t i = 0; i < changes; ++i) {
            toggle(any());
            if (i % 4 != 0) { continue; }
            const ts::entity source = any();
            ts::relate<aims_at>(world, source, any());
            ++world.get<health>(any()).value;
        }
    }

    template <class Term>
    static reached visits_of(ts::query<Term>& query) {
        reached found;
        query.each([&](ts::entity self, Term far) { found[self.bits()].push_back(&*far); });
        return found;
    }
    void look() {
        aimed = visits_of(aiming);
        liked = visits_of(fond);
        above = visits_of(climbing);
        alerted.clear();
        alerts.each([&](ts::entity self) { alerted.push_back(self); });
    }

    template <class Relation>
    [[nodiscard]] reached by_hand() {
        reached found;
        const ts::relation<Relation> links{world};
        for (const ts::entity each : all) {
            for (const ts::entity target : links.targets(each)) {
                found[each.bits()].push_back(&world.get<const health>(target));
            }
        }
        return found;
    }

    std::mt19937 random{11};
    entities all;
    ts::query<aim> aiming{world};
    ts::query<ts::via<likes, const health>> fond{world};
    ts::query<ts::up<const health>> climbing{world};
    ts::query<ts::changed<aim>> alerts{world};
    ts::schedule frame{world};
    reached aimed, liked, above;
    entities alerted;
};

TEST_CASE("threads that share the following of links find what one thread does") {
    crowd shared{5000};
    crowd alone{5000};
    counted_pool threads;
    for (const std::size_t changes : {0U, 500U, 500U, 500U, 5U, 5000U, 500U, 500U}) {
        CAPTURE(changes);
        shared.stir(changes);
        alone.stir(changes);
        shared.frame.run(threads);
        alone.frame.run();
        CHECK((shared.aimed == shared.by_hand<aims_at>()));
        CHECK((shared.liked == shared.by_hand<likes>()));
        CHECK((shared.above == shared.by_hand<ts::child_of>()));
        CHECK(!shared.alerted.empty());
        CHECK((shared.alerted == alone.alerted));
    }
}

TEST_CASE("only a large refresh asks for threads") {
    crowd many{5000};
    counted_pool threads;
    const auto requests_after = [&](std::size_t changes) {
        threads.requests = 0;
        many.stir(changes);
        many.frame.run(threads);
        return threads.requests.load();
    };
    CHECK(requests_after(0) != 0); // the tables are filled
    CHECK(requests_after(0) == 0);
    CHECK(requests_after(1) == 0);
    CHECK(requests_after(500) != 0);
    requests_after(1); // its search is cut up as the one before was
    CHECK(requests_after(1) == 0);
}

TEST_CASE("climbing a long chain takes no more memory with threads") {
    const auto allocations_with = [](std::size_t threads) {
        scene_fixture chain;
        ts::entity last = chain.world.create(health{});
        for (int i = 0; i < 10'000; ++i) {
            const ts::entity next = chain.world.create();
            ts::set_parent(chain.world, next, std::exchange(last, next));
        }
        const ts::query<ts::up<const health>> climbing{chain.world};
        std::size_t made = 0;
        ts::schedule frame{chain.world};
        frame.add("climb", [&](ts::world& /*whole*/) {
            const std::size_t before = chain.memory.allocations();
            CHECK(climbing.count() == 10'000);
            made = chain.memory.allocations() - before;
        });
        ts::thread_pool pool{threads};
        frame.run(pool);
        return made;
    };
    CHECK(allocations_with(4) == allocations_with(1));
}

} // namespace test::shared_refresh_tests
