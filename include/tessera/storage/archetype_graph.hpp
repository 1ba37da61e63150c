// The archetypes of a world, and the cached edges between them.
#pragma once

#include <tessera/base/arena.hpp>
#include <tessera/storage/archetype.hpp>

namespace tessera::detail {

using id_span = std::span<const component_id>;

/// What adding some components and removing others does to the entities of one archetype.
struct edge {
    archetype* source;
    archetype* target;
    std::uint64_t hash;
    id_span added;
    id_span removed;
    /// For each added component, its column in the target, or `no_column` if it is sparse.
    const column_index* added_columns;
    /// For each source column, its column in the target, or `no_column`.
    const column_index* destinations;
    /// The same for the columns that have values, as many as the source has `steps`.
    const column_step* steps;
    bool has_sparse;
    bool replaces; ///< the source has one of the added table components already
};

class archetype_graph : pinned {
public:
    archetype_graph(memory_resource& memory, const component_registry& components) noexcept
        : archetypes_{memory}, by_ids_{memory}, edges_{memory}, edge_memory_{memory},
          spare_ids_{memory}, components_{components} {}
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

    /// No id appears twice in the two lists. The edge lasts until `drop_empty`.
    TESSERA_DETAIL_NOINLINE const edge& edge_from(archetype& source, id_span added,
                                                  id_span removed) {
        const std::uint64_t hash = hash_of(hash_of(source.hash, added), removed);
        const edge* found = edges_.find(hash, [&](const edge& each) {
            return each.source == &source && equal(each.added, added) &&
                   equal(each.removed, removed);
        });
        return found != nullptr ? *found : add_edge(source, added, removed, hash);
    }

    /// A typed call has a constant address and hash to name its change, and with them finds its
    /// last edge without looking up an id. A null `key` means that nothing is remembered.
    struct shortcut {
        const void* key = nullptr;
        const archetype* source = nullptr;
        const edge* path = nullptr;
    };
    [[nodiscard]] TESSERA_DETAIL_INLINE shortcut& shortcut_for(const archetype& source,
                                                               std::uint64_t hash) noexcept {
        return shortcuts_[(source.serial + hash) % shortcut_count];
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
        for (shortcut& each : shortcuts_) { each = {}; }
        edges_.reset();
        edge_memory_.reset();
        archetypes_.erase_if([&](archetype* each) {
            if (is_doomed(each)) { unmake(archetypes_.memory(), each); }
            return each == nullptr;
        });
        archetypes_.shrink_to_fit();
    }

    /// Chunks are sized by rows; this only keeps one of huge components within reason. Tests lower
    /// it in a new world, to meet chunk ends with few entities.
    std::size_t most_chunk_bytes = std::size_t{8} << 20U;

private:
    static constexpr std::size_t shortcut_count = 256;

    static std::uint64_t hash_of(std::uint64_t seed, id_span ids) noexcept {
        for (const component_id id : ids) { seed = hash_mix(seed, index_of(id) + 1); }
        return hash_mix(seed, ids.size());
    }
    static bool equal(id_span a, id_span b) noexcept {
        bool same = a.size() == b.size();
        for (std::size_t i = 0; same && i < a.size(); ++i) { same = a[i] == b[i]; }
        return same;
    }

    archetype& add_archetype(id_span ids, std::uint64_t hash) {
        archetypes_.make_room(1);
        by_ids_.make_room();
        buffer<component_id> own_ids{archetypes_.memory()};
        own_ids.append(ids);
        buffer<column_step> steps{archetypes_.memory()};
        for (column_index i = 1; i < ids.size(); ++i) {
            const std::uint32_t stride = components_[ids[i]].type->size;
            if (stride != 0) { steps.push_back({i, no_column, stride}); }
        }
        archetype& added = *make<archetype>(archetypes_.memory(), archetypes_.memory());
        added.ids.swap(own_ids);
        added.steps.swap(steps);
        added.hash = hash;
        added.serial = next_serial_++;
        std::size_t row_bytes = 0;
        for (const component_id id : ids) {
            const component_record& record = components_[id];
            row_bytes += record.type->size;
            added.signature |= signature_bit(id);
            added.bytewise = added.bytewise && record.type->relocate == nullptr &&
                             record.type->destroy == nullptr;
            added.hidden = added.hidden || record.type->hides_entity;
            added.observed = added.observed || record.observed;
        }
        added.full_rows = most_rows;
        while (added.full_rows > 1 && added.full_rows * row_bytes > most_chunk_bytes) {
            added.full_rows /= 2;
        }
        archetypes_.push_back(&added);
        by_ids_.insert(added);
        return added;
    }

    TESSERA_DETAIL_COLD const edge& add_edge(archetype& source, id_span added, id_span removed,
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
        for (std::size_t i = 0; i < source.steps.size(); ++i) {
            steps[i] = source.steps[i];
            steps[i].to = columns[added.size() + steps[i].from];
        }
        edge& made =
            *::new (edge_array<edge>(1)) edge{.source = &source,
                                              .target = &target,
                                              .hash = hash,
                                              .added = {own_ids, added.size()},
                                              .removed = {own_ids + added.size(), removed.size()},
                                              .added_columns = columns,
                                              .destinations = columns + added.size(),
                                              .steps = steps,
                                              .has_sparse = has_sparse,
                                              .replaces = replaces};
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
    std::uint64_t next_serial_ = 0;
    shortcut shortcuts_[shortcut_count];
};

} // namespace tessera::detail
