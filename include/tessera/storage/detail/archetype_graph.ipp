// The bodies of archetype_graph.hpp.
#pragma once

#include <tessera/storage/detail/archetype_graph.hpp>

namespace tessera::detail {

TESSERA_DETAIL_COLD_BODY archetype& archetype_graph::archetype_of(id_span ids) {
    const std::uint64_t hash = hash_of(0, ids);
    archetype* found =
        by_ids_.find(hash, [&](const archetype& each) { return equal(each.ids.view(), ids); });
    return found != nullptr ? *found : add_archetype(ids, hash);
}

TESSERA_DETAIL_BODY const edge& archetype_graph::edge_from(archetype& source, id_span added,
                                                           id_span removed) {
    const std::uint64_t hash = hash_of(hash_of(source.hash, added), removed);
    const edge* found = edges_.find(hash, [&](const edge& each) {
        return each.source == &source && equal(each.added, added) && equal(each.removed, removed);
    });
    if (found != nullptr) { return *found; }
    const edge& made = add_edge(source, added, removed, hash);
    sparse_edges_ += made.has_sparse ? 1 : 0;
    return made;
}

TESSERA_DETAIL_BODY const edge& archetype_graph::add_keyed_edge(archetype& source, id_span added,
                                                                id_span removed, const void* key,
                                                                std::uint64_t key_hash) {
    edge& made = add_edge(source, added, removed, source.hash ^ key_hash);
    made.key = key;
    return made;
}

TESSERA_DETAIL_BODY void archetype_graph::trim_edges() noexcept {
    constexpr std::size_t most_sparse_edges = 4096;
    if (sparse_edges_ <= most_sparse_edges) { return; }
    forget_recent();
    edges_.clear();
    edge_memory_.rewind();
}

TESSERA_DETAIL_COLD_BODY void archetype_graph::drop_empty() {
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

TESSERA_DETAIL_BODY archetype& archetype_graph::add_archetype(id_span ids, std::uint64_t hash) {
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
    }
    added.find_observed(components_);
    added.find_carried(components_);
    added.full_rows = most_rows;
    while (added.full_rows > 1 && added.full_rows * row_bytes > most_chunk_bytes) {
        added.full_rows /= 2;
    }
    archetypes_.push_back(&added);
    by_ids_.insert(added);
    return added;
}

TESSERA_DETAIL_COLD_BODY edge& archetype_graph::add_edge(archetype& source, id_span added,
                                                         id_span removed, std::uint64_t hash) {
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

} // namespace tessera::detail
