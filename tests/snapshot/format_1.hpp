// The types in format_1.save, which the tests and the fuzzer load. Neither they nor it may change.
#pragma once

#include <tessera/snapshot.hpp>

#include <string>

namespace format_1 {

namespace ts = tessera;

struct place {
    float x;
    float y;
};
struct stats {
    std::uint8_t level;
    std::uint32_t gold;
};
struct asleep {};
struct poison {
    std::int32_t turns;
};
struct motto {
    std::string text;
};
struct turn {
    std::uint64_t number;
};
struct likes {
    std::int32_t amount;
};

} // namespace format_1

template <>
struct tessera::component_traits<format_1::poison> {
    static constexpr auto storage = tessera::storage::sparse;
};

namespace format_1 {

inline ts::schema types() {
    ts::schema all;
    all.add<place>("place").add<stats>("stats", 3).add<asleep>("asleep").add<poison>("poison");
    all.add<turn>("turn").add<likes>("likes").add_relation<likes>("likes");
    all.add<motto>(
        "motto", 1, [](const motto& value, ts::byte_writer& out) { out.write_string(value.text); },
        [](ts::byte_reader& in) { return motto{std::string{in.read_string()}}; });
    return all;
}

} // namespace format_1
