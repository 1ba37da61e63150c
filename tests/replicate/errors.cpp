// Messages that are refused, misuse, and failures in the middle of a call.
#include "replicate/session.hpp"
#include "support/counting_resource.hpp"
#include "support/refusal.hpp"
#include "support/warnings.hpp"

namespace replicated::errors {

using enum ts::packet_error;

TEST_CASE_METHOD(session, "a message with any bit wrong, or cut short, is refused") {
    populate(world);
    const bytes packet = server.packet_for(ann);
    const auto for_each_damaged = [](const bytes& whole, const auto& refuses) {
        for (std::size_t i = 0; i < whole.size(); ++i) {
            bytes flipped = whole;
            flipped[i] ^= std::byte{1} << i % 8;
            REQUIRE((refuses(flipped) && refuses(std::span{whole}.first(i))));
        }
    };
    for_each_damaged(packet, [&](std::span<const std::byte> bad) {
        return hers.replica.apply(bad).error == damaged;
    });
    CHECK(hers.world.size() == 0);
    REQUIRE(hers.replica.apply(packet));
    for_each_damaged(hers.replica.acknowledgement(), [&](std::span<const std::byte> bad) {
        return server.acknowledge(ann, bad).error == damaged;
    });
    CHECK(server.acknowledge(ann, packet).error == damaged);
    CHECK(hers.replica.apply(hers.replica.acknowledgement()).error == damaged);
    CHECK(server.packet_for(ann).size() == packet.size());
}

TEST_CASE_METHOD(session, "a packet whose checksum is right is still checked before it applies") {
    populate(world);
    const bytes packet = server.packet_for(ann);
    int refused = 0;
    for (std::size_t i = 0; i < packet.size() - 8; ++i) {
        bytes forged = packet;
        forged[i] ^= std::byte{0x55};
        client fresh;
        if (!fresh.replica.apply(resealed(forged))) {
            ++refused;
            REQUIRE(fresh.paint().empty());
            REQUIRE(fresh.replica.apply(packet));
        }
    }
    CHECK(refused > 30);
}

TEST_CASE_METHOD(session, "a message of another version, schema or connection is refused") {
    const ts::entity e = world.create(health{1});
    bytes packet = server.packet_for(ann);
    packet[0] = std::byte{2};
    CHECK(hers.replica.apply(resealed(packet)).error == other_format);

    struct renamed {
        int life = 0;
    };
    const auto refuses = [&](const ts::schema& theirs) {
        ts::replicator sending{world, ts::schema{}.add_fields<health>("health")};
        ts::replica receiving{hers.world, theirs};
        const ts::peer to = sending.add_peer();
        return receiving.apply(sending.packet_for(to)).error == other_schema &&
               sending.acknowledge(to, receiving.acknowledgement()).error == other_schema;
    };
    CHECK(refuses(ts::schema{}));
    CHECK(refuses(ts::schema{}.add_fields<health>("health", 2)));
    CHECK(refuses(ts::schema{}.add_fields<renamed>("health")));
    CHECK(refuses(ts::schema{}.add_fields<health>("health").owner_only<health>()));

    const bytes opening = server.packet_for(ann);
    deliver();
    const bytes later = server.packet_for(ann);
    const bytes old_answer = hers.replica.acknowledgement();
    CHECK(client{}.replica.apply(later).error == other_connection);
    CHECK(server.remove_peer(ann));
    CHECK(server.acknowledge(ann, old_answer).error == other_connection);

    ann = server.add_peer();
    CHECK(server.acknowledge(ann, old_answer).error == other_connection);
    CHECK(hers.replica.apply(server.packet_for(ann)).error == other_connection);
    hers.replica.reset();
    CHECK(hers.replica.apply(opening).error == other_connection);
    hers.replica.reset(ann);
    CHECK(hers.replica.apply(server.packet_for(server.add_peer())).error == other_connection);
    CHECK(!local(e));
    deliver();
    CHECK(agree());
}

TEST_CASE_METHOD(session, "an acknowledgement of a packet that was never made is refused") {
    deliver();
    bytes answer = hers.replica.acknowledgement();
    answer[answer.size() - 13] = std::byte{2};
    CHECK(server.acknowledge(ann, resealed(answer)).error == damaged);
}

TEST_CASE_METHOD(session, "misuse of replication is refused") {
    ts::world other;
    CHECK_REFUSED(server.packet_for(ts::peer{99}), "packet_for", "does not have");
    CHECK_REFUSED(server.set_owner({}, ann), "set_owner");
    CHECK_REFUSED(server.add_peer(ts::entity_group{other}), "another world");
    CHECK_REFUSED(ts::schema{}.owner_only<health>(), "health", "Add the type first");
    CHECK_REFUSED(ts::schema{types()}.precision<place>(0), "precision");
    for (const char* field : {"z", "floor", "x.y"}) {
        CHECK_REFUSED((ts::replica{other, ts::schema{types()}.precision<place>(field, 1)}), field,
                      "no float");
    }
    CHECK_REFUSED((ts::replica{other, ts::schema{}.add_relation<likes>("l")}), "not their data");

    world.create_many(50, health{1});
    server.set_priority(
        [&](ts::peer to, ts::entity) { return server.remove_peer(to) ? 1.F : 2.F; });
    CHECK_REFUSED(server.packet_for(ann, 60), "callback");
    server.set_priority({});
    deliver();
    CHECK(agree());
    hers.world = ts::world{};
    CHECK_REFUSED(hers.replica.local({}), "a replica");
}

TEST_CASE("the two ends converge after any allocation has failed") {
    bool has_failed = true;
    for (std::size_t allowed = 0; has_failed; ++allowed) {
        test::counting_resource memory;
        ts::world world{&memory};
        client hers{&memory};
        ts::replicator server{world, types()};
        const ts::peer ann = server.add_peer();
        const auto deliver = [&] {
            REQUIRE(hers.replica.apply(server.packet_for(ann, 150)));
            server.acknowledge(ann, hers.replica.acknowledgement());
        };
        populate(world);
        memory.failure.blow_after(allowed);
        try {
            for (int i = 0; i < 3; ++i) {
                hers.replica.apply(server.packet_for(ann, 150));
                server.acknowledge(ann, hers.replica.acknowledgement());
            }
            has_failed = false;
        } catch (const std::bad_alloc&) { has_failed = true; }
        memory.failure.disarm();
        for (int i = 0; i < 5; ++i) { deliver(); }
        REQUIRE(hers.paint() == public_picture(world));
        REQUIRE(hers.world.size() == world.size());
    }
}

TEST_CASE_METHOD(session, "a client is warned if it rolls back past a packet") {
    const test::warnings heard;
    const ts::entity ship = world.create(health{1});
    deliver();
    ts::snapshot_ring past{hers.world, 2};
    past.capture(1);
    hers.world.create(brain{});
    REQUIRE(past.restore(1));
    world.get<health>(ship).points = 2;
    deliver();
    CHECK(heard.count() == 0);

    REQUIRE(past.restore(1));
    deliver();
    CHECK(heard.count("before its last packet") == 1);
}

// The example in docs/wire-format.md.
TEST_CASE("version 1 of the wire format stays as it is") {
    ts::world world;
    const ts::schema small =
        ts::schema{}.add<health>("health").add_fields<purse>("purse").precision<purse>(0.5);
    ts::replicator server{world, small, ts::peer{7}};
    world.create(health{100}, purse{2.5});
    std::string text;
    for (const std::byte each : server.packet_for(server.add_peer())) {
        const auto number = std::to_integer<unsigned>(each);
        text += {"0123456789abcdef"[number / 16], "0123456789abcdef"[number % 16]};
    }
    CHECK(text ==
          "0101000000000504823ac5b800640000000100010097c222da0700000000000000004b3768a173f231eb");
}

} // namespace replicated::errors
