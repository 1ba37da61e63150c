// Turns a refused call into an exception. It does not need Catch2.
#pragma once

#include <tessera/base/failure.hpp>

#include <stdexcept>
#include <string>

namespace test {

struct refusal : std::logic_error {
    using std::logic_error::logic_error;
};

/// While one exists, misuse throws a `refusal` where it would abort.
class throwing_handler {
public:
    throwing_handler() = default;
    throwing_handler(const throwing_handler&) = delete;
    throwing_handler& operator=(const throwing_handler&) = delete;
    ~throwing_handler() { tessera::set_failure_handler(previous_); }

private:
    tessera::failure_handler previous_ = tessera::set_failure_handler(
        [](std::string_view message) { throw refusal{std::string{message}}; });
};

/// The message with which `call` is refused; empty if it is not.
template <class Call>
std::string refusal_of(Call&& call) {
    const throwing_handler handler;
    try {
        call();
    } catch (const refusal& refused) { return refused.what(); }
    return {};
}

} // namespace test
