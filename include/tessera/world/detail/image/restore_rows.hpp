// Makes a store equal to an image, or leaves its entities as they were.
#pragma once

#include <tessera/world/detail/image/column_restore.hpp>
#include <tessera/world/detail/resources.hpp>
#include <tessera/world/detail/vacant_slots.hpp>

namespace tessera::detail {

/// The working memory of a restore. A ring keeps it, so as to allocate nothing once warm.
struct restore_scratch {
    struct target_chunk {
        chunk* home;
        row_index rows;
        std::size_t first_column;
        std::size_t column_count;
    };

    /// `cell` is to become the resource, and `staged` to be moved into the one that is there.
    struct target_resource {
        resource_slot* slot;
        void* staged;
        void* cell;
    };

    explicit restore_scratch(memory_resource& memory) noexcept
        : staging{memory}, ids{memory}, sorted_ids{memory}, followers{memory}, archetypes{memory},
          counts{memory}, chunks{memory}, columns{memory}, resources{memory} {}

    arena staging;
    buffer<component_id> ids; ///< the store's, by the image's
    buffer<component_id> sorted_ids;
    buffer<component_id> followers; ///< the excluded sparse components that have values
    buffer<archetype*> archetypes;  ///< in step with the image's
    buffer<std::uint32_t> counts;
    buffer<target_chunk> chunks;
    buffer<column_restore> columns;
    buffer<target_resource> resources;
};

class row_restore : pinned {
public:
    row_restore(store& data, const image& source, const baseline& base,
                restore_scratch& scratch) noexcept
        : data_{data}, source_{source}, scratch_{scratch},
          context_{data, base, source.shared, scratch.staging} {}
    ~row_restore() {
        for (const column_restore& each : scratch_.columns) { each.abandon(data_); }
        scratch_.columns.clear();
        scratch_.staging.rewind();
    }

    /// Whether the store can have all the chunks that it lacks for the image.
    [[nodiscard]] bool fits() {
        forget_ids();
        std::size_t missing = 0;
        for (const captured_archetype& type : source_.archetypes) {
            missing += type.chunk_count -
                       smaller<std::size_t>(type.chunk_count, archetype_for(type).chunks.size());
        }
        return missing <= data_.chunks.room();
    }

    /// Does all that can fail. The sparse types among `followers` stay with their entities.
    void stage(exclusions followers) {
        forget_ids();
        scratch_.archetypes.clear();
        scratch_.chunks.clear();
        find_followers(followers);
        for (const captured_archetype& type : source_.archetypes) {
            archetype& target = archetype_for(type);
            scratch_.archetypes.push_back(&target);
            std::size_t position = 0;
            for (const captured_chunk& rows : source_.chunks_of(type)) {
                stage_chunk(data_.fit_chunk(target, position++, rows.rows), rows);
            }
        }
        scratch_.counts.clear();
        scratch_.counts.pad_to(data_.chunks.all().size(), 0);
        kept_free_handles_ = common_free_handles();
        buffer<entity_record>& records = data_.entities.records;
        if (records.capacity() < source_.slot_count) { records.reallocate(source_.slot_count); }
    }

    void commit() noexcept {
        for (const column_restore& each : scratch_.columns) { each.rescue(data_); }
        empty_surplus_chunks();
        for (const restore_scratch::target_chunk& each : scratch_.chunks) { vacate_chunk(each); }
        const page_copier copier{source_.table_bytes};
        for (const restore_scratch::target_chunk& each : scratch_.chunks) {
            commit_chunk(each, copier);
        }
        scratch_.columns.clear();
        commit_list();
        commit_slots();
        ++data_.replacements;
    }

    /// The store's id for one of the image's.
    component_id id_for(component_id captured) {
        component_id& id = scratch_.ids[index_of(captured)];
        if (id == no_component) { id = adopt_type(data_, *source_.shared[captured].type); }
        return id;
    }

private:
    void forget_ids() {
        scratch_.ids.clear();
        scratch_.ids.pad_to(source_.shared.types.size(), no_component);
    }

    void find_followers(exclusions followers) {
        scratch_.followers.clear();
        for (const excluded_type& each : followers.types) {
            const component_id id = counterpart_in(data_, *each.type);
            bool repeated = false;
            for (const component_id other : scratch_.followers) { repeated |= other == id; }
            if (data_.components.is_sparse(id) && !repeated &&
                (each.type->size == 0 || data_.components[id].pool.taken() != 0)) {
                scratch_.followers.push_back(id);
            }
        }
    }

    archetype& archetype_for(const captured_archetype& type) {
        buffer<component_id>& ids = scratch_.sorted_ids;
        ids.clear();
        for (const component_id captured : source_.ids_of(type)) {
            ids.push_back(id_for(captured));
            for (std::size_t at = ids.size() - 1; at != 0 && ids[at - 1] > ids[at]; --at) {
                std::swap(ids[at - 1], ids[at]);
            }
        }
        return data_.archetypes.archetype_of(ids.view());
    }

