// What a world still has in common with an image that it once equalled.
#pragma once

#include <tessera/world/detail/image/image.hpp>
#include <tessera/world/detail/vacant_slots.hpp>

namespace tessera::detail {

/// It relies on every captured type, and the entity column, being watched.
class baseline {
public:
    /// Which parts of a column are as the image has them.
    struct likeness {
        captured_column* column = nullptr;
        std::uint32_t pages = 0; ///< a bit for each
        bool whole = false;      ///< the enable bits and the number of rows too
    };

    explicit baseline(memory_resource& memory) noexcept : chunks_{memory} {}

    /// Null if there is none.
    [[nodiscard]] const image* source() const noexcept { return source_; }
    [[nodiscard]] stamp since() const noexcept { return since_; }
    /// The source, if the store has come from it by ordinary changes, with no restore in between.
    [[nodiscard]] const image* ancestor_of(const store& data) const noexcept {
        return data.replacements == replacements_ ? source_ : nullptr;
    }
    void forget() noexcept { source_ = nullptr; }

    /// After this, `set` cannot fail for the store as it is, or once `restored` has replaced it.
    void make_room(const store& data, const image* restored = nullptr) {
        const std::size_t wanted =
            data.chunks.all().size() + (restored != nullptr ? restored->chunks.size() : 0);
        if (wanted > chunks_.size()) { chunks_.make_room(wanted - chunks_.size()); }
    }

    /// The world equals the image now.
    void set(store& data, const image& equal) noexcept {
        chunks_.clear();
        chunks_.pad_to(data.chunks.all().size(), nullptr);
        const captured_chunk* next = equal.chunks.data();
        for (const archetype_entry& entry : data.listed.all()) {
            for (const chunk* each : entry.type->used_chunks()) { chunks_[each->index] = next++; }
        }
        source_ = &equal;
        since_ = data.clock.tick();
        replacements_ = data.replacements;
    }

    /// A row keeps its value stamp when it moves, so the membership stamps count too. They also
    /// cover a chunk whose index has passed to another.
    [[nodiscard]] likeness compare(const chunk& home, const column& values) const noexcept {
        if (source_ == nullptr || home.index >= chunks_.size()) { return {}; }
        const captured_chunk* const before = chunks_[home.index];
        const stamp_track* const members = home.columns()->stamps(stamp_written);
        const stamp_track* const written = values.stamps(stamp_written);
        if (before == nullptr || members == nullptr || written == nullptr) { return {}; }

        likeness found;
        for (captured_column* each : source_->columns_of(*before)) {
            if (each->id == values.id) { found.column = each; }
        }
        if (found.column == nullptr) { return {}; }
        found.whole = before->rows == home.size && members->latest.get() <= since_ &&
                      written->latest.get() <= since_;
        for (std::uint32_t i = 0; !found.whole && i < pages_for(home.size); ++i) {
            const row_range rows = rows_of_page(i, home.size);
            const bool same = rows.last == rows_of_page(i, before->rows).last &&
                              is_untouched(*written, rows) && is_untouched(*members, rows);
            found.pages |= (same ? 1U : 0U) << i;
        }
        if (found.whole) { found.pages = ~0U; }
        return found;
    }

    /// How many handles at the bottom of the store's free list are as the source has them. The list
    /// is a stack, and a slot that has been taken from it comes back with another generation. So
    /// below a handle that the source has at the same depth, nothing has changed.
    [[nodiscard]] std::size_t unchanged_free_handles(const store& data) const noexcept {
        const image* const before = ancestor_of(data);
        if (before == nullptr) { return 0; }
        free_list_walk walk{data};
        std::size_t depth = data.entities.free_count;
        for (; depth != 0; --depth) {
            const entity next = walk.next();
            if (depth <= before->free_count &&
                handle_at(before->free_handles.data(), depth - 1) == next) {
                break;
            }
        }
        return depth;
    }

private:
    [[nodiscard]] bool is_untouched(const stamp_track& track, row_range rows) const noexcept {
        if (track.latest.get() <= since_) { return true; }
        for (block_index block = rows.first_block(); block < rows.last_block(); ++block) {
            if (track.of_block(block) > since_) { return false; }
        }
        return true;
    }

    const image* source_ = nullptr;
    stamp since_ = 0;
    std::uint64_t replacements_ = 0;
    buffer<const captured_chunk*> chunks_; ///< by chunk index
};

} // namespace tessera::detail
