// The types whose values an image leaves out.
#pragma once

#include <tessera/world/detail/counterparts.hpp>

#include <span>

namespace tessera::detail {

struct excluded_type {
    const component_type* type;
    /// Null if the type has no default constructor.
    void (*construct)(const component_type&, void* place);
};

struct exclusions {
    slice<const excluded_type> types;                    ///< a constant, so it may be kept
    std::span<const component_definition> definitions{}; ///< borrowed, and unknown to `find`

    [[nodiscard]] const excluded_type* find(const component_type& type) const noexcept {
        for (const excluded_type& each : types) {
            if (is_counterpart(*each.type, type)) { return &each; }
        }
        return nullptr;
    }
};

/// The same exclusions with the definitions among the types, lasting as long as `memory`.
[[nodiscard]] exclusions keep_exclusions(arena& memory, exclusions given);

} // namespace tessera::detail

#if !defined(TESSERA_COMPILED)
#include <tessera/world/detail/image/exclusions.ipp>
#endif
