// Puts one column of an image into one chunk, in two steps of which only the first can fail.
#pragma once

#include <tessera/world/detail/image/baseline.hpp>
#include <tessera/world/detail/image/page_copier.hpp>
#include <tessera/world/detail/vacant_slots.hpp>

namespace tessera::detail {

/// What the columns of one restore have in common.
struct restore_context {
    store& data;
    const baseline& base;
    const image_store& shared;
    arena& staging;
};

class column_restore {
public:
    /// `id` is the store's. `source` is null for an excluded sparse component, whose values follow
    /// their entities.
    column_restore(chunk& home, row_index rows, const captured_column& handles, component_id id,
                   const captured_column* source) noexcept
        : home_{&home}, handles_{&handles}, source_{source}, rows_{rows}, id_{id} {}

    [[nodiscard]] component_id id() const noexcept { return id_; }

    /// Allocates and copies, and changes no row. After a failure, call `abandon`.
    void stage(const restore_context& context) {
        store& data = context.data;
        const component_type& type = *data.components[id_].type;
        if (source_ == nullptr) {
            stage_followers(context);
        } else {
            present_ = source_->present;
            disabled_ = source_->disabled;
            exclusion_ = context.shared[source_->id].exclusion;
        }
        if (type.sparse && present_->count == 0) { return; }
        column& target =
            type.sparse ? data.chunks.open_sparse_column(*home_, id_) : *home_->find(id_);
        if (disabled_ != nullptr) { data.chunks.allow_disabling(*home_, target); }
        if (target.stamps(stamp_added) != nullptr) { stage_added_stamps(context); }
        if (source_ == nullptr) { return; }

        const baseline::likeness like = context.base.compare(*home_, target);
        unchanged_ = like.whole && like.column == source_;
        for (std::uint32_t i = 0; like.pages != 0 && i < most_pages; ++i) {
            const bool same =
                (like.pages >> i & 1U) != 0 && like.column->pages[i] == source_->pages[i];
            kept_pages_ |= (same ? 1U : 0U) << i;
        }
        if (!unchanged_ && type.size != 0 && (exclusion_ != nullptr || !is_plain_table(type))) {
            stage_values(context, data.components[id_]);
        }
    }

    void abandon(const store& data) const noexcept {
        component_record& record = data.components[id_];
        if (!record.type->sparse) {
            destroy_values(*record.type, staged_, built_);
            return;
        }
        for (row_index i = 0; i < built_; ++i) {
            destroy_values(*record.type, cells()[i].value);
            record.pool.give_back(cells()[i].owner, cells()[i].value);
        }
    }

    /// Takes the values of an excluded component from where they are, before any row changes.
    void rescue(const store& data) const noexcept {
        if (source_ != nullptr && exclusion_ == nullptr) { return; }
        for (row_index row = 0; row < rows_; ++row) {
            if (!is_present(row)) { continue; }
            const auto [old, old_row] = present_value(data, row);
            if (old == nullptr) { continue; }
            if (old->type->sparse) {
                old->mark_absent(old_row); // and keeps its value, which is found from the entity
            } else if (old->stride != 0) {
                std::byte* const cell = staged_ + std::size_t{row} * old->stride;
                destroy_values(*old->type, cell);
                move_value(*old->type, cell, old->cell(old_row));
            }
        }
    }

    /// Stamps the rows whose bits will differ, and destroys the sparse values that are replaced.
    /// Those are found from their entities, so this comes before any entity column changes.
    void vacate(const store& data) const noexcept {
        const column* const target = home_->find(id_);
        if (target == nullptr || unchanged_) { return; }
        if (target->metadata != nullptr) { note_flipped_bits(data, *target); }
        if (target->type->sparse) { target->clear(home_->size); }
    }

