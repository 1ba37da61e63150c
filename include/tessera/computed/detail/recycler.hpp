// A memory resource that keeps what is freed, so that a steady pattern of use allocates nothing.
#pragma once

#include <tessera/base/detail/memory.hpp>

#include <bit>

namespace tessera::detail {

/// Sizes are rounded up to a power of two. Each block is freed before the recycler is destroyed.
class recycler final : public memory_resource, pinned {
public:
    explicit recycler(memory_resource& upstream) noexcept : upstream_{upstream} {}
    ~recycler() override { trim(); }

    /// Gives back the blocks that are not in use.
    void trim() noexcept {
        for (std::size_t bits = 0; bits < classes; ++bits) {
            while (free_block* const block = free_[bits]) {
                free_[bits] = block->next;
                upstream_.deallocate(block, std::size_t{1} << bits, most_alignment);
            }
        }
    }

private:
    static constexpr std::size_t classes = 32;
    static constexpr std::size_t most_alignment = alignof(std::max_align_t);

    struct free_block {
        free_block* next;
    };

    /// It is `classes` or more for a block that is not recycled.
    [[nodiscard]] static std::size_t class_of(std::size_t size, std::size_t alignment) noexcept {
        if (alignment > most_alignment) { return classes; }
        return static_cast<std::size_t>(std::bit_width(larger(size, most_alignment) - 1));
    }

    void* do_allocate(std::size_t size, std::size_t alignment) override {
        const std::size_t bits = class_of(size, alignment);
        if (bits >= classes) { return upstream_.allocate(size, alignment); }
        if (free_[bits] != nullptr) { return std::exchange(free_[bits], free_[bits]->next); }
        return upstream_.allocate(std::size_t{1} << bits, most_alignment);
    }
    void do_deallocate(void* block, std::size_t size, std::size_t alignment) override {
        const std::size_t bits = class_of(size, alignment);
        if (bits >= classes) { return upstream_.deallocate(block, size, alignment); }
        free_[bits] = ::new (block) free_block{free_[bits]};
    }
    [[nodiscard]] bool do_is_equal(const memory_resource& other) const noexcept override {
        return this == &other;
    }

    memory_resource& upstream_;
    free_block* free_[classes] = {};
};

} // namespace tessera::detail
