#include <tessera/snapshot/schema.hpp>

#include <string>

namespace ts = tessera;

struct plain {
    int value;
};
struct label {
    std::string text;
};
struct follower {
    int speed;
    const plain* leader;
};
struct nested_view {
    plain first;
    struct {
        std::string_view texts[2];
    } inner;
};
struct model {
    char path[64];
    plain bounds;
    float transform[4][4];
    const plain* mesh;
};
struct blueprint {
    char path[64];
    plain bounds;
    ts::entity parts[40];
    bool shown;
};

void describe(ts::schema& types) {
    types.add<plain>("plain").add<blueprint>("blueprint");
#if CASE == 1 // expect 1: give this one a save and a load function
    types.add<label>("label");
#elif CASE == 2 // expect 2: holds an address
    types.add<follower>("follower");
#elif CASE == 3 // expect 3: holds an address
    types.add<nested_view>("nested_view");
#elif CASE == 4 // expect 4: a load function takes
    types.migrate<plain>(0, [](ts::byte_reader&, plain&) {});
#elif CASE == 5 // expect 5: links cannot be excluded
    types.exclude<ts::link<plain>>();
#elif CASE == 6 // expect 6: holds an address
    types.add<model>("model");
#elif CASE == 7 // expect 7: add_fields needs #include <tessera/fields.hpp>
    types.add_fields<plain>("plain");
#endif
}
