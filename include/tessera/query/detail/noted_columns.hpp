// The columns that some pointers lead into.
#pragma once

#include <tessera/world/detail/columns.hpp>

namespace tessera::detail {

/// A column's array can move with no stamp, so whoever keeps pointers into one has to look. Each
/// column has a *place*, a small number of the caller's choosing.
class noted_columns {
public:
    explicit noted_columns(memory_resource& memory) noexcept : notes_{memory}, is_noted_{memory} {}

    [[nodiscard]] TESSERA_DETAIL_INLINE bool has(std::size_t place) const noexcept {
        return place < is_noted_.size() && is_noted_[place];
    }
    void add(std::size_t place, chunk_ref home, column_ref values) {
        add({place, home.index(), values.id(), values.raw().data});
    }
    void add(const noted_columns& others) {
        for (const note& each : others.notes_) { add(each); }
    }
    void clear() noexcept {
        for (; !notes_.empty(); notes_.pop_back()) { is_noted_[notes_.back().place] = false; }
    }

    [[nodiscard]] bool have_moved(const store& data) const noexcept {
        for (const note& each : notes_) {
            const chunk_ref home =
                each.home < chunk_index_limit(data) ? chunk_at(data, each.home) : chunk_ref{};
            const column_ref values = home ? home.find(each.id) : column_ref{};
            if (!values || values.raw().data != each.data) { return true; }
        }
        return false;
    }

private:
    struct note {
        std::size_t place;
        chunk_index home;
        component_id id;
        const void* data;
    };

    void add(const note& made) {
        if (has(made.place)) { return; }
        is_noted_.pad_to(made.place + 1, false);
        notes_.push_back(made);
        is_noted_[made.place] = true;
    }

    buffer<note> notes_;
    buffer<bool> is_noted_;
};

} // namespace tessera::detail
