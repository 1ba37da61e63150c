// What a schedule will do and why, as data, text and Graphviz.
#pragma once

#include <chrono>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace tessera {

/// A copy of a schedule's decisions. It borrows nothing.
struct plan {
    /// An earlier step that must end first.
    struct dependency {
        std::size_t step = 0; ///< its position in `steps`
        std::string reason;   ///< such as "both write position"
    };

    /// One system, or several that were fused into one pass.
    struct step {
        std::vector<std::string> systems; ///< their names, in order
        /// The longest chain of dependencies above it. Steps of one stage and wave can overlap.
        std::size_t wave = 0;
        /// Within its stage, and without those that the others imply.
        std::vector<dependency> waits_for;
        /// Such as "splits", "pinned" or "off".
        std::vector<std::string> notes;
    };

    /// Steps between two barriers. They see the commands of every earlier stage, and no others.
    struct stage {
        std::string phase;                    ///< its name
        std::chrono::nanoseconds interval{0}; ///< the phase's fixed step, if it has one
        std::size_t first_step = 0;           ///< a position in `steps`
        std::size_t step_count = 0;           ///< how many from there on
        /// The systems whose commands apply when it ends, in that order.
        std::vector<std::string> applies;
        /// Why it ends where it does.
        std::string reason;
    };

    std::vector<step> steps;   ///< in the order that one thread runs them
    std::vector<stage> stages; ///< in order

    /// For people: one line a step, wave by wave.
    [[nodiscard]] std::string text() const;
    /// For `dot`: one cluster a stage, with each dependency's reason on its arrow.
    [[nodiscard]] std::string graphviz() const;
};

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

/// A Graphviz string that shows `text` as it is, line breaks included.
[[nodiscard]] inline std::string graphviz_string(std::string_view text) {
    std::string quoted{'"'};
    for (const char letter : text) {
        switch (letter) {
        case '"': quoted += "\\\""; break;
        case '\\': quoted += "\\\\"; break;
        case '&': quoted += "&amp;"; break;
        case '\n': quoted += "\\n"; break;
        default: quoted += static_cast<unsigned char>(letter) < ' ' ? ' ' : letter;
        }
    }
    return quoted += '"';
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

inline std::string plan::text() const {
    std::string out;
    const std::string* phase = nullptr;
    for (const stage& each : stages) {
        if (phase == nullptr || *phase != each.phase) {
            out.append("phase ").append(detail::title_of(each)).append("\n");
        }
        phase = &each.phase;

        std::vector<std::string> waves(each.step_count);
        for (std::size_t at = each.first_step; at < each.first_step + each.step_count; ++at) {
            std::string& lines = waves.at(steps[at].wave);
            lines.append("    ").append(detail::title_of(steps[at])).append("\n");
            for (const dependency& wait : steps[at].waits_for) {
                lines.append("      after ")
                    .append(detail::joined(steps[wait.step].systems, " + "));
                lines.append(": ").append(wait.reason).append("\n");
            }
        }
        for (std::size_t wave = 0; wave < waves.size() && !waves[wave].empty(); ++wave) {
            out.append("  wave ").append(std::to_string(wave + 1)).append("\n").append(waves[wave]);
        }
        out.append("  ").append(detail::ending_of(each)).append("\n");
    }
    return out;
}

inline std::string plan::graphviz() const {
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