    /// The chunk still has its old size. The entity column goes first, and sets `replaced` to the
    /// rows that get another entity.
    void commit(store& data, const page_copier& copier, row_mask& replaced) const noexcept {
        const column* const target = home_->find(id_);
        if (id_ == entity_column_id) { replaced = {}; }
        if (target == nullptr) { return; }
        if (id_ == entity_column_id) {
            if (is_any_watched()) { add_differing_rows(*target, replaced); }
            if (replaced.find(true, {0, rows_}) != rows_) {
                data.note_membership(*home_, {0, rows_}, &replaced);
            }
        } else if (target->stamps(stamp_written) != nullptr) {
            row_mask differing = replaced;
            add_differing_rows(*target, differing);
            note_written(data, *target, differing);
        }
        if (!unchanged_) {
            if (!target->type->sparse) { target->clear(home_->size); }
            place_values(data, *target, copier);
            if (present_ != nullptr) { place_bits(*present_, *target->metadata->present); }
            if (disabled_ != nullptr) {
                place_bits(*disabled_, *target->metadata->disabled);
                mark_rows(*disabled_, home_->special->disabled);
            }
        }
        for (row_index row = 0; added_ != nullptr && row < rows_; ++row) {
            if (is_present(row)) { target->note(stamp_added, row, added_[row]); }
        }
    }

private:
    template <class T>
    static T* scratch(const restore_context& context, std::size_t count) {
        return static_cast<T*>(context.staging.allocate(count * sizeof(T), alignof(T)));
    }
    struct staged_cell {
        entity owner;
        void* value;
    };
    [[nodiscard]] staged_cell* cells() const noexcept {
        return static_cast<staged_cell*>(static_cast<void*>(staged_));
    }
    [[nodiscard]] bool is_present(row_index row) const noexcept {
        return present_ == nullptr || present_->mask.test(row);
    }

    struct found_value {
        const column* values;
        row_index row;
    };
    /// Where the entity that will be in `row` has this component now, if it does.
    [[nodiscard]] found_value present_value(const store& data, row_index row) const noexcept {
        const location at = data.locate(handle_at(handles_->pages, row));
        return {at.home != nullptr ? at.find(id_) : nullptr, at.row};
    }

    void stage_followers(const restore_context& context) {
        row_flags& present = *::new (scratch<row_flags>(context, 1)) row_flags;
        row_flags& disabled = *::new (scratch<row_flags>(context, 1)) row_flags;
        for (row_index row = 0; row < rows_; ++row) {
            if (const auto [old, old_row] = present_value(context.data, row); old != nullptr) {
                present.set(row, true);
                disabled.set(row, old->is_disabled(old_row));
            }
        }
        present_ = &present;
        disabled_ = disabled.count != 0 ? &disabled : nullptr;
    }

    /// A component counts as added only for an entity that does not have it now.
    void stage_added_stamps(const restore_context& context) {
        added_ = scratch<stamp>(context, rows_);
        for (row_index row = 0; row < rows_; ++row) {
            const auto [old, old_row] = present_value(context.data, row);
            const stamp_track* const track = old != nullptr ? old->stamps(stamp_added) : nullptr;
            added_[row] = track != nullptr ? track->of(old_row) : context.data.clock.now();
        }
    }

    /// A table column's values are built side by side, and a sparse column's in their cells.
    void stage_values(const restore_context& context, component_record& record) {
        const component_type& type = *record.type;
        staged_ = static_cast<std::byte*>(
            type.sparse ? static_cast<void*>(scratch<staged_cell>(context, present_->count))
                        : context.staging.allocate(std::size_t{rows_} * type.size, type.alignment));
        for (; exclusion_ != nullptr && built_ < rows_; ++built_) {
            exclusion_->construct(*exclusion_->type, staged_ + std::size_t{built_} * type.size);
        }
        row_index row = 0;
        for (const page* values : source_->pages) {
            for (std::size_t i = 0; values != nullptr && i < values->count; ++i, ++built_, ++row) {
                void* const from = values->data + i * type.size;
                if (!type.sparse) {
                    pass_value(context.shared.how, type, staged_ + std::size_t{built_} * type.size,
                               from);
                    continue;
                }
                row = present_->mask.find(true, {row, rows_});
                const entity owner = handle_at(handles_->pages, row);
                void* const cell = record.pool.take(owner);
                scope_guard undo{[&] { record.pool.give_back(owner, cell); }};
                pass_value(context.shared.how, type, cell, from);
                undo.dismiss();
                cells()[built_] = {owner, cell};
            }
        }
    }

    [[nodiscard]] bool is_any_watched() const noexcept {
        bool found = false;
        home_->for_each_column([&](const column& values) {
            found = found || values.stamps(stamp_written) != nullptr;
        });
        return found;
    }

    void note_written(const store& data, const column& target,
                      const row_mask& rows) const noexcept {
        if (rows.find(true, {0, rows_}) != rows_) {
            target.note(stamp_written, {0, rows_}, &rows, data.clock.now());
        }
    }

