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
    [[nodiscard]] std::span<archetype* const> all() const noexcept { return archetypes_.view(); }
    [[nodiscard]] TESSERA_DETAIL_INLINE archetype& root() const noexcept { return *archetypes_[0]; }

    /// The archetype of these table components, ascending from `entity_column_id`; made if need be.
    TESSERA_DETAIL_COLD archetype& archetype_of(id_span ids) {
        const std::uint64_t hash = hash_of(0, ids);
        archetype* found =
            by_ids_.find(hash, [&](const archetype& each) { return equal(each.ids.view(), ids); });
        return found != nullptr ? *found : add_archetype(ids, hash);
    }

    /// No id appears twice in the two lists. The edge lasts until `trim_edges` or `drop_empty`.
    TESSERA_DETAIL_NOINLINE const edge& edge_from(archetype& source, id_span added,
                                                  id_span removed) {
        const std::uint64_t hash = hash_of(hash_of(source.hash, added), removed);
        const edge* found = edges_.find(hash, [&](const edge& each) {
            return each.source == &source && equal(each.added, added) &&
                   equal(each.removed, removed);
        });
        if (found != nullptr) { return *found; }
        const edge& made = add_edge(source, added, removed, hash);
        sparse_edges_ += made.has_sparse ? 1 : 0;
        return made;
    }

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
                               std::uint64_t key_hash) {
        edge& made = add_edge(source, added, removed, source.hash ^ key_hash);
        made.key = key;
        return made;
    }

    /// Forgets every edge, if there are many that name sparse components and serve no typed call.
    /// Each
    /// mix of those has its own, so without this they would pile up.
    void trim_edges() noexcept {
        constexpr std::size_t most_sparse_edges = 4096;
        if (sparse_edges_ <= most_sparse_edges) { return; }
        forget_recent();
        edges_.clear();
        edge_memory_.rewind();
    }

    /// Forgets every edge, and the archetypes that are unlisted and have no chunks.
    TESSERA_DETAIL_COLD void drop_empty() {
        const auto is_doomed = [first = &root()](const archetype* each) {
            return each != first && !each->listed && each->chunks.empty();
        };
        pointer_table<archetype> kept{archetypes_.memory()};
        for (archetype* each : archetypes_) {
            if (is_doomed(each)) { continue; }
            kept.make_room();
            kept.insert(*each);
        }
        by_ids_ = std::move(kept);

        forget_recent();
        edges_.reset();
        edge_memory_.reset();
        archetypes_.erase_if([&](archetype* each) {
            if (!is_doomed(each)) { return false; }
            for (const component_id id : each->ids) { --components_[id].archetype_count; }
            unmake(archetypes_.memory(), each);
            return true;
        });
        archetypes_.shrink_to_fit();
    }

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

    archetype& add_archetype(id_span ids, std::uint64_t hash) {
        archetypes_.make_room(1);
        by_ids_.make_room();
        buffer<component_id> own_ids{archetypes_.memory()};
        own_ids.append(ids);
        buffer<column_step> steps{archetypes_.memory()};
        for (column_index i = 1; i < ids.size(); ++i) {
            const component_type& type = *components_[ids[i]].type;
            if (type.size != 0) { steps.push_back({i, no_column, type.size, piece_of(type)}); }
        }
        steps.push_back({});
        buffer<std::uint32_t> places{archetypes_.memory()};
        places.pad_to(ids.size(), 0);
        for (const component_id id : ids) { components_[id].make_room_for_archetype(); }
        archetype& added = *make<archetype>(archetypes_.memory(), archetypes_.memory());
        added.ids.swap(own_ids);
        added.steps.swap(steps);
        added.places.swap(places);
        added.hash = hash;

        std::size_t row_bytes = 0;
        for (const component_id id : ids) {
            component_record& record = components_[id];
            ++record.archetype_count;
            row_bytes += record.type->size;
            added.signature |= signature_bit(id);
            added.hidden = added.hidden || record.type->hides_entity;
            added.observed |= record.observed;
        }
        added.find_carried(components_);
        added.full_rows = most_rows;
        while (added.full_rows > 1 && added.full_rows * row_bytes > most_chunk_bytes) {
            added.full_rows /= 2;
        }
        archetypes_.push_back(&added);
        by_ids_.insert(added);
        return added;
    }

    TESSERA_DETAIL_COLD edge& add_edge(archetype& source, id_span added, id_span removed,
                                       std::uint64_t hash) {
        bool has_sparse = false;
        bool replaces = false;
        lease<component_id> ids{spare_ids_};
        ids.append(source.ids.view());
        for (const component_id id : removed) {
            has_sparse = has_sparse || components_.is_sparse(id);
            ids.erase_if([&](component_id each) { return each == id; });
        }
        for (const component_id id : added) {
            if (components_.is_sparse(id)) {
                has_sparse = true;
            } else if (source.has(id)) {
                replaces = true;
            } else {
                ids.push_back(id);
                for (component_id* at = &ids.back(); at[-1] > id; --at) { std::swap(at[-1], *at); }
            }
        }
        archetype& target = archetype_of(ids.view());

        edges_.make_room();
        auto* own_ids = edge_array<component_id>(added.size() + removed.size());
        auto* columns = edge_array<column_index>(added.size() + source.ids.size());
        for (std::size_t i = 0; i < added.size(); ++i) {
            own_ids[i] = added[i];
            columns[i] = target.column_of(added[i]);
        }
        for (std::size_t i = 0; i < removed.size(); ++i) { own_ids[added.size() + i] = removed[i]; }
        for (std::size_t i = 0; i < source.ids.size(); ++i) {
            columns[added.size() + i] = target.column_of(source.ids[i]);
        }
        auto* steps = edge_array<column_step>(source.steps.size());
        column_step* next = steps;
        for (const bool kept : {true, false}) {
            for (column_step step : source.steps) {
                if (step.stride != 0) { step.to = columns[added.size() + step.from]; }
                if ((step.to != no_column) == kept) { *next++ = step; }
            }
        }
        edge& made = *::new (edge_array<edge>(1))
                         edge{.source = &source,
                              .target = &target,
                              .hash = hash,
                              .key = nullptr,
                              .steps = steps,
                              .added_columns = columns,
                              .has_sparse = has_sparse,
                              .replaces = replaces,
                              .only_moves = &target != &source && !has_sparse && !replaces,
                              .added = {own_ids, added.size()},
                              .removed = {own_ids + added.size(), removed.size()},
                              .destinations = columns + added.size()};
        edges_.insert(made);
        return made;
    }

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
