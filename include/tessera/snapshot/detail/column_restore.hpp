// Puts one column of an image into one chunk, in two steps of which only the first can fail.
#pragma once

#include <tessera/snapshot/detail/baseline.hpp>
#include <tessera/snapshot/detail/page_copier.hpp>
#include <tessera/snapshot/detail/vacant_slots.hpp>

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
        column& target = type.sparse ? data.chunks.guest(*home_, id_) : *home_->find(id_);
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
            destroy_values(*record.type, cells()[i]);
            record.pool.give_back(cells()[i]);
        }
    }

    /// Takes the values of an excluded component from where they are, before any row changes.
    void rescue(const store& data) const noexcept {
        if (source_ != nullptr && exclusion_ == nullptr) { return; }
        row_index next = 0;
        for (row_index row = 0; row < rows_; ++row) {
            if (!is_present(row)) { continue; }
            const auto [old, old_row] = present_value(data, row);
            if (old == nullptr) { continue; }
            if (old->type->sparse) {
                old->mark_absent(old_row);
                if (old->stride != 0) { cells()[next++] = old->pointer(old_row); }
            } else if (old->stride != 0) {
                std::byte* const cell = staged_ + std::size_t{row} * old->stride;
                destroy_values(*old->type, cell);
                move_value(*old->type, cell, old->cell(old_row));
            }
        }
    }

    /// The chunk still has its old size.
    void commit(store& data, const page_copier& copier) const noexcept {
        const column* const target = home_->find(id_);
        if (target == nullptr) { return; }
        if (!unchanged_) {
            target->clear(home_->size);
            place_values(data, *target, copier);
            if (present_ != nullptr) { *target->marks->present = *present_; }
            if (disabled_ != nullptr) { *target->marks->disabled = *disabled_; }
        }
        // Even an unchanged value may have been news to a consumer when it was captured.
        target->note(stamp_written, {0, rows_}, target->present_rows(), data.clock.now());
        for (row_index row = 0; added_ != nullptr && row < rows_; ++row) {
            if (is_present(row)) { target->note(stamp_added, row, added_[row]); }
        }
    }

private:
    template <class T>
    static T* scratch(const restore_context& context, std::size_t count) {
        return static_cast<T*>(context.staging.allocate(count * sizeof(T), alignof(T)));
    }
    [[nodiscard]] void** cells() const noexcept {
        return static_cast<void**>(static_cast<void*>(staged_));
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
        stage_cells(context);
    }

    void stage_cells(const restore_context& context) {
        staged_ = static_cast<std::byte*>(
            static_cast<void*>(scratch<void*>(context, larger(present_->count, 1U))));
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

    /// A table column's values are built in a row, and a guest's in their cells.
    void stage_values(const restore_context& context, component_record& record) {
        const component_type& type = *record.type;
        if (type.sparse) {
            stage_cells(context);
        } else {
            staged_ = static_cast<std::byte*>(
                context.staging.allocate(std::size_t{rows_} * type.size, type.alignment));
        }
        for (; exclusion_ != nullptr && built_ < rows_; ++built_) {
            exclusion_->construct(*exclusion_->type, staged_ + std::size_t{built_} * type.size);
        }
        for (const page* values : source_->pages) {
            for (std::size_t i = 0; values != nullptr && i < values->count; ++i, ++built_) {
                void* const from = values->data + i * type.size;
                if (!type.sparse) {
                    pass_value(context.shared.how, type, staged_ + std::size_t{built_} * type.size,
                               from);
                    continue;
                }
                void* const cell = cells()[built_] = record.pool.take();
                scope_guard undo{[&] { record.pool.give_back(cell); }};
                pass_value(context.shared.how, type, cell, from);
                undo.dismiss();
            }
        }
    }

    void place_values(store& data, const column& target, const page_copier& copier) const noexcept {
        if (target.stride == 0) { return; }
        if (target.type->sparse) {
            for (row_index row = 0, next = 0; next < present_->count; ++row) {
                if (present_->mask.test(row)) { target.pointer(row) = cells()[next++]; }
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
