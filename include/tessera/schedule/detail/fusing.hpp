// When two per-entity systems can share a pass.
#pragma once

#include <tessera/schedule/detail/system.hpp>

namespace tessera::detail {

/// Whether `reader` could see what `writer` does to any entity but the one being visited.
[[nodiscard]] inline bool sees_across_rows(const system_record& reader,
                                           const system_record& writer) noexcept {
    if (find_conflict(entries_of(reader.lookups), entries_of(writer.access))) { return true; }
    for (const access_entry& entry : entries_of(reader.access)) {
        if (entry.mode == access_mode::read_stamps &&
            grants(entries_of(writer.access), entry.kind, *entry.type, true)) {
            return true;
        }
    }
    return false;
}

[[nodiscard]] inline bool is_bare_pass(const system_record& system) noexcept {
    return system.rows != nullptr && system.openers.empty() && system.closers.empty() &&
           !system.is_pinned && !system.looks_at_own_rows && system.is_self_contained() &&
           system.split != split_choice::forbidden;
}

/// True if running the two batch by batch must equal running one after the other, and costs
/// neither of them its splitting.
[[nodiscard]] inline bool can_fuse(const system_record& a, const system_record& b) noexcept {
    return is_bare_pass(a) && is_bare_pass(b) &&
           (a.obstacle_to_splitting() == nullptr) == (b.obstacle_to_splitting() == nullptr) &&
           !sees_across_rows(a, b) && !sees_across_rows(b, a);
}

} // namespace tessera::detail
