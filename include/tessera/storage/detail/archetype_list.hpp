// The order in which queries meet archetypes, and an index from components to them.
#pragma once

#include <tessera/storage/detail/archetype.hpp>

namespace tessera::detail {

/// An archetype is listed, at the end, when it gets its first entity. It stays when it empties, so
/// that churn costs queries nothing, until most of the list is idle; then all the idle ones go.
/// The order thus follows from the changes made to entities alone, and a snapshot can restore it.
class archetype_list {
public:
    explicit archetype_list(const component_registry& components) noexcept
        : components_{components} {}

    [[nodiscard]] std::span<const archetype_entry> all() const noexcept {
        return having(entity_column_id);
    }
    [[nodiscard]] std::span<const archetype_entry> having(component_id id) const noexcept {
        return components_[id].archetypes.view();
    }
    /// While this stays the same, the list has only been appended to.
    [[nodiscard]] std::uint64_t epoch() const noexcept { return epoch_; }
    [[nodiscard]] std::size_t idle() const noexcept { return idle_; }

    /// The archetype is empty and not listed.
    TESSERA_DETAIL_COLD void append(archetype& added) {
        for (const component_id id : added.ids) { components_[id].archetypes.make_room(1); }
        for (const component_id id : added.ids) {
            components_[id].archetypes.push_back({&added, added.signature});
        }
        added.listed = true;
        ++idle_;
    }

    void note_filled() noexcept { --idle_; }
    void note_emptied() noexcept {
        ++idle_;
        if (idle_ > tolerated_idle && idle_ * 2 > all().size()) { drop_idle(); }
    }

    TESSERA_DETAIL_COLD void drop_idle() noexcept {
        for (const archetype_entry& entry : all()) { entry.type->listed = entry.type->used != 0; }
        for (component_record* record : components_.all()) {
            record->archetypes.erase_if(
                [](const archetype_entry& entry) { return !entry.type->listed; });
        }
        idle_ = 0;
        ++epoch_;
    }

private:
    static constexpr std::size_t tolerated_idle = 128;

    const component_registry& components_;
    std::uint64_t epoch_ = 1;
    std::size_t idle_ = 0;
};

} // namespace tessera::detail
