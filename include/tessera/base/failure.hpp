// How misuse is reported.
#pragma once

#include <tessera/base/config.hpp>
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

    /// Behaves as `snprintf`.
    int print(char* out, std::size_t room) const noexcept {
        if (kind_ == kind::text) {
            return std::snprintf(out, room, "%.*s", static_cast<int>(text_.size()),
                                 text_.empty() ? "" : text_.data());
        }
        if (kind_ == kind::number) {
            return std::snprintf(out, room, "%llu", static_cast<unsigned long long>(number_));
        }
        const entity handle = entity::from_bits(number_);
        if (!handle) { return std::snprintf(out, room, "the null entity"); }
        if (is_pending(handle)) { return std::snprintf(out, room, "a pending entity"); }
        return std::snprintf(out, room, "entity %uv%u", handle.index(), handle.generation());
    }

private:
    enum class kind : std::uint8_t { text, number, handle };
    std::string_view text_;
    std::uint64_t number_ = 0;
    kind kind_ = kind::text;
};

/// Refuses a call. `cause` is a sentence in lower case without its full stop; `remedy` is whole.
[[noreturn]] TESSERA_DETAIL_COLD void fail(std::initializer_list<message_part> cause,
                                           std::string_view remedy) {
    char text[4096];
    std::size_t length = 0;
    const auto append = [&](const message_part& part, std::size_t limit) {
        length += static_cast<std::size_t>(part.print(text + length, limit - length));
        if (length >= limit) { length = limit - 1; }
    };
    constexpr std::size_t cause_limit = sizeof text - 512; // a long cause leaves the remedy room
    append("tessera: ", cause_limit);
    for (const message_part& part : cause) { append(part, cause_limit); }
    append(".\n         ", sizeof text);
    append(remedy, sizeof text);

    if (const failure_handler handler = installed_failure_handler.load()) {
        handler({text, length});
    } else {
        std::fprintf(stderr, "%s\n", text);
    }
    std::abort();
}

} // namespace detail

/// Replaces the handler and returns the previous one. Null means the default: print to stderr.
inline failure_handler set_failure_handler(failure_handler handler) noexcept {
    return detail::installed_failure_handler.exchange(handler);
}

} // namespace tessera
