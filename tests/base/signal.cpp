#include "support/counting_resource.hpp"

#include <tessera/base/signal.hpp>

#include <catch2/catch_test_macros.hpp>

#include <functional>
#include <optional>
#include <string>

namespace signal_tests {

namespace ts = tessera;

struct fixture {
    ts::subscription listen(char name, std::function<void()> then = [] {}) {
        return fired->subscribe([this, name, action = std::move(then)] {
            calls += name;
            action();
        });
    }
    std::string publish() {
        calls.clear();
        fired->publish();
        return calls;
    }

    test::counting_resource memory;
    std::optional<ts::signal<>> fired{std::in_place, &memory};
    std::string calls;
    ts::subscription a, b, c;
};

TEST_CASE_METHOD(fixture, "subscribers are called in order until their handles are dropped") {
    a = listen('a');
    b = listen('b');
    c = listen('c');
    CHECK(publish() == "abc");

    b.reset();
    CHECK(publish() == "ac");

    a = std::move(c);
    CHECK(publish() == "c");

    a = {};
    CHECK(fired->empty());
    CHECK(memory.bytes_in_use() == 0);
}

TEST_CASE_METHOD(fixture, "a callback may end its own subscription and a later one") {
    a = listen('a', [&] {
        a.reset();
        b.reset();
        calls += '!';
    });
    b = listen('b');
    c = listen('c');

    CHECK(publish() == "a!c");
    CHECK(publish() == "c");
}

TEST_CASE_METHOD(fixture, "a subscription made in a callback starts with the next publish") {
    a = listen('a', [&] { a = listen('b'); });

    CHECK(publish() == "a");
    CHECK(publish() == "b");
}

TEST_CASE_METHOD(fixture, "a callback may publish again, and clear the signal") {
    a = listen('a', [&] {
        if (calls == "a") { fired->publish(); }
    });
    b = listen('b', [&] { fired->clear(); });

    CHECK(publish() == "aab");
    CHECK(memory.bytes_in_use() == 0);
}

TEST_CASE_METHOD(fixture, "a signal is usable after a callback throws") {
    a = listen('a', [&] {
        a.reset();
        throw std::bad_alloc{};
    });
    b = listen('b');

    CHECK_THROWS_AS(publish(), std::bad_alloc);
    CHECK(publish() == "b");
}

TEST_CASE_METHOD(fixture, "a subscription may outlive its signal") {
    a = listen('a');
    CHECK(a);
    fired.reset();

    CHECK_FALSE(a);
    CHECK(memory.bytes_in_use() == 0);
}

TEST_CASE_METHOD(fixture, "a callback may own other subscriptions to its signal") {
    auto before = std::make_shared<ts::subscription>(listen('x'));
    auto after = std::make_shared<ts::subscription>();
    bool quits = false;
    a = listen('a', [&, before, after] {
        if (quits) { a.reset(); }
    });
    *after = listen('y');
    before.reset();
    after.reset();

    SECTION("and be ended from outside") { a.reset(); }
    SECTION("and end itself") {
        quits = true;
        CHECK(publish() == "xay");
    }
    SECTION("and go with the signal") { fired.reset(); }
    CHECK(memory.bytes_in_use() == 0);
}

TEST_CASE("every subscriber gets the arguments whole") {
    ts::signal<std::string, int&> said;
    const auto count = [](std::string text, int& total) { // NOLINT(performance-*)
        total += static_cast<int>(text.size());
    };
    const ts::subscription first = said.subscribe(count);
    const ts::subscription second = said.subscribe(count);
    int total = 0;
    said.publish("hello", total);

    CHECK(total == 10);
}

} // namespace signal_tests
