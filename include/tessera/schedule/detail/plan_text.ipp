// Writes a plan as text and as Graphviz, whatever its size and whatever bytes its names have.
#pragma once

#include <tessera/base/detail/config.hpp>
#include <tessera/base/detail/utf8.hpp>
#include <tessera/schedule/plan.hpp>

#include <string_view>

namespace tessera {
namespace detail {

[[nodiscard]] inline std::string joined(const std::vector<std::string>& parts,
                                        std::string_view separator) {
    std::string text;
    for (const std::string& part : parts) {
        if (&part != parts.data()) { text += separator; }
        text += part;
    }
    return text;
}

/// Whether one character, or one byte that is not UTF-8, can stand in a line of text.
[[nodiscard]] inline bool is_printable(std::string_view letter) noexcept {
    const bool control =
        letter < " " || letter == "\x7F" || (letter.size() == 2 && letter < "\xC2\xA0");
    const bool ends_line = letter == "\xE2\x80\xA8" || letter == "\xE2\x80\xA9";
    const bool not_in_xml = letter == "\xEF\xBF\xBE" || letter == "\xEF\xBF\xBF";
    return utf8_length(letter) != 0 && !control && !ends_line && !not_in_xml;
}

/// Removes the first character, or the first byte if it is not UTF-8.
[[nodiscard]] inline std::string_view take_letter(std::string_view& text) {
    const std::size_t length = utf8_length(text);
    const std::string_view letter = text.substr(0, length == 0 ? 1 : length);
    text.remove_prefix(letter.size());
    return letter;
}

/// The text as one line of UTF-8 and its end. What cannot be printed becomes `\n` or `\xHH`.
[[nodiscard]] inline std::string one_line(std::string_view text) {
    constexpr std::string_view digits = "0123456789abcdef";
    std::string line;
    while (!text.empty()) {
        const std::string_view letter = take_letter(text);
        if (is_printable(letter)) {
            line += letter;
        } else if (letter == "\n") {
            line += "\\n";
        } else {
            for (const char each : letter) {
                const auto byte = static_cast<unsigned char>(each);
                line.append("\\x").append(1, digits[byte / 16U]).append(1, digits[byte % 16U]);
            }
        }
    }
    return line += '\n';
}

/// A Graphviz string that shows `text`, line breaks included. `dot` reads at most 16 KiB between
/// quotes, cannot lay out a very wide node, and counts a label's lines in 16 bits.
[[nodiscard]] inline std::string graphviz_string(std::string_view text) {
    constexpr std::size_t usual_width = 100; // a line ends at the first space from here on
    constexpr std::size_t most_width = 300;
    constexpr std::size_t most_lines = 30'000;
    constexpr std::size_t most_quoted = 4000;

    std::string quoted{'"'};
    std::size_t opened = 0;
    std::size_t width = 0;
    std::size_t lines = 0;
    while (!text.empty() && lines < most_lines) {
        const std::string_view letter = take_letter(text);
        const bool breaks = letter == "\n" || (letter == " " && width >= usual_width);
        if (breaks || width == most_width) {
            quoted += "\\n";
            width = 0;
            ++lines;
        }
        if (quoted.size() - opened > most_quoted && (width == 0 || letter == " ")) {
            quoted += "\" + \"";
            opened = quoted.size();
        }
        if (breaks) { continue; }
        ++width;
        if (letter == "\"" || letter == "\\") { quoted += '\\'; }
        if (letter == "&") {
            quoted += "&amp;";
        } else if (is_printable(letter)) {
            quoted += letter;
        } else {
            quoted += letter < " " ? " " : "\xEF\xBF\xBD";
        }
    }
    return quoted += text.empty() ? "\"" : "...\"";
}

[[nodiscard]] inline std::string title_of(const plan::step& step) {
    std::string title = joined(step.systems, " + ");
    if (!step.notes.empty()) { title.append(" [").append(joined(step.notes, ", ")).append("]"); }
    return title;
}

[[nodiscard]] inline std::string title_of(const plan::stage& stage) {
    std::string title = stage.phase;
    if (stage.interval.count() != 0) {
        title.append(" [every ")
            .append(std::to_string(stage.interval.count() / 1000))
            .append(" us]");
    }
    return title;
}

[[nodiscard]] inline std::string ending_of(const plan::stage& stage) {
    std::string text = stage.applies.empty() ? "barrier" : "apply commands of ";
    return text.append(joined(stage.applies, ", ")).append(" (").append(stage.reason).append(")");
}

} // namespace detail

TESSERA_DETAIL_COLD_BODY std::string plan::text() const {
    std::string out;
    const std::string* phase = nullptr;
    for (const stage& each : stages) {
        if (phase == nullptr || *phase != each.phase) {
            out.append("phase ").append(detail::one_line(detail::title_of(each)));
        }
        phase = &each.phase;

        std::vector<std::string> waves(each.step_count);
        for (std::size_t at = each.first_step; at < each.first_step + each.step_count; ++at) {
            std::string& lines = waves.at(steps[at].wave);
            lines.append("    ").append(detail::one_line(detail::title_of(steps[at])));
            for (const dependency& wait : steps[at].waits_for) {
                const std::string earlier = detail::joined(steps[wait.step].systems, " + ");
                lines.append("      after ").append(detail::one_line(earlier + ": " + wait.reason));
            }
        }
        for (std::size_t wave = 0; wave < waves.size() && !waves[wave].empty(); ++wave) {
            out.append("  wave ").append(std::to_string(wave + 1)).append("\n").append(waves[wave]);
        }
        out.append("  ").append(detail::one_line(detail::ending_of(each)));
    }
    for (const std::string_view each : warnings) {
        const std::size_t cause_end = each.rfind('\n');
        out.append(detail::one_line(each.substr(0, cause_end)));
        if (cause_end != each.npos) { out.append(detail::one_line(each.substr(cause_end + 1))); }
    }
    return out;
}

TESSERA_DETAIL_COLD_BODY std::string plan::graphviz() const {
    std::string nodes;
    std::string arrows;
    const auto id = [](std::string kind, std::size_t number) {
        return kind.append(std::to_string(number));
    };
    const auto draw = [&](const std::string& from, const std::string& to, std::string_view style) {
        arrows.append("  ").append(from).append(" -> ").append(to);
        arrows.append(" [").append(style).append("];\n");
    };
    const auto label = [](std::string_view text) {
        return std::string{"label="}.append(detail::graphviz_string(text));
    };

    std::vector<bool> awaited(steps.size());
    for (std::size_t number = 0; number < stages.size(); ++number) {
        const stage& each = stages[number];
        const std::size_t last = each.first_step + each.step_count;
        nodes.append("  subgraph ").append(id("cluster", number)).append(" {\n    ");
        nodes.append(label(detail::title_of(each))).append(";\n");
        for (std::size_t at = each.first_step; at < last; ++at) {
            nodes.append("    ").append(id("step", at)).append(" [");
            nodes.append(label(detail::title_of(steps[at]))).append("];\n");
            for (const dependency& wait : steps[at].waits_for) {
                draw(id("step", wait.step), id("step", at), label(wait.reason));
                awaited[wait.step] = true;
            }
            if (number != 0 && steps[at].waits_for.empty()) {
                draw(id("end", number - 1), id("step", at), "style=dashed");
            }
        }
        for (std::size_t at = each.first_step; at < last; ++at) {
            if (!awaited[at]) { draw(id("step", at), id("end", number), "style=dashed"); }
        }
        nodes.append("    ").append(id("end", number)).append(" [shape=ellipse, ");
        nodes.append(label(detail::ending_of(each))).append("];\n  }\n");
    }
    return std::string{"digraph plan {\n  node [shape=box];\n"}.append(nodes).append(arrows).append(
        "}\n");
}

} // namespace tessera
