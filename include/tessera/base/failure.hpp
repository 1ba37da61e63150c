// How misuse is reported.
#pragma once

#include <tessera/base/detail/config.hpp>
#include <tessera/base/entity.hpp>

#include <atomic>
#include <concepts>
#include <cstdio>
#include <cstdlib>
#include <initializer_list>
#include <string_view>

namespace tessera {

/// Receives the cause and the remedy of a refused call, before that call has changed anything. It
/// may throw. If it returns, the program aborts.
using failure_handler = void (*)(std::string_view message);

namespace detail {

TESSERA_DETAIL_PER_PROCESS inline std::atomic<failure_handler> installed_failure_handler{nullptr};

/// Text, a number or an entity, as part of a message.
class message_part {
public:
    message_part(std::string_view text) noexcept : text_{text} {}
    message_part(const char* text) noexcept : text_{text} {}
    message_part(entity handle) noexcept : number_{handle.bits()}, kind_{kind::handle} {}
    template <std::unsigned_integral Number>
    message_part(Number number) noexcept : number_{number}, kind_{kind::number} {}

    [[nodiscard]] bool starts_with(std::string_view text) const noexcept {
        return text_.starts_with(text);
    }
    /// Empty for a number or an entity.
    [[nodiscard]] std::string_view text() const noexcept { return text_; }
    /// Behaves as `snprintf`.
    int print(char* out, std::size_t room) const noexcept;

private:
    enum class kind : std::uint8_t { text, number, handle };
    std::string_view text_;
    std::uint64_t number_ = 0;
    kind kind_ = kind::text;
};

inline constexpr std::size_t longest_message = 4096;

/// Writes a refusal or a warning into `text`, with a zero after it.
std::string_view compose(char (&text)[longest_message], std::string_view lead,
                         std::initializer_list<message_part> cause,
                         std::string_view remedy) noexcept;

/// Refuses a call. `cause` is a sentence in lower case without its full stop; `remedy` is whole.
/// Inside a system, the message begins with its name.
[[noreturn]] void fail(std::initializer_list<message_part> cause, std::string_view remedy);

/// Refuses a program in which some files define `TESSERA_COMPILED` and others do not.
bool require_one_build_mode(bool compiled);

#if defined(TESSERA_COMPILED)
inline const bool built_compiled = require_one_build_mode(true);
#else
inline const bool built_header_only = require_one_build_mode(false);
#endif

} // namespace detail

/// Replaces the handler and returns the previous one. Null means the default: print to stderr.
inline failure_handler set_failure_handler(failure_handler handler) noexcept {
    return detail::installed_failure_handler.exchange(handler);
}

} // namespace tessera

#if !defined(TESSERA_COMPILED)
#include <tessera/base/detail/failure.ipp>
#endif
