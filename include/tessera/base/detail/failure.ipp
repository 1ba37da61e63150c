// Builds the text of a refusal, and hands it to the failure handler.
#pragma once

#include <tessera/base/detail/thread_context.hpp>
#include <tessera/base/failure.hpp>

#include <cstdio>
#include <cstdlib>

namespace tessera::detail {

TESSERA_DETAIL_COLD_BODY int message_part::print(char* out, std::size_t room) const noexcept {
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

TESSERA_DETAIL_COLD_BODY std::string_view compose(char (&text)[longest_message],
                                                  std::string_view lead,
                                                  std::initializer_list<message_part> cause,
                                                  std::string_view remedy) noexcept {
    std::size_t length = 0;
    const auto append = [&](const message_part& part, std::size_t limit) {
        length += static_cast<std::size_t>(part.print(text + length, limit - length));
        if (length >= limit) { length = limit - 1; }
    };
    constexpr std::size_t cause_limit = sizeof text - 512; // a long cause leaves the remedy room
    append(lead, cause_limit);
    if (current_system != nullptr && !cause.begin()->starts_with("system \"")) {
        append("in system \"", cause_limit);
        append(current_system->system.substr(0, 512), cause_limit);
        append("\", ", cause_limit);
    }
    for (const message_part& part : cause) { append(part, cause_limit); }
    append(".\n         ", sizeof text);
    append(remedy, sizeof text);
    return {text, length};
}

TESSERA_DETAIL_COLD_BODY void fail(std::initializer_list<message_part> cause,
                                   std::string_view remedy) {
    char text[longest_message];
    const std::string_view message = compose(text, "tessera: ", cause, remedy);
    if (const failure_handler handler = installed_failure_handler.load()) {
        handler(message);
    } else {
        std::fprintf(stderr, "%s\n", text);
    }
    std::abort();
}

TESSERA_DETAIL_COLD_BODY bool require_one_build_mode(bool compiled) {
    static bool seen[2] = {};
    seen[compiled ? 1 : 0] = true;
    if (seen[0] && seen[1]) {
        fail({"some files of this program were built with TESSERA_COMPILED, and some without"},
             "Link all of its targets to tessera::compiled, or all of them to tessera::tessera.");
    }
    return true;
}

} // namespace tessera::detail
