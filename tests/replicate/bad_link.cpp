// A server that changes at random, and clients behind links that lose, repeat, reorder and damage
// what they carry. Each client is compared with what the server had when it made the packet.
#include "replicate/game.hpp"
#include "support/consistency.hpp"
#include "support/warnings.hpp"

#include <catch2/catch_test_macros.hpp>

#include <memory>
#include <random>

namespace replicated::bad_link {

class dice {
public:
    explicit dice(unsigned seed) : engine_{seed} {}
    std::size_t below(std::size_t limit) { return engine_() % limit; }
    bool one_in(std::size_t odds) { return below(odds) == 0; }
    int small() { return static_cast<int>(below(4)); } // so that values often change back

private:
    std::mt19937 engine_;
};

struct parcel {
    bytes message;
    picture truth;
    int number = 0;
    bool is_stray = false; ///< damaged, or of an earlier connection
};

/// Takes out what arrives in one frame.
std::vector<parcel> arrivals(std::vector<parcel>& on_the_way, dice& roll) {
    std::vector<parcel> arrived;
    while (!on_the_way.empty() && (on_the_way.size() > 6 || !roll.one_in(3))) {
        const auto at =
            on_the_way.begin() +
            static_cast<std::ptrdiff_t>(roll.one_in(3) ? roll.below(on_the_way.size()) : 0);
        if (!roll.one_in(4)) { arrived.push_back(*at); }
        if (!roll.one_in(8)) { on_the_way.erase(at); }
    }
    for (parcel& each : arrived) {
        if (!roll.one_in(16)) { continue; }
        each.message[roll.below(each.message.size())] ^= std::byte{4};
        each.is_stray = true;
    }
    return arrived;
}

struct player : client {
    ts::peer id{};
    bool has_group = false;
    std::size_t limit = ts::replicator::no_limit;
    std::vector<parcel> packets;
    std::vector<parcel> answers;
    int made = 0;
    int newest = 0;
    int silent_frames = 0;
    picture had;
};

class game {
public:
    explicit game(unsigned seed) : roll_{seed} {
        server_.set_priority([](ts::peer, ts::entity e) { return 1.0F + float(e.index() % 3); });
        world_.create_many(roll_.below(2) * 60, frozen{}); // so that there are several blocks
    }

    void play_frame() {
        for (std::size_t left = roll_.below(6); left != 0; --left) { change_the_world(); }
        if (roll_.one_in(2)) {
            ts::query<place>{world_}.each([](place& at) { at.x += float(at.floor) * 0.75F; });
        }
        for (player& each : players_) {
            if (roll_.one_in(each.id == ts::peer{} ? 4 : 120)) { join(each); }
            if (each.id != ts::peer{} && !roll_.one_in(5)) { exchange(each); }
        }
    }

    void converge() {
        for (player& each : players_) {
            join_if_absent(each);
            for (int round = 0; round < 300; ++round) {
                const bytes packet = server_.packet_for(each.id, each.limit);
                REQUIRE(each.replica.apply(packet).message.empty());
                REQUIRE(server_.acknowledge(each.id, each.replica.acknowledgement()));
                if (packet.size() == 34) { break; }
            }
            const picture truth = truth_for(each);
            compare(each.paint(), truth);
            REQUIRE(entities_of(each.world).size() == truth.size() - truth.count({}));
            REQUIRE(
                ts::detail::consistency_check{ts::detail::state_of(each.world)}.fault().empty());
        }
    }

private:
    static void compare(const picture& found, const picture& truth) {
        if (found == truth) { return; }
        for (const auto& [e, wanted] : truth) {
            CAPTURE(e.index(), e.generation());
            REQUIRE(found.contains(e));
            REQUIRE(found.at(e).values == wanted.values);
            REQUIRE(found.at(e).handles == wanted.handles);
        }
        FAIL("the client has an entity that it should not");
    }

    picture truth_for(const player& who) {
        return painter{
            world_,
            [&](ts::entity e) { return !who.has_group || group_.contains(e) ? e : ts::entity{}; },
            [&](ts::entity e) { return owners_.contains(e) && owners_[e] == who.id; }}
            .paint();
    }

    void join_if_absent(player& who) {
        if (who.id == ts::peer{}) { join(who); }
    }
    void join(player& who) {
        server_.remove_peer(who.id);
        who.has_group = roll_.one_in(2);
        who.id = who.has_group ? server_.add_peer(group_) : server_.add_peer();
        who.limit = roll_.one_in(2) ? 60 + roll_.below(200) : ts::replicator::no_limit;
        who.replica.reset(who.id);
        who.had.clear();
        for (parcel& each : who.packets) { each.is_stray = true; }
        for (parcel& each : who.answers) { each.is_stray = true; }
    }

    void exchange(player& who) {
        who.packets.push_back({server_.packet_for(who.id, who.limit), truth_for(who), ++who.made});
        forget_dead_owners();
        for (const parcel& each : arrivals(who.packets, roll_)) { receive(who, each); }
        who.silent_frames = roll_.one_in(100) ? 80 : std::max(who.silent_frames - 1, 0);
        if (who.silent_frames == 0) { who.answers.push_back({who.replica.acknowledgement(), {}}); }
        for (const parcel& each : arrivals(who.answers, roll_)) {
            REQUIRE(!server_.acknowledge(who.id, each.message) == each.is_stray);
        }
    }

