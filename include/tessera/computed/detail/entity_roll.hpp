// A set of entities with constant-time lookup.
#pragma once

#include <tessera/base/detail/buffer.hpp>
#include <tessera/computed/detail/inputs.hpp>

namespace tessera::detail {

/// It holds at most one entity of each index.
class entity_roll {
public:
    explicit entity_roll(memory_resource& memory) noexcept : generations_{memory}, bits_{memory} {}

    [[nodiscard]] std::size_t size() const noexcept { return size_; }
    [[nodiscard]] bool contains(entity handle) const noexcept {
        return handle.index() < generations_.size() && handle.generation() != 0 &&
               generations_[handle.index()] == handle.generation();
    }

    /// After this, inserting the entity cannot fail.
    void make_room(entity handle) {
        if (handle.index() < generations_.size()) { return; }
        const std::size_t words = handle.index() / block_rows + 1;
        bits_.pad_to(words, 0);
        generations_.pad_to(words * block_rows, 0);
    }

    /// Replaces any entity of the same index.
    void insert(entity handle) {
        make_room(handle);
        size_ += std::exchange(generations_[handle.index()], handle.generation()) == 0 ? 1U : 0U;
        bits_[handle.index() / block_rows] |= bit_of(handle.index());
    }

    /// Returns whether it was there.
    bool erase(entity handle) noexcept {
        if (!contains(handle)) { return false; }
        generations_[handle.index()] = 0;
        bits_[handle.index() / block_rows] &= ~bit_of(handle.index());
        --size_;
        return true;
    }

    void clear() noexcept {
        generations_.clear();
        bits_.clear();
        size_ = 0;
    }

    /// In the order of index. `visit` may erase the entity that it is given.
    template <class Visitor>
    void for_each(Visitor visit) const {
        for (std::uint32_t word = 0; word < bits_.size(); ++word) {
            for_each_bit(bits_[word], [&](std::uint32_t bit) {
                const std::uint32_t index = word * block_rows + bit;
                visit(entity{index, generations_[index]});
            });
        }
    }

private:
    buffer<std::uint32_t> generations_; ///< by index; zero where there is none
    buffer<std::uint64_t> bits_;
    std::size_t size_ = 0;
};

} // namespace tessera::detail
