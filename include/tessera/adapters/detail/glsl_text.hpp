// Finds where declarations may go in the text of a shader.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

namespace tessera::detail {

/// The length of the comment, line continuation or single character that starts a text.
[[nodiscard]] inline std::size_t glsl_piece_length(std::string_view text) noexcept {
    if (text.starts_with("\\\n")) { return 2; }
    if (text.starts_with("\\\r\n")) { return 3; }
    if (text.starts_with("/*")) {
        const std::size_t end = text.find("*/", 2);
        return end == std::string_view::npos ? text.size() : end + 2;
    }
    if (!text.starts_with("//")) { return 1; }
    std::size_t end = 2;
    while (end < text.size() && text[end] != '\n') {
        end += text[end] == '\\' ? glsl_piece_length(text.substr(end)) : 1;
    }
    return end;
}

/// The length of the directive that starts a text, without its line end.
[[nodiscard]] inline std::size_t glsl_directive_length(std::string_view text) noexcept {
    std::size_t end = 0;
    while (end < text.size() && text[end] != '\n') { end += glsl_piece_length(text.substr(end)); }
    return end;
}

/// Puts `declarations` before the first code of a shader, so after every `#extension`. Which code
/// comes first may depend on `#if`, so each candidate gets a copy, and a macro keeps only one.
[[nodiscard]] inline std::string with_declarations(std::string_view shader,
                                                   std::string_view declarations) {
    std::string out;
    bool declared = false;
    std::vector<bool> declared_outside; // one for each open #if
    bool numbers_its_lines = false;
    std::ptrdiff_t line = 1;
    while (!shader.empty()) {
        std::size_t length = glsl_piece_length(shader);
        if (shader.front() == '#') {
            length = glsl_directive_length(shader);
            std::string_view word = shader.substr(1, length - 1);
            while (word.starts_with(' ') || word.starts_with('\t')) { word.remove_prefix(1); }
            numbers_its_lines = numbers_its_lines || word.starts_with("line");
            if (word.starts_with("if")) {
                declared_outside.push_back(declared);
            } else if (!declared_outside.empty() &&
                       (word.starts_with("el") || word.starts_with("endif"))) {
                declared = declared_outside.back();
                if (word.starts_with("endif")) { declared_outside.pop_back(); }
            }
        } else if (!declared && length == 1 && static_cast<unsigned char>(shader.front()) > ' ') {
            declared = true;
            out.append("\n#ifndef TESSERA_DETAIL_PRELUDE\n#define TESSERA_DETAIL_PRELUDE\n");
            out.append(declarations).append("#endif\n");
            if (!numbers_its_lines) { out.append("#line " + std::to_string(line) + "\n"); }
        }
        const std::string_view piece = shader.substr(0, length);
        line += std::ranges::count(piece, '\n');
        out += piece;
        shader.remove_prefix(length);
    }
    return out;
}

} // namespace tessera::detail
