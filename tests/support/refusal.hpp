// CHECK_REFUSED(world.get<health>(dead), "entity 0v1", "not alive");
#pragma once

#include "support/failures.hpp"

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers.hpp>

#include <initializer_list>
#include <string>
#include <vector>

namespace test {

/// Matches a message that has a cause, a remedy, and each of some phrases.
class is_refusal final : public Catch::Matchers::MatcherBase<std::string> {
public:
    is_refusal(std::initializer_list<std::string_view> phrases)
        : phrases_(phrases.begin(), phrases.end()) {}

    bool match(const std::string& message) const override {
        bool matches = message.starts_with("tessera: ") &&
                       message.find(".\n") != std::string::npos && !message.ends_with(' ');
        for (const std::string& phrase : phrases_) {
            matches = matches && message.find(phrase) != std::string::npos;
        }
        return matches;
    }

    std::string describe() const override {
        std::string text = "is a refusal with a cause and a remedy";
        for (const std::string& phrase : phrases_) { text += ", containing \"" + phrase + '"'; }
        return text;
    }

private:
    std::vector<std::string> phrases_;
};

} // namespace test

/// Checks that an expression is refused, with a message that contains each phrase after it. Put an
/// expression that has commas between angle brackets or braces in parentheses.
#define CHECK_REFUSED(expression, ...)                                                             \
    CHECK_THAT(::test::refusal_of([&] { static_cast<void>(expression); }),                         \
               (::test::is_refusal{__VA_ARGS__}))
