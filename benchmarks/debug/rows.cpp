// Iterating, creating and getting in a debug build, with each library's debug checks on.
#include "contenders/create.hpp"
#include "contenders/get.hpp"
#include "contenders/iterate.hpp"

namespace bench {
namespace {

constexpr double no_slower = 1.0;

const add_rows rows{
    {.name = TESSERA_BENCH_GROUP "/each",
     .target = no_slower,
     .ours = contender_of<tessera_iterate<with_each, plain_shape>>(),
     .baseline = TESSERA_BENCH_ENTT("EnTT", entt_iterate, plain_shape),
     .peers = {contender_of<array_iterate<plain_shape>>("arrays")}},
    create_row<plain_shape>(TESSERA_BENCH_GROUP "/create", no_slower),
    get_row<plain_shape>(TESSERA_BENCH_GROUP "/get", no_slower),
};

} // namespace
} // namespace bench
