// Any bytes as a JSON string, so that a user's name can never be read as syntax.
#pragma once

#if !defined(TESSERA_DETAIL_SINGLE_HEADER)
#include <tessera/base/detail/utf8.hpp>
#endif

#include <fmt/format.h>

#include <string>
#include <string_view>

namespace tessera::detail {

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