    void note_flipped_bits(const store& data, const column& target) const noexcept {
        const auto word = [](const row_flags* flags, block_index block) {
            return flags != nullptr ? flags->mask.words[block] : 0;
        };
        const row_range rows{0, larger(rows_, home_->size)};
        row_mask flipped;
        for (block_index block = 0; block < rows.last_block(); ++block) {
            flipped.words[block] =
                (word(present_, block) ^ word(target.metadata->present, block)) |
                (word(disabled_, block) ^ word(target.metadata->disabled, block));
        }
        if (flipped.find(true, rows) == rows.last) { return; }
        data.note_membership(*home_, rows, &flipped);
        home_->for_each_column([&](const column& values) { // as when a row is switched on
            if (&values == &target || id_ == entity_column_id) {
                note_written(data, values, flipped);
            }
        });
    }

    /// Values that are not plain bytes cannot be compared, and differ unless the baseline says not.
    void add_differing_rows(const column& target, row_mask& out) const noexcept {
        const row_range rows{0, unchanged_ || target.type->size == 0 ? 0 : rows_};
        const bool compares = staged_ == nullptr && !target.type->sparse;
        for (block_index block = 0; block < rows.last_block(); ++block) {
            const row_range own{block * block_rows, smaller((block + 1) * block_rows, rows_)};
            if ((kept_pages_ >> own.first / page_rows & 1U) != 0) { continue; }
            const auto differs = [&](row_range some) {
                return !compares || some.last > home_->size ||
                       std::memcmp(target.cell(some.first),
                                   source_->pages[some.first / page_rows]->data +
                                       std::size_t{some.first % page_rows} * target.stride,
                                   std::size_t{some.size()} * target.stride) != 0;
            };
            if (!differs(own)) { continue; }
            const bool by_row =
                id_ == entity_column_id || target.stamps(stamp_written)->rows != nullptr;
            out.words[block] |= by_row ? 0 : rows.bits_in(block);
            for (row_index row = own.first; by_row && row < own.last; ++row) {
                out.words[block] |= differs({row, row + 1}) ? bit_of(row) : 0;
            }
        }
    }

    void place_bits(const row_flags& bits, row_flags& target) const noexcept {
        target = bits;
        mark_rows(bits, home_->special->mask);
    }
    void mark_rows(const row_flags& bits, row_mask& out) const noexcept {
        for (block_index block = 0; block < row_range{0, rows_}.last_block(); ++block) {
            out.words[block] |= bits.mask.words[block];
        }
    }

    void place_values(store& data, const column& target, const page_copier& copier) const noexcept {
        if (target.type->size == 0) { return; }
        if (target.type->sparse) {
            for (const staged_cell& each : std::span{cells(), built_}) {
                target.metadata->sparse.pool->cell_of(each.owner) = each.value;
            }
        } else if (staged_ == nullptr) {
            for (std::uint32_t i = 0; i < pages_for(rows_); ++i) {
                if ((kept_pages_ >> i & 1U) == 0) { place_page(data, target, i, copier); }
            }
        } else if (target.type->relocate != nullptr) {
            target.type->relocate(*target.type, target.data, staged_, rows_);
        } else {
            std::memcpy(target.data, staged_, std::size_t{rows_} * target.stride);
        }
    }

    void place_page(store& data, const column& target, std::uint32_t number,
                    const page_copier& copier) const noexcept {
        const row_range rows = rows_of_page(number, rows_);
        const page& values = *source_->pages[number];
        const std::size_t size = std::size_t{rows.size()} * target.stride;
        if (id_ == entity_column_id) {
            // Entities that have stayed where they were have the right records already.
            if (rows.last <= home_->size &&
                std::memcmp(target.cell(rows.first), values.data, size) == 0) {
                return;
            }
            entity_record* const records = data.entities.records.data();
            const entity* const handles = handles_in(values);
            const std::uint32_t place = home_->index << row_bits | rows.first;
            for (row_index i = 0; i < rows.size(); ++i) {
                TESSERA_DETAIL_PREFETCH(records + handles[i].index());
            }
            for (row_index i = 0; i < rows.size(); ++i) {
                records[handles[i].index()] = entity_record{handles[i].generation(), place + i};
            }
        }
        copier.copy(target.cell(rows.first), values.data, size);
    }

    chunk* home_;
    const captured_column* handles_;
    const captured_column* source_;
    const excluded_type* exclusion_ = nullptr;
    const row_flags* present_ = nullptr;
    const row_flags* disabled_ = nullptr;
    std::byte* staged_ = nullptr;
    stamp* added_ = nullptr;
    row_index rows_;
    row_index built_ = 0; ///< how many staged values this owns
    std::uint32_t kept_pages_ = 0;
    component_id id_;
    bool unchanged_ = false;
};

} // namespace tessera::detail
