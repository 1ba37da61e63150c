#include "support/refusal.hpp"

#include <tessera/inspect.hpp>
#include <tessera/schedule.hpp>

#include <catch2/catch_test_macros.hpp>

#include <sstream>
#include <thread>

namespace trace_tests {

namespace ts = tessera;

struct span {
    std::string name; ///< as it stands between its quotes
    int thread = 0;
    long long start = 0;
    long long end = 0;
};

/// Reads a trace back, and insists on its exact shape.
std::vector<span> spans_of(const ts::trace& recorded) {
    std::istringstream lines{recorded.json()};
    std::string line;
    std::getline(lines, line);
    REQUIRE(line == R"({"traceEvents":[)");

    std::vector<span> spans;
    for (bool more = true; std::getline(lines, line) && line != "]}";) {
        REQUIRE(more);
        more = line.ends_with(',');
        const std::string_view head = R"({"name":")";
        const std::size_t tail = line.rfind(R"(","ph":"X","pid":1,)");
        REQUIRE(line.starts_with(head));
        REQUIRE(tail != std::string::npos);
        span read{.name = line.substr(head.size(), tail - head.size())};
        long long times[4] = {};
        REQUIRE(std::sscanf(line.c_str() + tail,
                            R"(","ph":"X","pid":1,"tid":%d,"ts":%lld.%3lld,"dur":%lld.%3lld})",
                            &read.thread, &times[0], &times[1], &times[2], &times[3]) == 5);
        read.start = times[0] * 1000 + times[1];
        read.end = read.start + times[2] * 1000 + times[3];
        spans.push_back(read);
    }
    REQUIRE(line == "]}");
    return spans;
}

void mark(ts::trace& recorded, std::string_view name) {
    recorded.begin(name);
    recorded.end(name);
}

TEST_CASE("a trace shows a frame with its systems inside it, and outlives their names") {
    ts::trace recorded;
    {
        ts::world world;
        ts::schedule frame{world};
        frame.add("spawn", [](ts::commands& later) { later.create(); });
        frame.set_profiler(&recorded);
        frame.run();
        CHECK(fmt::format("{}", frame.plan()) == frame.plan().text());
    }
    const std::vector<span> spans = spans_of(recorded);
    REQUIRE(spans.size() == 3);
    CHECK(spans[0].name == "frame");
    CHECK(spans[1].name == "spawn");
    CHECK(spans[2].name == "apply commands");
    CHECK(spans[0].start == 0);
    CHECK(spans[1].end <= spans[2].start);
    CHECK(spans[2].end <= spans[0].end);
}

TEST_CASE("each thread has its own lane in a trace") {
    ts::trace recorded;
    const auto work = [&](std::string_view name) {
        for (int i = 0; i < 100; ++i) { mark(recorded, name); }
    };
    recorded.begin("here");
    std::thread other{work, "there"};
    work("here");
    other.join();
    recorded.end("here");

    const std::vector<span> spans = spans_of(recorded);
    CHECK(spans.size() == 201);
    CHECK(std::ranges::all_of(spans, [&](const span& each) {
        return each.thread == (each.name == "here" ? 1 : 2) && each.end <= spans[0].end;
    }));
}

TEST_CASE("a name stays text in a trace") {
    const std::pair<std::string_view, std::string_view> cases[] = {
        {R"("},{"name":"x)", R"(\"},{\"name\":\"x)"},
        {"back\\", "back\\\\"},
        {{"a\n\t\0b", 5}, R"(a\u000a\u0009\u0000b)"},
        {"{} %s", "{} %s"},
        {"", ""},
        {"\xC3\xA9 \xE2\x82\xAC \xF0\x9F\x99\x82", "\xC3\xA9 \xE2\x82\xAC \xF0\x9F\x99\x82"},
        {"\xE9\"", R"(\ufffd\")"},                           // Latin-1
        {"\xE2\x82", R"(\ufffd\ufffd)"},                     // cut short
        {"\xC0\xA2", R"(\ufffd\ufffd)"},                     // an overlong quote
        {"\xE0\x80\xA2", R"(\ufffd\ufffd\ufffd)"},           // and another
        {"\xED\xA0\x80", R"(\ufffd\ufffd\ufffd)"},           // a surrogate
        {"\xF4\x90\x80\x80", R"(\ufffd\ufffd\ufffd\ufffd)"}, // past the last code point
    };
    for (const auto& [name, written] : cases) {
        ts::trace recorded{1};
        mark(recorded, name);
        CHECK(spans_of(recorded).at(0).name == written);
    }
}

TEST_CASE("a full trace keeps the spans that ended, and says that it is full") {
    ts::trace recorded{2};
    recorded.begin("unfinished");
    mark(recorded, "kept");
    CHECK_FALSE(recorded.full());

    SECTION("of spans") { mark(recorded, "lost"); }
    SECTION("of names") { mark(recorded, std::string(70'000, 'x')); }
    recorded.end("unfinished");
    CHECK(recorded.full());
    REQUIRE(spans_of(recorded).size() == 1);
    CHECK(spans_of(recorded)[0].name == "kept");

    recorded.clear();
    CHECK_FALSE(recorded.full());
    CHECK(spans_of(recorded).empty());
    recorded.end("begun before the clear");
    mark(recorded, "again");
    CHECK(spans_of(recorded).at(0).name == "again");
}

TEST_CASE("a trace too large to allocate is refused") {
    CHECK_REFUSED(ts::trace{1'000'000'001}, "1000000001 spans", "limit is 1000000000");
    CHECK_REFUSED(ts::trace{SIZE_MAX / 2 + 1}, "limit is"); // twice this is zero
}

} // namespace trace_tests
