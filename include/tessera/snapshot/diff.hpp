// Where two worlds first differ.
#pragma once

#include <tessera/snapshot/checksum.hpp>

#include <string>

namespace tessera {

/// What kind of thing differs between two worlds.
enum class difference_kind : std::uint8_t {
    none,         ///< the worlds are the same
    entity,       ///< it is alive in only one
    component,    ///< the entity has it in only one
    value,        ///< of the entity's component
    enabled,      ///< the component or, if none is named, the entity is switched off in only one
    resource,     ///< it is set in only one, or has another value
    order,        ///< the first world iterates over the entity where the second has another
    next_handles, ///< they will give different handles to new entities
};

/// The first thing in which two worlds differ, as `diff` returns it.
struct difference {
    difference_kind kind = difference_kind::none; ///< what differs
    tessera::entity entity{};                     ///< null if none is concerned
    std::string component{}; ///< its name in the schema; empty if none is concerned
    std::string message{};   ///< the same as a sentence

    /// Whether the worlds differ.
    explicit operator bool() const noexcept { return kind != difference_kind::none; }
};

/// The first difference between two worlds in all that `checksum` covers: by entity index and then
/// component name, and after those in the resources, the order of iteration and the next handles.
[[nodiscard]] difference diff(const world& first, const world& second, const schema& types);

} // namespace tessera

#if !defined(TESSERA_COMPILED)
#include <tessera/snapshot/detail/diff.ipp>
#endif
