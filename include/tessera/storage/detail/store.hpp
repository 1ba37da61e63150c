// All the storage of one world, and the rows at the end of an archetype.
#pragma once

#include <tessera/storage/detail/archetype_graph.hpp>
#include <tessera/storage/detail/archetype_list.hpp>
#include <tessera/storage/detail/chunk_directory.hpp>
#include <tessera/storage/detail/entity_table.hpp>

namespace tessera::detail {

/// It knows nothing of locks or observers. The changes in `rows.hpp` and `bulk_rows.hpp` first do
/// all that can fail, and only then touch a row.
struct store : pinned {
    explicit store(memory_resource& source);
    ~store() { release_chunks(); }

    entity_table entities;
    chunk_directory chunks;
    component_registry components;
    archetype_graph archetypes;
    archetype_list listed;
    stamp_clock clock;
    buffer<void*> spare_cells;
    memory_resource& memory;
    std::atomic<std::uint32_t> watchers{0}; ///< of all components and kinds of stamp
    /// How many watchers need sparse components to keep their stamps when their rows move.
    std::atomic<std::uint32_t> sparse_carriers{0};
    std::uint64_t replacements = 0; ///< how often a restore or a load has replaced all the rows

    /// `home` is null if the entity is not alive.
    [[nodiscard]] TESSERA_DETAIL_INLINE location locate(entity handle) const noexcept {
        const entity_record* record = entities.find(handle);
        return record != nullptr ? locate(*record) : location{};
    }
    [[nodiscard]] TESSERA_DETAIL_INLINE location
    locate(const entity_record& record) const noexcept {
        chunk* const home = chunks[record.home()];
        TESSERA_DETAIL_ASSUME(home != nullptr);
        return {home, record.row()};
    }

    /// Whether any change may have to leave a stamp.
    [[nodiscard]] TESSERA_DETAIL_INLINE bool is_watched() const noexcept {
        return watchers.load(std::memory_order_relaxed) != 0;
    }

    /// Whether the entity is alive and has the component.
    [[nodiscard]] bool has(entity handle, component_id id) const noexcept {
        const location at = locate(handle);
        return at.home != nullptr && at.find(id) != nullptr;
    }

    /// The chunk that has room for the archetype's next row.
    TESSERA_DETAIL_INLINE chunk& open_chunk(archetype& target) {
        chunk* tail = target.tail;
        if (tail != nullptr && tail->size < tail->capacity) [[likely]] { return *tail; }
        return open_another_chunk(target);
    }

    /// Takes the next `count` rows of the chunk that `open_chunk` gave, and returns the first.
    TESSERA_DETAIL_INLINE row_index push_rows(chunk& open, row_index count = 1) noexcept {
        const row_index first = open.size;
        open.size = first + count;
        if (first == 0) [[unlikely]] {
            open.owner->tail = &open;
            if (open.owner->used++ == 0) { listed.note_filled(*open.owner); }
        }
        return first;
    }

    /// Gives up the last `count` rows of an archetype's tail, whose values have gone.
    TESSERA_DETAIL_INLINE void pop_rows(chunk& tail, row_index count = 1) noexcept {
        tail.size -= count;
        if (tail.size == 0) [[unlikely]] { set_used(*tail.owner, tail.owner->used - 1); }
    }

    /// Says how many chunks of an archetype hold rows.
    void set_used(archetype& target, std::uint32_t used) noexcept;

    /// Makes the archetype's chunk at `position`, which is at most one past its last, hold `rows`.
    chunk& fit_chunk(archetype& target, std::size_t position, row_index rows);

    /// After this, the archetype's chunks have room for `count` more rows.
    void reserve(archetype& target, std::size_t count);

    /// Stamps rows as having changed their occupant or their visibility, if anyone watches that.
    TESSERA_DETAIL_INLINE void note_membership(const chunk& home, row_range rows,
                                               const row_mask* among = nullptr) const noexcept {
        if (home.columns()->stamps(stamp_written) != nullptr) [[unlikely]] {
            stamp_membership(home, rows, among);
        }
    }

    TESSERA_DETAIL_INLINE void note_membership(location at) const noexcept {
        const stamp_track* const track = at.home->columns()->stamps(stamp_written);
        if (track != nullptr && track->blocks[at.row / block_rows].get() != clock.now())
            [[unlikely]] {
            stamp_membership(at);
        }
    }

    /// Destroys every value and frees every chunk, without keeping the entity table in step.
    void release_chunks() noexcept;

private:
    static constexpr row_index first_rows = 4;

    chunk& open_another_chunk(archetype& target);

    void stamp_membership(const chunk& home, row_range rows, const row_mask* among) const noexcept;
    void stamp_membership(location at) const noexcept;
};

} // namespace tessera::detail

#if !defined(TESSERA_COMPILED)
#include <tessera/storage/detail/store.ipp>
#endif
