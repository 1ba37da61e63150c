// The values of one sparse component.
#pragma once

#include <tessera/base/detail/arena.hpp>
#include <tessera/base/detail/slot_table.hpp>
#include <tessera/base/entity.hpp>
#include <tessera/storage/detail/component_type.hpp>

namespace tessera::detail {

/// A value lives in a cell that never moves, and is found from its entity. So when a row moves,
/// only a bit goes with it. Free cells are listed apart: a list through the cells would make each
/// cache miss wait for the last.
class sparse_pool {
public:
    sparse_pool(memory_resource& memory, const component_type& type) noexcept
        : by_owner_{memory}, free_{memory}, cell_size_{larger<std::size_t>(type.size, 1)},
          alignment_{type.alignment}, cells_{memory} {}

    /// A cell for a value that `owner` is to have. It is not yet the one that `cell_of` gives.
    [[nodiscard]] TESSERA_DETAIL_INLINE void* take(entity owner) {
        if (free_.empty()) [[unlikely]] { add_cell(); }
        by_owner_.claim(owner.index());
        free_.pop_back();
        return *free_.end();
    }
    /// For an entity for which a cell has been taken.
    [[nodiscard]] TESSERA_DETAIL_INLINE void*& cell_of(entity owner) const noexcept {
        return by_owner_[owner.index()];
    }
    /// The value of a living entity, or null if it has none.
    [[nodiscard]] TESSERA_DETAIL_INLINE void* find(entity owner) const noexcept {
        return by_owner_.find(owner.index());
    }
    /// Asks for the memory that `find` reads.
    TESSERA_DETAIL_INLINE void prefetch_slot(entity owner) const noexcept {
        by_owner_.prefetch(owner.index());
    }
    /// Reads that, and asks for both ends of the value.
    TESSERA_DETAIL_INLINE void prefetch_value(entity owner) const noexcept {
        if (const auto* const cell = static_cast<const std::byte*>(find(owner))) {
            TESSERA_DETAIL_PREFETCH(cell);
            TESSERA_DETAIL_PREFETCH(cell + cell_size_ - 1);
        }
    }
    /// The cell holds no value.
    TESSERA_DETAIL_INLINE void give_back(entity owner, void* cell) noexcept {
        if (cell_of(owner) == cell) { cell_of(owner) = nullptr; }
        by_owner_.release(owner.index());
        *free_.end() = cell;
        free_.set_size(free_.size() + 1);
    }

    [[nodiscard]] std::size_t taken() const noexcept { return made_ - free_.size(); }
    [[nodiscard]] std::size_t bytes() const noexcept {
        return cells_.bytes() + by_owner_.bytes() + free_.capacity() * sizeof(void*);
    }

    void shrink_to_fit() noexcept {
        by_owner_.shrink_to_fit();
        if (taken() != 0) { return; }
        cells_.reset();
        free_.reset();
        made_ = 0;
    }

private:
    TESSERA_DETAIL_NOINLINE void add_cell() {
        free_.make_room(made_ + 1);
        free_.push_back(cells_.allocate(cell_size_, alignment_));
        ++made_;
    }

    slot_table<void*> by_owner_;
    buffer<void*> free_; ///< has room for every cell, so giving one back cannot fail
    std::size_t made_ = 0;
    std::size_t cell_size_;
    std::size_t alignment_;
    arena cells_;
};

} // namespace tessera::detail
