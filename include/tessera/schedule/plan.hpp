// What a schedule will do and why, as data, text and Graphviz.
#pragma once

#include <cstddef>
#include <string>
#include <tessera/schedule/detail/durations.hpp>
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
    /// The warnings that the world has given so far, in alphabetical order.
    std::vector<std::string> warnings{};

    /// For people: one line a step, wave by wave. Control characters in names are escaped.
    [[nodiscard]] std::string text() const;
    /// For `dot`: one cluster a stage, with each dependency's reason on its arrow.
    [[nodiscard]] std::string graphviz() const;
};

} // namespace tessera

#if !defined(TESSERA_COMPILED)
#include <tessera/schedule/detail/plan_text.ipp>
#endif
