// Checks that the parts of a store agree with each other.
#pragma once

#include <tessera/storage/detail/store.hpp>

namespace tessera::detail {

/// Walks everything, so it is for tests. It keeps the first broken rule that it finds.
class consistency_check {
public:
    explicit consistency_check(const store& data) : data_{data}, pooled_{data.memory} {
        pooled_.pad_to(data.components.all().size(), 0);
        static_cast<void>(data.listed.all()); // lists the archetypes that wait for that
        for (const archetype* each : data.archetypes.all()) { check(*each); }
        check_entity_table();
        check_components();
    }

    /// Empty if all is well.
    [[nodiscard]] std::string_view fault() const noexcept { return fault_; }

private:
    void expect(bool holds, std::string_view rule) noexcept {
        if (!holds && fault_.empty()) { fault_ = rule; }
    }

    void check(const archetype& type) {
        expect(type.used <= type.chunks.size(), "an archetype uses only chunks that it has");
        expect(type.tail == (type.used == 0 ? nullptr : type.chunks[type.used - 1]),
               "the tail is the last chunk in use");
        expect(type.listed || type.used == 0, "an archetype with entities is listed");

        entries_ += type.listed ? type.ids.size() : 0;
        for (std::size_t position = 0; position < type.chunks.size(); ++position) {
            const chunk& each = *type.chunks[position];
            expect(each.owner == &type && data_.chunks[each.index] == &each,
                   "a chunk is where its owner and index say");
            expect((each.size != 0) == (position < type.used),
                   "chunks in use have rows, and spares have none");
            expect(position + 1 >= type.used || each.size == type.full_rows,
                   "every chunk before the tail is full");
            check(each);
        }
    }

    void check(const chunk& home) {
        expect(home.size <= home.capacity && home.capacity <= home.owner->full_rows,
               "a chunk's rows fit");
        rows_ += home.size;
        for (row_index row = 0; row < home.size; ++row) {
            const location at = data_.locate(home.entities()[row]);
            expect(at.home == &home && at.row == row, "an entity's record leads to its row");
        }
        for (column_index i = 0; i < home.column_count; ++i) {
            expect(home.columns()[i].id == home.owner->ids[i],
                   "columns follow the archetype's ids");
        }
        home.for_each_column([&](const column& values) { check(home, values); });
    }

    void check(const chunk& home, const column& values) {
        const component_record& record = data_.components[values.id];
        expect(values.type->sparse == (values.present_rows() != nullptr),
               "sparse columns, and only sparse columns, are sparse");
        expect(values.type->sparse ||
                   reinterpret_cast<std::uintptr_t>(values.data) % values.type->alignment == 0,
               "a column is aligned");
        expect(values.type->sparse || (record.observed & ~home.owner->observed) == 0,
               "an archetype knows that it is observed");
        for (const stamp_kind which : {stamp_written, stamp_added}) {
            const stamp_track* track = values.stamps(which);
            expect(record.watchers[which] == 0 || track != nullptr, "a watched column has stamps");
            const stamp stamped_at = home.stamped_block / most_blocks;
            expect(track == nullptr || values.type->sparse || stamped_at == 0 ||
                       (track->rows == nullptr &&
                        track->blocks[home.stamped_block % most_blocks].get() >= stamped_at),
                   "a block that is said to have its stamps has them");
            for (row_index row = 0;
                 record.watchers[which] != 0 && track != nullptr && row < home.size; ++row) {
                if (!values.is_present(row)) { continue; }
                const bool is_carried = record.carriers[which] != 0;
                expect((track->of(row) != 0 || !is_carried) &&
                           track->of(row) <= track->of_block(row / block_rows) &&
                           track->of(row) <= track->latest.get() &&
                           track->of(row) <= record.latest[which].get(),
                       "a row's stamp is set, and within every summary");
            }
        }
        if (values.metadata == nullptr) { return; }
        expect(home.owner->has_metadata, "an archetype knows that it is marked");
        for (const row_flags* flags : {values.metadata->present, values.metadata->disabled}) {
            expect(flags == nullptr || (flags->count == flags->mask.count(home.rows()) &&
                                        flags->count == flags->mask.count({0, most_rows})),
                   "flags are counted, and clear in vacant rows");
        }
        for (row_index row = 0; row < home.size; ++row) {
            expect(values.is_present(row) || !values.is_disabled(row),
                   "only what is present is disabled");
            const bool has_bit =
                values.is_disabled(row) || (values.type->sparse && values.is_present(row));
            expect(!has_bit || (home.special != nullptr && home.special->mask.test(row) &&
                                (home.special->disabled.test(row) || !values.is_disabled(row))),
                   "a row with a bit is special");
        }
        expect(!values.type->sparse || (home.special->sparse_types & record.sparse_bit) != 0,
               "a chunk knows its sparse types");
        if (values.type->sparse && values.type->size != 0) {
            for (detail::row_index row = 0; row < home.size; ++row) {
                expect((record.pool.find(home.entities()[row]) != nullptr) ==
                           values.is_present(row),
                       "a pool finds just the values that are present");
            }
            expect(values.metadata->sparse.entities == home.entities(),
                   "a sparse column knows its rows' entities");
            pooled_[index_of(values.id)] += values.metadata->present->count;
        }
    }

    void check_entity_table() {
        const entity_table& table = data_.entities;
        std::size_t occupied = 0;
        for (const entity_record& record : table.records) {
            occupied += record.place < entity_record::vacant ? 1 : 0;
        }
        expect(occupied == rows_ && table.living == rows_,
               "there is one living record for each row");

        std::uint32_t slot = table.first_free;
        std::uint32_t walked = 0;
        for (; walked <= table.free_count && slot < table.records.size(); ++walked) {
            expect(table.records[slot].place >= entity_record::vacant,
                   "the free list holds vacant slots");
            slot = table.records[slot].place & ~entity_record::vacant;
        }
        expect(walked == table.free_count && slot == entity_table::no_slot,
               "the free list is as long as its count");
    }

    void check_components() {
        std::size_t entries = 0;
        for (const component_record* record : data_.components.all()) {
            expect(record->pool.taken() == pooled_[index_of(record->id)],
                   "a row owns each cell taken from a pool");
            std::uint64_t order = 0;
            for (const archetype_entry& entry : record->archetypes) {
                const archetype& type = *entry.type;
                if (type.ids.empty()) { continue; } // a gap
                ++entries;
                expect(type.listed && type.has(record->id) &&
                           &record->archetypes[type.places[type.column_of(record->id)]] == &entry,
                       "the index holds listed archetypes of its component, where they say");
                expect(std::exchange(order, type.order) < type.order, "the index is in order");
            }
        }
        expect(entries == entries_, "the index holds each listed archetype once");
    }

    const store& data_;
    buffer<std::size_t> pooled_;
    std::size_t rows_ = 0;

    std::size_t entries_ = 0;
    std::string_view fault_;
};

} // namespace tessera::detail
