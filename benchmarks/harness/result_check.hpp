// How a workload proves that it did its work.
#pragma once

#include <cstddef>
#include <string>
#include <type_traits>

namespace bench {

/// Keeps the first expectation that did not hold. A check that expects nothing fails too.
class result_check {
public:
    explicit result_check(std::size_t runs) : runs_{runs} {}

    /// How often the workload has run since it was built, warm-up included.
    [[nodiscard]] std::size_t runs() const noexcept { return runs_; }

    void expect(bool holds, const char* what) {
        expected_something_ = true;
        if (!holds && failure_.empty()) { failure_ = std::string{"expected that "} + what; }
    }

    template <class T>
        requires std::is_arithmetic_v<T>
    void expect_equal(T actual, std::type_identity_t<T> wanted, const char* what) {
        expected_something_ = true;
        if (actual != wanted && failure_.empty()) {
            failure_ = std::string{what} + " is " + std::to_string(actual) + ", not " +
                       std::to_string(wanted);
        }
    }

    /// Empty when the check passed.
    [[nodiscard]] std::string failure() const {
        return expected_something_ ? failure_ : "check() expected nothing";
    }

private:
    std::size_t runs_;
    bool expected_something_ = false;
    std::string failure_;
};

} // namespace bench
