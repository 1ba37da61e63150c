// Gives plans to Graphviz itself.
// needs: graphviz
#include "support/temporary_folder.hpp"

#include <tessera/schedule/plan.hpp>

#include <catch2/catch_test_macros.hpp>

#include <cstdlib>

namespace {

/// A chain of steps, with each name also as the reason for its arrow.
tessera::plan chain_of(const std::vector<std::string>& names) {
    tessera::plan made;
    for (const std::string& name : names) {
        tessera::plan::step& step = made.steps.emplace_back();
        step.systems = {name};
        step.wave = made.steps.size() - 1;
        if (step.wave != 0) { step.waits_for = {{step.wave - 1, name}}; }
    }
    made.stages.push_back({names.back(), {}, 0, names.size(), names, "end of phase"});
    return made;
}

struct dot_fixture : test::temporary_folder {
    /// The picture as SVG. A warning fails the test too.
    [[nodiscard]] std::string drawn(const tessera::plan& plan) const {
        std::ofstream{folder / "plan.dot"} << plan.graphviz();
        const std::string command =
            "cd '" + folder.string() + "' && '" DOT_PROGRAM "' -Tsvg -O plan.dot 2>complaints";
        CHECK(std::system(command.c_str()) == 0); // NOLINT(concurrency-mt-unsafe)
        CHECK(test::text_in(folder / "complaints") == "");
        return test::text_in(folder / "plan.dot.svg");
    }
};

TEST_CASE_METHOD(dot_fixture, "dot shows every name of a label that lists thousands") {
    tessera::plan plan = chain_of({"first", "second"});
    std::vector<std::string>& listed = plan.stages[0].applies;
    for (int i = 0; i < 3000; ++i) {
        listed.push_back("enemies::spawn_" + std::to_string(i) + "_of_many");
    }
    const std::string picture = drawn(plan);
    std::size_t at = 0;
    for (const std::string& name : listed) { at = picture.find(name, at); }
    CHECK(at != std::string::npos);
}

TEST_CASE_METHOD(dot_fixture, "dot takes a long name of any one character") {
    for (const char* letter : {"W", "\\", "\"", "&", "\n", "\xFF", "\xF0\x9F\x9A\x80"}) {
        std::string name;
        for (int i = 0; i < 40'000; ++i) { name += letter; }
        INFO(letter);
        CHECK(drawn(chain_of({"first", name + "!"})).find("first") != std::string::npos);
    }
}

TEST_CASE_METHOD(dot_fixture, "dot takes every byte in a name") {
    std::string bytes;
    for (int byte = 0; byte < 256; ++byte) { bytes += static_cast<char>(byte); }
    const std::string picture = drawn(chain_of({"", bytes, "caf\xC3\xA9 \xC3", "<b>\\N&lt;\\"}));
    CHECK(picture.find(">caf\xC3\xA9 \xEF\xBF\xBD<") != std::string::npos);
    CHECK(picture.find(">&lt;b&gt;\\N&amp;lt;\\<") != std::string::npos);
}

} // namespace
