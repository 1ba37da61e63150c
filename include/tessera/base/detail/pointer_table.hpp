// A hash set of objects that live elsewhere.
#pragma once

#include <tessera/base/detail/buffer.hpp>

namespace tessera::detail {

/// Finds objects by their `hash` member. Lookups change nothing, so threads can share them.
template <class T>
class pointer_table {
public:
    explicit pointer_table(memory_resource& memory) noexcept : cells_{memory} {}

    template <class Predicate>
    [[nodiscard]] TESSERA_DETAIL_INLINE T* find(std::uint64_t hash, Predicate is_wanted) const {
        if (cells_.empty()) [[unlikely]] { return nullptr; }
        for (std::size_t at = home(hash); cells_[at] != nullptr; at = home(at + 1)) {
            if (cells_[at]->hash == hash && is_wanted(*cells_[at])) [[likely]] {
                return cells_[at];
            }
        }
        return nullptr;
    }

    /// After this, one `insert` cannot fail.
    void make_room() {
        if ((size_ + 1) * 2 <= cells_.size()) { return; }
        buffer<T*> previous{cells_.memory()};
        previous.pad_to(larger<std::size_t>(16, cells_.size() * 2), nullptr);
        previous.swap(cells_);
        size_ = 0;
        for (T* object : previous) {
            if (object != nullptr) { insert(*object); }
        }
    }

    void insert(T& object) noexcept {
        std::size_t at = home(object.hash);
        while (cells_[at] != nullptr) { at = home(at + 1); }
        cells_[at] = &object;
        ++size_;
    }

    /// In no particular order, with nulls among them.
    [[nodiscard]] std::span<T* const> cells() const noexcept { return cells_.view(); }

    /// Keeps its memory.
    void clear() noexcept {
        for (T*& cell : cells_) { cell = nullptr; }
        size_ = 0;
    }
    void reset() noexcept {
        cells_.reset();
        size_ = 0;
    }

private:
    [[nodiscard]] TESSERA_DETAIL_INLINE std::size_t home(std::uint64_t hash) const noexcept {
        return static_cast<std::size_t>(hash & (cells_.size() - 1));
    }

    buffer<T*> cells_;
    std::size_t size_ = 0;
};

} // namespace tessera::detail
