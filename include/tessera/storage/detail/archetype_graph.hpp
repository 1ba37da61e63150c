// The archetypes of a world, and the cached edges between them.
#pragma once

#include <tessera/base/detail/arena.hpp>
#include <tessera/storage/detail/archetype.hpp>

namespace tessera::detail {

using id_span = std::span<const component_id>;

/// What adding some components and removing others does to the entities of one archetype.
struct edge {
    archetype* source;
    archetype* target;
    std::uint64_t hash;
    const void* key; ///< names the typed call that it serves, if it serves one
    const column_step* steps;
    /// For each added component, its column in the target, or `no_column` if it is sparse.
    const column_index* added_columns;
    bool has_sparse;
    bool replaces;   ///< the source has one of the added table components already
    bool only_moves; ///< it leads to another archetype, and neither of the two above holds
    id_span added;
    id_span removed;
    /// For each source column, its column in the target, or `no_column`.
    const column_index* destinations;
};

class archetype_graph : pinned {
public:
    archetype_graph(memory_resource& memory, const component_registry& components) noexcept
        : archetypes_{memory}, by_ids_{memory}, edges_{memory}, edge_memory_{memory},
          spare_ids_{memory}, components_{components} {
        forget_recent();
    }
    ~archetype_graph() {
        for (archetype*& each : archetypes_) { unmake(archetypes_.memory(), each); }
    }

    /// Listed or not, oldest first. The first has no components, and is never dropped.
    [[nodiscard]] slice<archetype* const> all() const noexcept { return archetypes_.view(); }
    [[nodiscard]] TESSERA_DETAIL_INLINE archetype& root() const noexcept { return *archetypes_[0]; }

    /// The archetype of these table components, ascending from `entity_column_id`; made if need be.
    archetype& archetype_of(id_span ids);

    /// No id appears twice in the two lists. The edge lasts until `trim_edges` or `drop_empty`.
    const edge& edge_from(archetype& source, id_span added, id_span removed);

    /// A typed call has a constant address and hash to name its change, and with them finds its
    /// edge without looking up an id. Null until `add_keyed_edge`.
    [[nodiscard]] TESSERA_DETAIL_INLINE const edge*
    keyed_edge(const archetype& source, const void* key, std::uint64_t key_hash) noexcept {
        // The call's last edge is a guess that the processor can act on before it knows `source`.
        const edge*& recent = recent_[key_hash % recent_count];
        const is_keyed is_wanted{&source, key};
        if (is_wanted(*recent)) [[likely]] { return recent; }
        const edge* const found = edges_.find(source.hash ^ key_hash, is_wanted);
        if (found != nullptr) { recent = found; }
        return found;
    }
    const edge& add_keyed_edge(archetype& source, id_span added, id_span removed, const void* key,
                               std::uint64_t key_hash);

    /// Forgets every edge, if there are many that name sparse components and serve no typed call.
    /// Each mix of those has its own, so without this they would pile up.
    void trim_edges() noexcept;

    /// Forgets every edge, and the archetypes that are unlisted and have no chunks.
    void drop_empty();

    /// Chunks are sized by rows; this only keeps one of huge components within reason. Tests lower
    /// it in a new world, to meet chunk ends with few entities.
    std::size_t most_chunk_bytes = std::size_t{8} << 20U;

private:
    static constexpr std::size_t recent_count = 32;

    void forget_recent() noexcept {
        sparse_edges_ = 0;
        for (const edge*& each : recent_) { each = &no_edge_; }
    }

    struct is_keyed {
        const archetype* source;
        const void* key;
        TESSERA_DETAIL_INLINE bool operator()(const edge& each) const noexcept {
            return each.key == key && each.source == source;
        }
    };

    static std::uint64_t hash_of(std::uint64_t seed, id_span ids) noexcept {
        for (const component_id id : ids) { seed = hash_mix(seed, index_of(id) + 1); }
        return hash_mix(seed, ids.size());
    }
    static bool equal(id_span a, id_span b) noexcept {
        bool same = a.size() == b.size();
        for (std::size_t i = 0; same && i < a.size(); ++i) { same = a[i] == b[i]; }
        return same;
    }

    static std::uint32_t piece_of(const component_type& type) noexcept {
        const bool is_plain = type.relocate == nullptr && type.destroy == nullptr;
        if (!is_plain || type.size < 4 || type.size > 16) { return 0; }
        return type.size < 8 ? 4 : 8;
    }

    archetype& add_archetype(id_span ids, std::uint64_t hash);

    edge& add_edge(archetype& source, id_span added, id_span removed, std::uint64_t hash);

    template <class T>
    T* edge_array(std::size_t count) {
        return static_cast<T*>(
            edge_memory_.allocate(larger<std::size_t>(count, 1) * sizeof(T), alignof(T)));
    }

    buffer<archetype*> archetypes_;
    pointer_table<archetype> by_ids_;
    pointer_table<edge> edges_;
    arena edge_memory_;
    buffer<component_id> spare_ids_;
    const component_registry& components_;

    std::size_t sparse_edges_ = 0;
    edge no_edge_{};
    const edge* recent_[recent_count];
};

} // namespace tessera::detail

#if !defined(TESSERA_COMPILED)
#include <tessera/storage/detail/archetype_graph.ipp>
#endif
