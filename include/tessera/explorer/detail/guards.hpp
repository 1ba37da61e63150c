// Keeps other web pages, and anyone without the token, away from the explorer's server.
#pragma once

#include <tessera/explorer/options.hpp>

#include <algorithm>
#include <random>
#include <string_view>

namespace tessera::detail::exploring {

[[nodiscard]] inline bool has_only(std::string_view text, std::string_view allowed) noexcept {
    return text.find_first_not_of(allowed) == std::string_view::npos;
}

[[nodiscard]] inline std::string random_token() {
    std::random_device source;
    std::string token(32, '0');
    for (char& digit : token) { digit = "0123456789abcdef"[source() % 16]; }
    return token;
}

[[nodiscard]] inline bool is_valid_token(std::string_view token) noexcept {
    return token.size() >= 16 && token.size() <= 128 &&
           has_only(token, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_");
}

/// The time that it takes does not tell how much of the token was right.
[[nodiscard]] inline bool is_same_token(std::string_view given, std::string_view token) noexcept {
    if (given.size() != token.size()) { return false; }
    int differences = 0;
    for (std::size_t i = 0; i < token.size(); ++i) { differences |= given[i] ^ token[i]; }
    return differences == 0;
}

[[nodiscard]] inline bool is_every_address(std::string_view address) noexcept {
    return address == "0.0.0.0" || address == "::";
}

/// An address as a URL spells it, which is in brackets for IPv6.
[[nodiscard]] inline std::string host_in_url(const std::string& address) {
    if (is_every_address(address)) { return address == "::" ? "[::1]" : "127.0.0.1"; }
    return address.find(':') != std::string::npos ? '[' + address + ']' : address;
}

/// Whether a `Host` header names this server. Another site can point a name of its own at this
/// machine, but its requests then carry that name. The port may differ, as it does in a tunnel.
[[nodiscard]] inline bool is_own_host(std::string_view host, const std::string& address) {
    if (const std::size_t colon = host.rfind(':');
        colon != std::string_view::npos && has_only(host.substr(colon + 1), "0123456789")) {
        host = host.substr(0, colon);
    }
    const bool is_number = host.starts_with('[') ? has_only(host, "[]:.0123456789abcdef")
                                                 : !host.empty() && has_only(host, ".0123456789");
    return host == "localhost" || host == "127.0.0.1" || host == "[::1]" ||
           host == host_in_url(address) || (is_number && is_every_address(address));
}

} // namespace tessera::detail::exploring
