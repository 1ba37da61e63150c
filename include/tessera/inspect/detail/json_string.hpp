// Any bytes as a JSON string, so that a user's name can never be read as syntax.
#pragma once

#include <fmt/format.h>

#include <string>
#include <string_view>

namespace tessera::detail {

/// The length of the well-formed UTF-8 sequence that starts a text that is not empty, or zero.
[[nodiscard]] inline std::size_t utf8_length(std::string_view text) noexcept {
    const auto byte = [&](std::size_t at) {
        return at < text.size() ? unsigned{static_cast<unsigned char>(text[at])} : 0U;
    };
    const unsigned lead = byte(0);
    if (lead < 0x80) { return 1; }
    if (lead < 0xC2 || lead > 0xF4) { return 0; }

    // The second byte rules out overlong forms, surrogates, and what lies past U+10FFFF.
    const unsigned lowest = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
    const unsigned highest = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;
    if (byte(1) < lowest || byte(1) > highest) { return 0; }
    const std::size_t length = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
    for (std::size_t at = 2; at < length; ++at) {
        if ((byte(at) & 0xC0U) != 0x80) { return 0; }
    }
    return length;
}

/// With its quotes. A byte that is not UTF-8 becomes U+FFFD.
[[nodiscard]] inline std::string json_string(std::string_view text) {
    std::string quoted{'"'};
    while (!text.empty()) {
        const std::size_t length = utf8_length(text);
        const auto first = static_cast<unsigned char>(text.front());
        if (length == 0) {
            quoted += "\\ufffd";
        } else if (first < ' ') {
            quoted += fmt::format("\\u{:04x}", unsigned{first});
        } else {
            if (first == '"' || first == '\\') { quoted += '\\'; }
            quoted += text.substr(0, length);
        }
        text.remove_prefix(length == 0 ? 1 : length);
    }
    quoted += '"';
    return quoted;
}

} // namespace tessera::detail
