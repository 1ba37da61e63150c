// The bodies of chunk_directory.hpp.
#pragma once

#include <tessera/storage/detail/chunk_directory.hpp>

namespace tessera::detail {

TESSERA_DETAIL_COLD_BODY chunk& chunk_directory::add_spare(archetype& owner, row_index capacity) {
    if (room() == 0) {
        fail({"the world has reached its limit of ", limit, " chunks"},
             "Call shrink_to_fit, or use sparse components so that there are fewer archetypes.");
    }
    owner.chunks.make_room(1);
    chunks_.make_room(1);
    free_indexes_.make_room(chunks_.size() + 1 - free_indexes_.size());

    const auto width = static_cast<column_index>(owner.ids.size());
    chunk& added =
        *::new (memory_.allocate(header_size(width), alignof(chunk))) chunk{memory_, owner, width};
    for (column_index i = 0; i < width; ++i) {
        const component_type& type = *components_[owner.ids[i]].type;
        ::new (added.columns() + i)
            column{&type, type.size == 0 ? tag_bytes_ : nullptr, nullptr, type.size, owner.ids[i]};
        if (i != 0) { added.set_hint(i); }
    }
    enrol(added);
    scope_guard undo{[&] { release(added); }};
    resize(added, capacity);
    for (column& each : added.table()) { fit_stamps(added, each); }
    undo.dismiss();
    owner.chunks.push_back(&added);
    return added;
}

TESSERA_DETAIL_COLD_BODY void chunk_directory::release(chunk& doomed) noexcept {
    doomed.for_each_column([&](column& each) { release(doomed, each); });
    unmake(memory_, doomed.special);
    chunks_[doomed.index] = nullptr;
    *free_indexes_.extend(1) = doomed.index;
    const std::size_t size = header_size(doomed.column_count);
    doomed.~chunk();
    memory_.deallocate(&doomed, size, alignof(chunk));
}

TESSERA_DETAIL_COLD_BODY void chunk_directory::resize(chunk& target, row_index capacity) {
    lease<void*> fresh{fresh_arrays_};
    scope_guard undo{[&] {
        std::size_t at = 0;
        for_each_array(target, [&](void* current, const array_kind& kind) {
            if (at < fresh.size()) { free_rows(fresh[at++], kind, capacity); }
            return current;
        });
    }};
    for_each_array(target, [&](void* current, const array_kind& kind) {
        fresh.make_room(1);
        fresh.push_back(allocate_rows(kind, capacity));
        return current;
    });
    undo.dismiss();

    std::size_t next = 0;
    for_each_array(target, [&](void* current, const array_kind& kind) {
        if (kind.type != nullptr && kind.type->relocate != nullptr) {
            kind.type->relocate(*kind.type, fresh[next], current, target.size);
        } else if (target.size != 0) {
            std::memcpy(fresh[next], current, target.size * kind.stride);
        }
        if (kind.type == nullptr) { // row stamps are raised, so vacant ones need a value
            std::memset(static_cast<stamp*>(fresh[next]) + target.size, 0,
                        (capacity - target.size) * sizeof(stamp));
        }
        free_rows(current, kind, target.capacity);
        return fresh[next++];
    });
    target.capacity = capacity;
    for (const column& each : target.sparse_columns) {
        each.metadata->sparse.entities = target.entities();
    }
}

TESSERA_DETAIL_COLD_BODY void chunk_directory::allow_disabling(chunk& host, column& target) {
    allow_special_rows(host);
    column_metadata& metadata = metadata_of(host, target);
    if (metadata.disabled == nullptr) { metadata.disabled = make<row_flags>(memory_); }
}

TESSERA_DETAIL_COLD_BODY void chunk_directory::add_row_stamps(chunk& host, stamp_track& track) {
    if (track.rows != nullptr) { return; }
    host.stamped_block = 0;
    track.rows = static_cast<stamp*>(allocate_rows(row_stamps, host.capacity));
    for (row_index row = 0; row < host.capacity; ++row) {
        track.rows[row] = track.of_block(row / block_rows);
    }
}

TESSERA_DETAIL_COLD_BODY void chunk_directory::fit_stamps(chunk& host, column& target) {
    for (const stamp_kind which : {stamp_written, stamp_added}) {
        if (components_[target.id].watchers[which] == 0 || target.stamps(which) != nullptr) {
            continue;
        }
        column_metadata& metadata = metadata_of(host, target);
        auto* track = make<stamp_track>(memory_);
        scope_guard undo{[&] { unmake(memory_, track); }};
        if (which == stamp_added || components_[target.id].stamps_each_row()) {
            add_row_stamps(host, *track);
        }
        undo.dismiss();
        metadata.stamps[which] = track;
        host.stamped_block = 0;
        if (host.size == 0) { continue; }
        target.note(which, host.rows(), nullptr, clock_.now());
        if (target.id == entity_column_id) { host.owner->membership.raise(clock_.now()); }
    }
}

TESSERA_DETAIL_COLD_BODY void chunk_directory::drop_unused_sparse_columns(chunk& host) noexcept {
    host.sparse_columns.erase_if([&](column& each) {
        const bool unused = each.metadata->present->count == 0;
        if (unused) { release(host, each); }
        return unused;
    });
    if (host.sparse_columns.empty()) { host.sparse_columns.reset(); }
    if (host.special != nullptr) { host.special->sparse_types = 0; }
    for (const column& each : host.sparse_columns) {
        host.special->sparse_types |= each.metadata->component->sparse_bit;
    }
}

TESSERA_DETAIL_COLD_BODY void chunk_directory::prune(archetype& owner) noexcept {
    owner.has_metadata = false;
    for (chunk* host : owner.chunks) {
        bool has_bits = !host->sparse_columns.empty();
        host->for_each_column([&](column& each) {
            prune(*host, each);
            owner.has_metadata = owner.has_metadata || each.metadata != nullptr;
            has_bits = has_bits || each.disabled_rows() != nullptr;
        });
        if (!has_bits) { unmake(memory_, host->special); }
    }
}

TESSERA_DETAIL_BODY void chunk_directory::drop_stamps(const chunk& host, column& target,
                                                      stamp_kind which) noexcept {
    if (stamp_track* track = target.stamps(which)) {
        free_rows(track->rows, row_stamps, host.capacity);
        unmake(memory_, target.metadata->stamps[which]);
    }
}

TESSERA_DETAIL_COLD_BODY void
chunk_directory::for_each_array(const chunk& host,
                                function_ref<void*(void*, const array_kind&)> visit) {
    host.for_each_column([&](column& each) {
        if (each.stride != 0) {
            each.data = static_cast<std::byte*>(visit(each.data, kind_of(each)));
        }
        for (const stamp_kind which : {stamp_written, stamp_added}) {
            stamp_track* track = each.stamps(which);
            if (track != nullptr && track->rows != nullptr) {
                track->rows = static_cast<stamp*>(visit(track->rows, row_stamps));
            }
        }
    });
}

TESSERA_DETAIL_BODY void chunk_directory::enrol(chunk& added) noexcept {
    if (free_indexes_.empty()) {
        added.index = static_cast<chunk_index>(chunks_.size());
        *chunks_.extend(1) = &added;
    } else {
        added.index = free_indexes_.back();
        free_indexes_.pop_back();
        chunks_[added.index] = &added;
    }
}

TESSERA_DETAIL_BODY column_metadata& chunk_directory::metadata_of(chunk& host, column& target) {
    if (target.metadata == nullptr) {
        target.metadata = make<column_metadata>(memory_);
        target.metadata->component = &components_[target.id];
    }
    host.owner->has_metadata = true;
    return *target.metadata;
}

TESSERA_DETAIL_COLD_BODY column& chunk_directory::add_sparse_column(chunk& host, component_id id) {
    const component_type& type = *components_[id].type;
    host.sparse_columns.make_room(1);
    column added{&type, tag_bytes_, nullptr, 0, id};
    scope_guard undo{[&] { release(host, added); }};
    allow_special_rows(host);
    column_metadata& metadata = metadata_of(host, added);
    metadata.sparse = {host.entities(), &metadata.component->pool};
    if (type.size != 0) { added.data = reinterpret_cast<std::byte*>(&metadata.sparse); }
    metadata.present = make<row_flags>(memory_);
    fit_stamps(host, added);
    undo.dismiss();
    host.sparse_columns.push_back(added);
    host.special->sparse_types |= metadata.component->sparse_bit;
    return host.sparse_columns.back();
}

TESSERA_DETAIL_BODY void chunk_directory::prune(const chunk& host, column& target) noexcept {
    if (target.metadata == nullptr) { return; }
    column_metadata& metadata = *target.metadata;
    if (target.disabled_rows() == nullptr) { unmake(memory_, metadata.disabled); }
    bool needed = metadata.present != nullptr || metadata.disabled != nullptr;
    for (const stamp_kind which : {stamp_written, stamp_added}) {
        if (metadata.component->watchers[which] == 0) { drop_stamps(host, target, which); }
        needed = needed || metadata.stamps[which] != nullptr;
    }
    if (stamp_track* const track = metadata.stamps[stamp_written];
        track != nullptr && !metadata.component->stamps_each_row()) {
        free_rows(std::exchange(track->rows, nullptr), row_stamps, host.capacity);
    }
    if (!needed) { unmake(memory_, target.metadata); }
}

TESSERA_DETAIL_COLD_BODY void chunk_directory::release(const chunk& host, column& doomed) noexcept {
    if (doomed.stride != 0) { free_rows(doomed.data, kind_of(doomed), host.capacity); }
    if (doomed.metadata == nullptr) { return; }
    drop_stamps(host, doomed, stamp_written);
    drop_stamps(host, doomed, stamp_added);
    unmake(memory_, doomed.metadata->present);
    unmake(memory_, doomed.metadata->disabled);
    unmake(memory_, doomed.metadata);
}

} // namespace tessera::detail
