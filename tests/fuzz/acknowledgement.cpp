// Feeds a replicator arbitrary acknowledgements. A twin gets only those that were taken, so the two
// make the same packets unless one that was refused changed something.
#include "replicate/game.hpp"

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

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    std::span<const std::byte> input = std::as_bytes(std::span{data, size});
    ts::world world;
    const ts::entity king = populate(world);
    ts::replicator server{world, types(), ts::peer{7}};
    ts::replicator twin{world, types(), ts::peer{7}};
    const ts::peer ann = server.add_peer();
    insist(twin.add_peer() == ann, "the twins number their peers differently");
    client hers;
    hers.replica.apply(server.packet_for(ann));
    static_cast<void>(twin.packet_for(ann));

    const auto try_answer = [&](std::span<const std::byte> answer, std::size_t limit) {
        const ts::packet_result result = server.acknowledge(ann, answer);
        insist(result || !result.message.empty(), "an error has no message");
        if (result) { twin.acknowledge(ann, answer); }
        ts::set_parent(world, world.create(place{}), king);
        world.get<place>(king).x += 1;
        insist(server.packet_for(ann, limit) == twin.packet_for(ann, limit),
               "an acknowledgement that was refused changed something");
    };
    try_answer(input, ts::replicator::no_limit);

    // Each four bytes change one of a real acknowledgement, give its number and its last eight
    // packets, and limit the next packet.
    for (int round = 0; round < 64 && input.size() >= 4; ++round, input = input.subspan(4)) {
        bytes answer = hers.replica.acknowledgement();
        answer[1] = input[1];
        answer[answer.size() - 8 - net::counter_bytes] = input[2] & std::byte{63};
        answer[std::to_integer<std::size_t>(input[0]) % answer.size()] ^= input[0] >> 5U;
        try_answer(resealed(answer), 40 + 2 * std::to_integer<std::size_t>(input[3]));
    }
    return 0;
}
