// Feeds a replica arbitrary packets, after some real ones. Each is tried as it is, and again with
// a trailer that is right, so that mutations reach the parser.
#include "replicate/game.hpp"
#include "support/consistency.hpp"

#include <cstdio>
#include <cstdlib>

namespace {

using namespace replicated;
namespace net = ts::detail::net;

void insist(bool holds, const char* complaint) {
    if (holds) { return; }
    std::fprintf(stderr, "%s\n", complaint);
    std::abort();
}

/// The third predicts from the first two.
const std::vector<bytes>& real_packets() {
    static const std::vector<bytes> all = [] {
        ts::world world;
        ts::replicator server{world, types(), ts::peer{7}};
        const ts::peer ann = server.add_peer();
        const ts::entity king = populate(world);
        server.set_owner(king, ann);
        client hers;
        std::vector<bytes> made;
        for (int i = 0; i < 3; ++i) {
            world.get<place>(king).x += 10;
            hers.replica.apply(made.emplace_back(server.packet_for(ann)));
            server.acknowledge(ann, hers.replica.acknowledgement());
        }
        return made;
    }();
    return all;
}

void try_packet(client& hers, std::span<const std::byte> packet) {
    const picture before = hers.paint();
    const bytes answer = hers.replica.acknowledgement();
    const ts::packet_result result = hers.replica.apply(packet);
    insist(ts::detail::consistency_check{ts::detail::state_of(hers.world)}.fault().empty(),
           "the world is inconsistent");
    insist(result || !result.message.empty(), "an error has no message");
    insist(result || (hers.paint() == before && hers.replica.acknowledgement() == answer),
           "a packet that was refused changed something");
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const std::span<const std::byte> input = std::as_bytes(std::span{data, size});
    client hers;
    for (const bytes& each : real_packets()) {
        insist(static_cast<bool>(hers.replica.apply(each)), "a real packet was refused");
    }
    try_packet(hers, input);

    // The input is the two sections. They come twice, so that they can build on themselves.
    for (std::uint8_t number = 3; number < 5; ++number) {
        ts::byte_writer out;
        out.write(net::format_version);
        net::write_integer(out, number + 1U, net::counter_bytes);
        out.write_bytes(input);
        out.write_bytes(std::span{real_packets().back()}.last(net::trailer::size));
        bytes packet{out.bytes().begin(), out.bytes().end()};
        packet[packet.size() - 8 - net::counter_bytes] = std::byte{number};
        try_packet(hers, resealed(packet));
    }
    hers.replica.reset();
    insist(hers.world.size() == 0, "an entity outlived its connection");
    return 0;
}
