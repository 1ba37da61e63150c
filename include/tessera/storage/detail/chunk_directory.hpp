// Numbers the chunks of a world, and owns their memory.
#pragma once

#include <tessera/storage/detail/archetype.hpp>

namespace tessera::detail {

/// A chunk's index and a row share 31 bits of an entity's record.
inline constexpr std::size_t most_chunks = std::size_t{1} << (31 - row_bits);

/// Each call that fails to allocate leaves the chunks valid and their rows untouched.
class chunk_directory : pinned {
public:
    chunk_directory(memory_resource& memory, const component_registry& components,
                    const stamp_clock& clock) noexcept
        : chunks_{memory}, free_indexes_{memory}, fresh_arrays_{memory}, memory_{memory},
          components_{components}, clock_{clock} {}

    [[nodiscard]] TESSERA_DETAIL_INLINE chunk* operator[](chunk_index index) const noexcept {
        return chunks_[index];
    }
    /// By index, with nulls where an index is free.
    [[nodiscard]] slice<chunk* const> all() const noexcept { return chunks_.view(); }

    /// Tests lower it in a new world, to meet it with few entities.
    std::size_t limit = most_chunks;

    /// How many more chunks there can be.
    [[nodiscard]] std::size_t room() const noexcept {
        return limit - chunks_.size() + free_indexes_.size();
    }

    /// Gives an archetype one more spare chunk.
    chunk& add_spare(archetype& owner, row_index capacity);

    /// Frees an empty chunk. Its archetype has to forget it.
    void release(chunk& doomed) noexcept;

    /// Moves the rows into arrays of another capacity.
    void resize(chunk& target, row_index capacity);

    /// Lets two chunks trade indexes, so that the records of the entities in one lead to the other.
    void swap_indexes(chunk& a, chunk& b) noexcept {
        std::swap(chunks_[a.index], chunks_[b.index]);
        std::swap(a.index, b.index);
    }

    /// The chunk's sparse column for a sparse component, made if need be. Making one moves the
    /// others.
    column& open_sparse_column(chunk& host, component_id id) {
        column* found = host.find_sparse(id);
        return found != nullptr ? *found : add_sparse_column(host, id);
    }

    /// After this, rows of the column can be disabled.
    void allow_disabling(chunk& host, column& target);

    /// Gives a column the tracks that its watchers need. What it holds counts as written now.
    void fit_stamps(chunk& host, column& target);

    /// Gives a track a stamp for each row, which starts as that of its block.
    void add_row_stamps(chunk& host, stamp_track& track);

    /// Frees the sparse columns that hold no value, which moves the others.
    void drop_unused_sparse_columns(chunk& host) noexcept;

    /// Frees the metadata that nothing needs, and brings `has_metadata` up to date.
    void prune(archetype& owner) noexcept;

    /// Frees a column's track.
    void drop_stamps(const chunk& host, column& target, stamp_kind which) noexcept;

private:
    struct array_kind {
        std::size_t stride;
        std::size_t alignment;
        const component_type* type; ///< null for row stamps
    };
    static constexpr array_kind row_stamps{sizeof(stamp), alignof(stamp), nullptr};

    static array_kind kind_of(const column& of) noexcept {
        return {of.stride, of.type->alignment, of.type};
    }
    static std::size_t header_size(column_index width) noexcept {
        return sizeof(chunk) + width * sizeof(column);
    }
    /// A cache line, except where the padding would outweigh the rows.
    static std::size_t alignment_for(const array_kind& kind, row_index capacity) noexcept {
        return larger<std::size_t>(kind.alignment, capacity < block_rows ? 16 : cache_line);
    }
    void* allocate_rows(const array_kind& kind, row_index capacity) {
        return memory_.allocate(capacity * kind.stride, alignment_for(kind, capacity));
    }
    void free_rows(void* array, const array_kind& kind, row_index capacity) noexcept {
        if (array != nullptr) {
            memory_.deallocate(array, capacity * kind.stride, alignment_for(kind, capacity));
        }
    }

    /// Replaces each array that has one element a row by what `visit` returns for it.
    static void for_each_array(const chunk& host,
                               function_ref<void*(void*, const array_kind&)> visit);

    void enrol(chunk& added) noexcept;

    void allow_special_rows(chunk& host) {
        if (host.special == nullptr) { host.special = make<special_rows>(memory_); }
    }

    column_metadata& metadata_of(chunk& host, column& target);

    column& add_sparse_column(chunk& host, component_id id);

    void prune(const chunk& host, column& target) noexcept;

    void release(const chunk& host, column& doomed) noexcept;

    buffer<chunk*> chunks_;
    buffer<chunk_index> free_indexes_; ///< has room for every index, so releasing cannot fail
    buffer<void*> fresh_arrays_;
    memory_resource& memory_;
    const component_registry& components_;
    const stamp_clock& clock_;
    /// Every tag column points here, so a tag has an address and a span like any component.
    std::byte tag_bytes_[most_rows] = {};
};

} // namespace tessera::detail

#if !defined(TESSERA_COMPILED)
#include <tessera/storage/detail/chunk_directory.ipp>
#endif
