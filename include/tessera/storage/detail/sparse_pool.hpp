// Cells for the values of one sparse component.
#pragma once

#include <tessera/base/detail/arena.hpp>
#include <tessera/storage/detail/component_type.hpp>

namespace tessera::detail {

/// A cell never moves. Chunks know which row owns which, so nothing depends on the cells' order.
/// Free cells are listed apart: a list through the cells would make each cache miss wait for the
/// last.
class sparse_pool {
public:
    sparse_pool(memory_resource& memory, const component_type& type) noexcept
        : free_{memory}, cell_size_{larger<std::size_t>(type.size, 1)}, alignment_{type.alignment},
          cells_{memory} {}

    [[nodiscard]] TESSERA_DETAIL_INLINE void* take() {
        if (free_.empty()) [[unlikely]] { return new_cell(); }
        const std::size_t last = free_.size() - 1;
        free_.set_size(last);
        return free_[last];
    }

    /// The cell's value has been destroyed.
    TESSERA_DETAIL_INLINE void give_back(void* cell) noexcept {
        const std::size_t at = free_.size();
        free_.set_size(at + 1);
        free_[at] = cell;
    }

    [[nodiscard]] std::size_t taken() const noexcept { return made_ - free_.size(); }

    [[nodiscard]] std::size_t bytes() const noexcept {
        return cells_.bytes() + free_.capacity() * sizeof(void*);
    }

    void release_if_unused() noexcept {
        if (taken() != 0) { return; }
        cells_.reset();
        free_.reset();
        made_ = 0;
    }

private:
    TESSERA_DETAIL_NOINLINE void* new_cell() {
        free_.make_room(made_ + 1);
        void* const cell = cells_.allocate(cell_size_, alignment_);
        ++made_;
        return cell;
    }

    buffer<void*> free_; ///< has room for every cell, so giving one back cannot fail
    std::size_t made_ = 0;
    std::size_t cell_size_;
    std::size_t alignment_;
    arena cells_;
};

} // namespace tessera::detail
