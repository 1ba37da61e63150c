// Fills an image from a store, sharing what a baseline shows to be unchanged.
#pragma once

#include <tessera/world/detail/image/baseline.hpp>
#include <tessera/world/detail/image/page_copier.hpp>
#include <tessera/world/detail/vacant_slots.hpp>

namespace tessera::detail {

/// Refuses a type whose values would have to be copied and cannot be.
inline void require_copyable(const image_store& shared, const component_type& type) {
    if (type.copyable || shared.how == passage::by_move) { return; }
    fail({"a snapshot cannot copy ", type.name},
         type.module == nullptr
             ? "Give its component_definition a copy function, or leave it out by passing "
               "tessera::exclude<>{definition}."
             : "Make it copyable, or leave it out by passing tessera::exclude<T>{}.");
}

[[nodiscard]] inline std::size_t table_bytes_of(const store& data) noexcept {
    std::size_t total = 0;
    for (const archetype_entry& entry : data.listed.all()) {
        for (const component_id id : entry.type->ids) {
            total += entry.type->size() * data.components[id].type->size;
        }
    }
    return total;
}

/// The image is valid to clear at every step, so a failure needs no other undoing.
class row_capture : pinned {
public:
    row_capture(const store& data, const baseline& base, image& out) noexcept
        : data_{data}, base_{base}, out_{out}, shared_{out.shared}, pool_{out.shared.pages},
          copier_{out.table_bytes = table_bytes_of(data)} {}

    /// The image is empty.
    void run() {
        shared_.learn(data_.components);
        for (const archetype_entry& entry : data_.listed.all()) {
            if (entry.type->used != 0) { add_archetype(*entry.type); }
        }
        out_.slot_count = data_.entities.records.size();
        out_.living = data_.entities.living;
        out_.free_count = data_.entities.free_count;
        add_free_handles();
        add_retired_slots();
    }

private:
    static std::uint32_t narrow(std::size_t count) noexcept {
        return static_cast<std::uint32_t>(count);
    }

    void add_archetype(const archetype& type) {
        out_.archetypes.push_back({narrow(out_.ids.size()), narrow(type.ids.size()),
                                   narrow(out_.chunks.size()), type.used});
        out_.ids.append(type.ids.view());
        for (const chunk* home : type.used_chunks()) {
            const std::uint32_t first = narrow(out_.columns.size());
            out_.columns.make_room(home->column_count + home->sparse_columns.size());
            home->for_each_column([&](const column& values) { add_column(*home, values); });
            out_.chunks.push_back({home->size, first, narrow(out_.columns.size()) - first});
        }
    }

    void add_column(const chunk& home, const column& values) {
        const component_type& type = *values.type;
        const excluded_type* const exclusion = shared_[values.id].exclusion;
        if (type.sparse && (exclusion != nullptr || values.metadata->present->count == 0)) {
            return;
        }
        if (exclusion == nullptr) {
            require_copyable(shared_, type);
        } else if (exclusion->construct == nullptr) {
            fail({"a snapshot cannot exclude ", type.name,
                  ", a table component with no default constructor"},
                 type.module == nullptr
                     ? "Give its component_definition a construct function, or make it sparse."
                     : "Give it one, for the entities that a restore brings back, or make it "
                       "sparse.");
        }

        const baseline::likeness like = base_.compare(home, values);
        if (like.whole) {
            ++like.column->owners;
            out_.columns.push_back(like.column);
            return;
        }
        captured_column& added = *pool_.make(captured_column{.id = values.id});
        out_.columns.push_back(&added);
        if (type.sparse) { added.present = pool_.make(*values.metadata->present); }
        if (values.disabled_rows() != nullptr) {
            added.disabled = pool_.make(*values.metadata->disabled);
        }
        if (type.size == 0 || exclusion != nullptr) { return; }
        for (std::uint32_t i = 0; i < pages_for(home.size); ++i) {
            if ((like.pages >> i & 1U) == 0) {
                fill_page(added.pages[i], values, rows_of_page(i, home.size));
            } else if (page* const same = like.column->pages[i]) {
                ++same->owners;
                added.pages[i] = same;
            }
        }
    }

    void fill_page(page*& filled, const column& values, row_range rows) {
        const component_type& type = *values.type;
        const row_index count = type.sparse ? values.present_rows()->count(rows) : rows.size();
        if (count == 0) { return; }
        filled = &pool_.take_page(type, count);
        if (is_plain_table(type)) {
            copier_.copy(filled->data, values.cell(rows.first), std::size_t{count} * type.size);
            filled->count = count;
            return;
        }
        for (row_index row = rows.first; row < rows.last; ++row) {
            if (!values.is_present(row)) { continue; }
            pass_value(shared_.how, type, filled->data + std::size_t{filled->count} * type.size,
                       values.value(row));
            ++filled->count;
        }
    }

    void add_free_handles() {
        const entity_table& table = data_.entities;
        buffer<page*>& pages = out_.free_handles;
        pages.pad_to(pages_for(table.free_count), nullptr);
        const std::size_t unchanged = base_.unchanged_free_handles(data_);
        const std::size_t shared =
            unchanged == table.free_count ? pages.size() : unchanged / page_rows;
        for (std::size_t i = 0; i < shared; ++i) {
            pages[i] = base_.source()->free_handles[i];
            ++pages[i]->owners;
        }
        free_list_walk walk{data_};
        for (std::size_t depth = table.free_count; depth-- > shared * page_rows;) {
            page*& handles = pages[depth / page_rows];
            if (handles == nullptr) {
                handles = &pool_.take_page(type_of<entity_column>, page_rows);
            }
            handle_at(pages.data(), depth) = walk.next();
        }
    }

    void add_retired_slots() {
        const std::size_t count = out_.slot_count - out_.living - out_.free_count;
        const image* const before = base_.ancestor_of(data_);
        if (before != nullptr && before->retired_slots.size() == count) {
            out_.retired_slots.append(before->retired_slots.view());
        } else {
            find_retired_slots(data_, out_.retired_slots);
        }
    }

    const store& data_;
    const baseline& base_;
    image& out_;
    image_store& shared_;
    page_pool& pool_;
    page_copier copier_;
};

} // namespace tessera::detail