    void receive(player& who, const parcel& packet) {
        const ts::packet_result result = who.replica.apply(packet.message);
        CAPTURE(result.message);
        REQUIRE(!result == packet.is_stray);
        const picture now = who.paint();
        if (packet.is_stray || packet.number <= who.newest) { return compare(now, who.had); }
        who.newest = packet.number;
        if (who.limit == ts::replicator::no_limit) { compare(now, packet.truth); }
        for (const auto& [e, found] : now) {
            const auto is_as_in = [&, &key = e, &values = found.values](const picture& other) {
                return other.contains(key) && other.at(key).values == values;
            };
            if (!is_as_in(packet.truth) && !is_as_in(who.had)) { FAIL("half of " + found.values); }
        }
        who.had = now;
    }

    /// A rollback may bring one back, which then has no owner.
    void forget_dead_owners() {
        std::erase_if(owners_, [&](const auto& each) { return !world_.alive(each.first); });
    }

    template <class T>
    void vary(ts::entity e, T value) {
        const std::size_t how = world_.has<T>(e) ? roll_.below(5) : 0;
        if (how == 0) { return world_.add(e, std::move(value)); }
        if (how == 1) { return world_.remove<T>(e); }
        if (how == 2) { return world_.enable<T>(e, !world_.enabled<T>(e)); }
        world_.get<T>(e) = std::move(value);
    }

    template <class Relation>
    void vary_link(ts::entity e, ts::entity other, Relation data = {}) {
        if (roll_.one_in(3)) {
            ts::unrelate<Relation>(world_, e, ts::relation<Relation>{world_}.target(e));
        } else {
            ts::relate(world_, e, other, data);
        }
    }

    void reparent(ts::entity e, ts::entity other) {
        const ts::hierarchy tree{world_};
        const ts::entity parent = tree.parent(other) ? tree.parent(other) : other;
        if (tree.is_within(parent, e)) {
            ts::detach(world_, parent);
            if (parent != e && !tree.is_within(parent, e)) { ts::set_parent(world_, e, parent); }
        } else if (roll_.one_in(4) && !tree.is_within(other, e)) {
            ts::set_parent(world_, e, other);
        } else {
            ts::set_parent(world_, e, parent,
                           parent != other && roll_.one_in(2) ? other : ts::entity{});
        }
    }

    void change_the_world() {
        const std::vector<ts::entity> all = entities_of(world_);
        const auto pick = [&] {
            return all[all.size() - 1 - roll_.below(std::min<std::size_t>(all.size(), 12))];
        };
        const int n = roll_.small();
        if (all.size() < 8 || roll_.one_in(12)) {
            world_.create(health{n}, place{0, 0, roll_.small()});
            return;
        }
        const ts::entity e = pick();
        const ts::entity other = pick();
        const std::string text(static_cast<std::size_t>(n), 'a');
        const ts::entity holder =
            ts::relation<likes>{world_}.holder(e, ts::relation<likes>{world_}.target(e));
        switch (roll_.below(22)) {
        case 0: world_.destroy(all[roll_.below(all.size())]); break;
        case 1: world_.enable(e, n != 0); break;
        case 2: vary(e, place{float(n), 1 - 0.5 * n, n}); break;
        case 3:
        case 4: vary(e, health{n}); break;
        case 5: vary(e, burning{1, n}); break;
        case 6: vary(e, aim{other}); break;
        case 7: vary(e, squad{text, {other, e}, n == 1, {{n, {{}}}}}); break;
        case 8: vary(e, note{text}); break;
        case 9: vary(e, ts::name{text}); break;
        case 10: vary(e, purse{float(n)}); break;
        case 11: vary_link(e, other, likes{n, pick()}); break;
        case 12: vary_link<knows>(e, other); break;
        case 13: vary_link<follows>(e, other); break;
        case 14:
            if (holder) { world_.get<likes>(holder).much = n; }
            break;
        case 15: give_away(e); break;
        case 16:
            n == 0 ? void(world_.remove_resource<rules>()) : void(world_.set_resource(rules{n, e}));
            break;
        case 17: rewind(n); break;
        default: reparent(e, other);
        }
    }

    void give_away(ts::entity e) {
        owners_[e] = players_[roll_.below(std::size(players_))].id;
        world_.add(e, purse{9});
        server_.set_owner(e, owners_[e]);
    }

    void rewind(int n) {
        if (n != 0 || !saved_) {
            saved_ = ts::capture(world_);
        } else {
            ts::restore(world_, *saved_);
        }
    }

    dice roll_;
    ts::world world_;
    ts::entity_group group_{world_, [](const health& each) { return each.points != 0; }};
    ts::replicator server_{world_, types(), ts::peer{1}};
    player players_[4];
    std::map<ts::entity, ts::peer> owners_;
    std::optional<ts::snapshot> saved_;
};

TEST_CASE("clients converge over a bad link, and never see half of an update") {
    const test::warnings unheeded; // of entities that are over a limit
    const char* const wanted = std::getenv("TESSERA_LINK_SEEDS");
    for (int seed = 0; seed < (wanted != nullptr ? std::stoi(wanted) : 3); ++seed) {
        CAPTURE(seed);
        game played{static_cast<unsigned>(seed)};
        for (int frame = 0; frame < 150; ++frame) { played.play_frame(); }
        played.converge();
    }
}

} // namespace replicated::bad_link
