// Drives the model in tests/model/ from libFuzzer. An input is a trace, byte for byte.
#include "model/model.hpp"

#include <cstdio>
#include <cstdlib>
#include <cstring>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    model::trace steps(size / sizeof(model::step));
    if (steps.empty()) { return 0; }
    std::memcpy(steps.data(), data, steps.size() * sizeof(model::step));

    const auto fails = [](const model::trace& each) { return !model::failure_of(each).empty(); };
    if (fails(steps)) {
        std::fprintf(stderr, "%s\n", model::failure_of(model::shrink(steps, fails)).c_str());
        std::abort();
    }
    return 0;
}
