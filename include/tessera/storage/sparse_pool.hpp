// Cells for the values of one sparse component.
#pragma once

#include <tessera/base/arena.hpp>
#include <tessera/storage/component_type.hpp>

namespace tessera::detail {

/// A cell never moves. Chunks know which row owns which, so nothing depends on the cells' order.
class sparse_pool {
public:
    sparse_pool(memory_resource& memory, const component_type& type) noexcept
        : cell_size_{larger<std::size_t>(type.size, sizeof(void*))}, alignment_{type.alignment},
          cells_{memory} {}

    [[nodiscard]] TESSERA_DETAIL_INLINE void* take() {
        void* cell = first_free_;
        if (cell != nullptr) [[likely]] {
            std::memcpy(static_cast<void*>(&first_free_), cell, sizeof(void*));
        } else {
            cell = new_cell();
        }
        ++taken_;
        return cell;
    }

    /// The cell's value has been destroyed.
    TESSERA_DETAIL_INLINE void give_back(void* cell) noexcept {
        std::memcpy(cell, static_cast<void*>(&first_free_), sizeof(void*));
        first_free_ = cell;
        --taken_;
    }

    [[nodiscard]] std::size_t taken() const noexcept { return taken_; }

    [[nodiscard]] std::size_t bytes() const noexcept { return cells_.bytes(); }

    void release_if_unused() noexcept {
        if (taken_ != 0) { return; }
        cells_.reset();
        first_free_ = nullptr;
    }

private:
    TESSERA_DETAIL_NOINLINE void* new_cell() { return cells_.allocate(cell_size_, alignment_); }

    void* first_free_ = nullptr;
    std::size_t taken_ = 0;
    std::size_t cell_size_;
    std::size_t alignment_;
    arena cells_;
};

} // namespace tessera::detail