    void stage_chunk(chunk& home, const captured_chunk& rows) {
        const slice<captured_column*> columns = source_.columns_of(rows);
        const std::size_t first = scratch_.columns.size();
        const auto stage_column = [&](component_id id, const captured_column* values) {
            scratch_.columns.push_back({home, rows.rows, *columns[0], id, values});
            scratch_.columns.back().stage(context_);
        };
        for (const captured_column* values : columns) { stage_column(id_for(values->id), values); }
        for (const component_id id : scratch_.followers) { stage_column(id, nullptr); }
        scratch_.chunks.push_back({&home, rows.rows, first, scratch_.columns.size() - first});
    }

    /// How many handles at the bottom of the free list are already as the image has them.
    [[nodiscard]] std::uint32_t common_free_handles() const noexcept {
        const std::size_t depth =
            smaller<std::size_t>(context_.base.unchanged_free_handles(data_), source_.free_count);
        std::size_t pages = pages_for(static_cast<std::uint32_t>(depth));
        while (pages != 0 &&
               context_.base.source()->free_handles[pages - 1] != source_.free_handles[pages - 1]) {
            --pages;
        }
        return static_cast<std::uint32_t>(smaller(depth, pages * page_rows));
    }

    void empty_surplus_chunks() noexcept {
        for (const restore_scratch::target_chunk& each : scratch_.chunks) {
            scratch_.counts[each.home->index] = each.rows;
        }
        for (const archetype_entry& entry : data_.listed.all()) {
            for (chunk* home : entry.type->used_chunks()) {
                if (scratch_.counts[home->index] != 0) { continue; }
                home->for_each_column([&](const column& values) { values.clear(home->size); });
                data_.note_membership(*home, home->rows());
                home->size = 0;
            }
        }
    }

    [[nodiscard]] slice<column_restore>
    columns_of(const restore_scratch::target_chunk& target) const noexcept {
        return scratch_.columns.view().subspan(target.first_column, target.column_count);
    }

    void vacate_chunk(const restore_scratch::target_chunk& target) noexcept {
        const chunk& home = *target.home;
        for (const column& sparse_column : home.sparse_columns) {
            bool restored = sparse_column.metadata->present->count == 0;
            for (const column_restore& each : columns_of(target)) {
                restored |= each.id() == sparse_column.id;
            }
            if (restored) { continue; }
            data_.note_membership(home, home.rows(), sparse_column.present_rows());
            sparse_column.clear(home.size);
        }
        for (const column_restore& each : columns_of(target)) { each.vacate(data_); }
    }

    void commit_chunk(const restore_scratch::target_chunk& target,
                      const page_copier& copier) noexcept {
        chunk& home = *target.home;
        row_mask replaced;
        for (const column_restore& each : columns_of(target)) {
            each.commit(data_, copier, replaced);
        }
        if (target.rows < home.size) { data_.note_membership(home, {target.rows, home.size}); }
        home.size = target.rows;
    }

    [[nodiscard]] bool is_list_in_order() const noexcept {
        std::size_t count = 0;
        for (const archetype_entry& entry : data_.listed.all()) {
            if (entry.type->used == 0) { continue; }
            if (count == scratch_.archetypes.size() || scratch_.archetypes[count] != entry.type) {
                return false;
            }
            ++count;
        }
        return true;
    }

    void commit_list() noexcept {
        if (!is_list_in_order()) {
            for (const archetype_entry& entry : data_.listed.all()) {
                entry.type->used = 0;
                entry.type->tail = nullptr;
            }
            data_.listed.drop_empty();
        }
        for (std::size_t i = 0; i < source_.archetypes.size(); ++i) {
            data_.set_used(*scratch_.archetypes[i], source_.archetypes[i].chunk_count);
        }
    }

    void commit_slots() noexcept {
        entity_table& table = data_.entities;
        table.records.set_size(source_.slot_count);
        table.living = source_.living;
        table.free_count = kept_free_handles_;
        table.first_free =
            table.free_count == 0
                ? entity_table::no_slot
                : handle_at(source_.free_handles.data(), table.free_count - 1).index();
        for (std::uint32_t depth = table.free_count; depth < source_.free_count; ++depth) {
            push_free_handle(table, handle_at(source_.free_handles.data(), depth));
        }
        for (const std::uint32_t slot : source_.retired_slots) { mark_retired(table, slot); }
    }

    store& data_;
    const image& source_;
    restore_scratch& scratch_;
    restore_context context_;
    std::uint32_t kept_free_handles_ = 0;
};

} // namespace tessera::detail
