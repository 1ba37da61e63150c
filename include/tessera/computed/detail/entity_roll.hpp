// A set of entities with constant-time lookup.
#pragma once

#include <tessera/base/detail/buffer.hpp>
#include <tessera/computed/detail/inputs.hpp>

namespace tessera::detail {

/// It holds at most one entity of each index, and has memory only for the pages of indexes that it
/// has used.
class entity_roll : pinned {
public:
    explicit entity_roll(memory_resource& memory) noexcept : pages_{memory} {}
    ~entity_roll() { clear(); }

    [[nodiscard]] std::size_t size() const noexcept { return size_; }
    [[nodiscard]] bool contains(entity handle) const noexcept {
        const page* const found = page_of(handle);
        return found != nullptr && handle.generation() != 0 &&
               found->generations[handle.index() % page_size] == handle.generation();
    }

    /// After this, inserting the entity cannot fail.
    void make_room(entity handle) {
        if (page_of(handle) != nullptr) [[likely]] { return; }
        pages_.pad_to(handle.index() / page_size + 1, nullptr);
        pages_[handle.index() / page_size] = make<page>(pages_.memory());
    }

    /// Replaces any entity of the same index.
    void insert(entity handle) {
        make_room(handle);
        page& home = *pages_[handle.index() / page_size];
        const std::uint32_t at = handle.index() % page_size;
        size_ += std::exchange(home.generations[at], handle.generation()) == 0 ? 1U : 0U;
        home.bits[at / block_rows] |= bit_of(at);
    }

    /// Returns whether it was there.
    bool erase(entity handle) noexcept {
        if (!contains(handle)) { return false; }
        page& home = *pages_[handle.index() / page_size];
        const std::uint32_t at = handle.index() % page_size;
        home.generations[at] = 0;
        home.bits[at / block_rows] &= ~bit_of(at);
        --size_;
        return true;
    }

    void clear() noexcept {
        for (page*& each : pages_) { unmake(pages_.memory(), each); }
        size_ = 0;
    }

    /// In the order of index. `visit` may erase the entity that it is given.
    template <class Visitor>
    void for_each(Visitor visit) const {
        for (std::uint32_t number = 0; number < pages_.size(); ++number) {
            const page* const each = pages_[number];
            for (std::uint32_t word = 0; each != nullptr && word < page_words; ++word) {
                for_each_bit(each->bits[word], [&](std::uint32_t bit) {
                    const std::uint32_t at = word * block_rows + bit;
                    visit(entity{number * page_size + at, each->generations[at]});
                });
            }
        }
    }

private:
    static constexpr std::uint32_t page_words = 8;
    static constexpr std::uint32_t page_size = page_words * block_rows;

    struct page {
        std::uint64_t bits[page_words];
        std::uint32_t generations[page_size]; ///< zero where there is none
    };

    [[nodiscard]] const page* page_of(entity handle) const noexcept {
        const std::size_t number = handle.index() / page_size;
        return number < pages_.size() ? pages_[number] : nullptr;
    }

    buffer<page*> pages_;
    std::size_t size_ = 0;
};

} // namespace tessera::detail
