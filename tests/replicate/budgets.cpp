// Size limits, priorities, and what peers cost in bytes, memory and work.
#include "replicate/session.hpp"
#include "support/counting_resource.hpp"
#include "support/warnings.hpp"

#include <deque>

namespace replicated::budgets {

TEST_CASE_METHOD(session, "a large world arrives within the limit, by priority, and none starves") {
    std::vector<ts::entity> crowd(600);
    world.create_many(std::span{crowd}, health{1});
    const std::span urgent = std::span{crowd}.last(100); // more than a packet holds
    server.set_priority([&](ts::peer to, ts::entity e) {
        CHECK(to == ann);
        return e >= urgent.front() ? 20.0F : 1.0F;
    });
    CHECK(deliver(200) <= 200);
    CHECK(local(urgent.front()));
    CHECK(!local(crowd.front()));

    int packets = 1;
    for (; hers.world.size() < crowd.size() && packets < 1000; ++packets) {
        for (const ts::entity each : urgent) { ++world.get<health>(each).points; }
        REQUIRE(deliver(200) <= 200);
    }
    CHECK(packets < 150);
}

TEST_CASE_METHOD(session, "a lost part is sent again although later parts were acknowledged") {
    world.create_many(200, health{1});
    lose(200);
    int packets = 0;
    while (deliver(200) != empty_packet && packets < 100) { ++packets; }
    CHECK(agree());
    CHECK(packets == 6); // 200 records of under 5 bytes, each once
}

TEST_CASE_METHOD(session, "an entity that is over the limit goes alone") {
    world.create(health{1});
    world.create(note{std::string(500, 'a')});
    world.create(health{2});
    CHECK(deliver(100) <= 100);
    CHECK(hers.world.size() == 2);
    const test::warnings heard;
    CHECK(deliver(100) > 500);
    CHECK(heard.count("over its limit of 100") == 1);
    CHECK(agree());
}

TEST_CASE_METHOD(session, "scattered writes cost their values and little more") {
    std::vector<ts::entity> crowd(6400);
    world.create_many(std::span{crowd}, health{1}, burning{});
    deliver();
    for (std::size_t i = 0; i < crowd.size(); i += 100) { world.get<health>(crowd[i]).points = 2; }
    CHECK(deliver() <= empty_packet + 64 * (sizeof(health) + 2));
}

TEST_CASE_METHOD(session, "steady motion is predicted, however late the acknowledgements") {
    std::vector<ts::entity> crowd(50);
    world.create_many(std::span{crowd}, place{});
    std::deque<bytes> answers(6, hers.replica.acknowledgement());
    bytes packet;
    for (int frame = 0; frame < 80; ++frame) {
        ts::query<place>{world}.each([](place& at) { at = {at.x + 500, at.y - 3000, 0}; });
        server.packet_for(ann, packet);
        REQUIRE(hers.replica.apply(packet));
        answers.push_back(hers.replica.acknowledgement());
        REQUIRE(server.acknowledge(ann, answers.front()));
        answers.pop_front();
    }
    CHECK(agree());
    CHECK(packet.size() <= empty_packet + 4 + crowd.size() * (sizeof(int) + 1));
}

TEST_CASE_METHOD(session, "a connection outlasts 65,536 packets") {
    const ts::entity e = world.create(health{0});
    const bytes first = server.packet_for(ann);
    bytes packet;
    for (int i = 0; i < 65'540; ++i) {
        server.packet_for(ann, packet);
        if (i % 4096 == 0) { deliver(); }
    }
    world.get<health>(e).points = 1;
    deliver();
    CHECK(hers.replica.apply(first));
    CHECK(hers.get<health>(e).points == 1);
    CHECK(deliver() == empty_packet);
}

TEST_CASE("peers that stop answering cost bounded memory, and catch up if they start again") {
    test::counting_resource memory;
    ts::world world{&memory};
    ts::replicator server{world, types()};
    const ts::peer peers[] = {server.add_peer(), server.add_peer(ts::entity_group{world}),
                              server.add_peer()};
    client clients[3];
    const auto deliver = [&](std::size_t i) {
        REQUIRE(clients[i].replica.apply(server.packet_for(peers[i])));
        REQUIRE(server.acknowledge(peers[i], clients[i].replica.acknowledgement()));
    };
    std::vector<ts::entity> crowd(4);
    world.create_many(std::span{crowd}, place{});
    for (std::size_t i = 0; i < 3; ++i) { deliver(i); }

    bytes packet;
    const auto churn = [&](int frames) {
        for (int frame = 0; frame < frames; ++frame) {
            world.destroy_many(crowd);
            world.create_many(std::span{crowd}, place{});
            server.packet_for(peers[0], packet);
            server.packet_for(peers[1], packet, 44); // and the third is sent nothing at all
        }
    };
    churn(2200);
    const std::size_t allocations = memory.allocations();
    churn(1500);
    CHECK(memory.allocations() == allocations);

    for (std::size_t i = 0; i < 3; ++i) {
        deliver(i);
        CHECK(clients[i].paint() == public_picture(world));
    }
}

TEST_CASE("a steady frame allocates nothing at either end") {
    test::counting_resource memory;
    ts::world world{&memory};
    client hers{&memory};
    ts::replicator server{world, types()};
    const ts::peer ann = server.add_peer();
    const ts::entity king = populate(world);
    ts::entity shot;
    bytes message;
    std::size_t allocations = 0;
    for (int frame = 0; frame < 2600; ++frame) {
        if (frame == 2400) { allocations = memory.allocations(); }
        world.get<place>(king).x += 1;
        world.destroy(std::exchange(shot, world.create(aim{king})));
        server.packet_for(ann, message);
        hers.replica.apply(message);
        hers.replica.acknowledgement(message);
        server.acknowledge(ann, message);
    }
    CHECK(memory.allocations() == allocations);
    CHECK(hers.get<place>(king).x == 2601);
}

TEST_CASE("a value is encoded once for all peers, and only if its block was written") {
    int encoded = 0;
    ts::schema counted;
    counted.add<health>(
        "health", 1,
        [&](const health& value, ts::byte_writer& out) {
            ++encoded;
            out.write(value);
        },
        [](ts::byte_reader& in) { return in.read<health>(); });
    ts::world world;
    std::vector<ts::entity> crowd(640);
    world.create_many(std::span{crowd}, health{1});
    ts::replicator server{world, counted};
    static_cast<void>(server.packet_for(server.add_peer()));
    encoded = 0;
    world.get<health>(crowd[70]).points = 2;
    for (int i = 0; i < 10; ++i) { static_cast<void>(server.packet_for(server.add_peer())); }
    CHECK(encoded == 64);
}

} // namespace replicated::budgets
