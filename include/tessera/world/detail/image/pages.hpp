// Runs of captured values, which the frames of a ring share.
#pragma once

#include <tessera/base/detail/arena.hpp>
#include <tessera/storage/detail/component_type.hpp>
#include <tessera/storage/detail/row_mask.hpp>

namespace tessera::detail {

/// Small enough that a short run of writes costs little, and large enough to copy at full speed.
inline constexpr row_index page_rows = 256;
inline constexpr std::uint32_t most_pages = most_rows / page_rows;

[[nodiscard]] constexpr std::size_t pages_for(std::size_t rows) noexcept {
    return (rows + page_rows - 1) / page_rows;
}

[[nodiscard]] inline row_range rows_of_page(std::uint32_t number, row_index rows) noexcept {
    return {number * page_rows, smaller((number + 1) * page_rows, rows)};
}

/// It does not change once it is filled. The values follow this header in memory.
struct page {
    std::uint32_t owners = 1;
    std::uint32_t count = 0; ///< how many values have been built
    std::size_t block_size = 0;
    std::byte* data = nullptr;
};

/// Keeps the blocks that it is given back, by size, so that a steady ring allocates nothing.
class page_pool : pinned {
public:
    explicit page_pool(memory_resource& memory) noexcept : blocks_{memory}, free_{memory} {}

    /// An empty page with room for `count` values.
    [[nodiscard]] page& take_page(const component_type& type, std::size_t count) {
        const std::size_t alignment =
            larger<std::size_t>(type.alignment, count == page_rows ? cache_line : block_alignment);
        const std::size_t size = round_up(sizeof(page), block_alignment) +
                                 (alignment - block_alignment) + count * type.size;
        page& taken = *::new (take(size)) page{.block_size = size};
        auto* const end = reinterpret_cast<std::byte*>(&taken + 1);
        taken.data = end + ((0 - reinterpret_cast<std::uintptr_t>(end)) & (alignment - 1));
        return taken;
    }
    /// `dropped` may be null.
    void drop(page* dropped, const component_type& type) noexcept {
        if (dropped == nullptr || --dropped->owners != 0) { return; }
        destroy_values(type, dropped->data, dropped->count);
        give_back(dropped, dropped->block_size);
    }

    template <class T>
    [[nodiscard]] T* make(const T& value) {
        return ::new (take(sizeof(T))) T{value};
    }
    template <class T>
    void unmake(T* object) noexcept {
        if (object != nullptr) { give_back(object, sizeof(T)); }
    }

private:
    static constexpr std::size_t block_alignment = 32;

    struct size_class {
        std::size_t number;
        std::size_t size;
    };
    /// Sixteen classes to each doubling.
    static size_class class_of(std::size_t size) noexcept {
        const std::size_t units = (size - 1) / block_alignment;
        const auto shift = static_cast<std::size_t>(std::bit_width(units >> 5U));
        return {shift * 16 + (units >> shift), (((units >> shift) + 1) << shift) * block_alignment};
    }

    void* take(std::size_t size) {
        const size_class kind = class_of(size);
        free_.pad_to(kind.number + 1, nullptr);
        void* const block = free_[kind.number];
        if (block == nullptr) { return blocks_.allocate(kind.size, block_alignment); }
        std::memcpy(static_cast<void*>(&free_[kind.number]), block, sizeof(void*));
        return block;
    }
    void give_back(void* block, std::size_t size) noexcept {
        void*& first = free_[class_of(size).number];
        std::memcpy(block, static_cast<void*>(&first), sizeof(void*));
        first = block;
    }

    arena blocks_;
    buffer<void*> free_;
};

} // namespace tessera::detail
