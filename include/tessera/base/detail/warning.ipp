// Hands each new warning to the warning handler.
#pragma once

#include <tessera/base/detail/thread_context.hpp>
#include <tessera/base/warning.hpp>

namespace tessera::detail {

TESSERA_DETAIL_COLD_BODY void warning_log::warn(std::initializer_list<message_part> cause,
                                                std::string_view remedy) noexcept {
    const bool in_system = current_system != nullptr && !cause.begin()->starts_with("system \"");
    std::uint64_t wording = in_system ? hash_text(current_system->system) : 0;
    for (const message_part& part : cause) { wording = hash_mix(wording, hash_text(part.text())); }

    char text[longest_message];
    std::string_view message;
    {
        const scoped_lock lock{mutex_};
        if (knows(wording)) { return; }
        message = compose(text, "tessera: warning: ", cause, remedy);
        if (!remember(wording, message)) { return; }
    }
    if (const warning_handler handler = installed_warning_handler.load()) {
        handler(message);
    } else {
        TESSERA_DETAIL_DEBUG_CHECK(std::fprintf(stderr, "%s\n", text));
    }
}

TESSERA_DETAIL_COLD_BODY bool warning_log::knows(std::uint64_t wording) const noexcept {
    for (const entry& each : entries_) {
        if (each.wording == wording) { return true; }
    }
    return false;
}

TESSERA_DETAIL_COLD_BODY bool warning_log::remember(std::uint64_t wording,
                                                    std::string_view message) noexcept {
#if defined(__cpp_exceptions)
    try {
        entries_.make_room(1);
        texts_.make_room(message.size());
    } catch (...) { return false; } // a warning must not fail the call that it is about
#endif
    entries_.push_back({wording, message.size()});
    texts_.append({message.data(), message.size()});
    return true;
}

TESSERA_DETAIL_COLD_BODY void
warning_log::for_each(function_ref<void(std::string_view)> visit) const {
    const char* next = texts_.data();
    for (const entry& each : entries_) {
        visit({next, each.length});
        next += each.length;
    }
}

} // namespace tessera::detail
