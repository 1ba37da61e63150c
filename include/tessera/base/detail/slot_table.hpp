// A value for some of the slots that entities live in.
#pragma once

#include <tessera/base/detail/buffer.hpp>

namespace tessera::detail {

/// Maps an entity's index to a pointer or a number, in pages, so that its memory follows the
/// entities that are in it and not the size of their world.
template <class T>
class slot_table : pinned {
public:
    explicit slot_table(memory_resource& memory) noexcept : pages_{memory}, spare_{memory} {}
    ~slot_table() { reset(); }

    [[nodiscard]] TESSERA_DETAIL_INLINE T find(std::uint32_t index) const noexcept {
        return has_page(index) ? (*this)[index] : T{};
    }

    TESSERA_DETAIL_INLINE void prefetch(std::uint32_t index) const noexcept {
        if (has_page(index)) { TESSERA_DETAIL_PREFETCH(&(*this)[index]); }
    }

    /// For a slot that has been claimed.
    [[nodiscard]] TESSERA_DETAIL_INLINE T& operator[](std::uint32_t index) const noexcept {
        return page_of(index).values[index % page_slots];
    }

    /// Keeps a slot's page until `release`. Claims add up.
    TESSERA_DETAIL_INLINE void claim(std::uint32_t index) {
        if (!has_page(index)) [[unlikely]] { open_page(index); }
        ++page_of(index).uses;
    }

    /// Whoever uses `find` or `for_each` sets the slot to zero before its last release.
    TESSERA_DETAIL_INLINE void release(std::uint32_t index) noexcept {
        page& home = page_of(index);
        if (--home.uses == 0) [[unlikely]] {
            *spare_.end() = home.values;
            spare_.set_size(spare_.size() + 1);
        }
    }

    /// Visits the values that are not zero, by ascending index.
    template <class Visitor>
    void for_each(Visitor visit) const {
        for (const page& each : pages_) {
            for (std::uint32_t at = 0; each.uses != 0 && at < page_slots; ++at) {
                if (each.values[at] != T{}) { visit(each.values[at]); }
            }
        }
    }

    [[nodiscard]] std::size_t bytes() const noexcept {
        return made_ * page_bytes + pages_.capacity() * sizeof(page);
    }

    /// Frees the pages that are not in use.
    void shrink_to_fit() noexcept {
        for (; !spare_.empty(); spare_.pop_back(), --made_) {
            spare_.memory().deallocate(spare_.back(), page_bytes, alignof(T));
        }
        if (made_ != 0) { return; }
        pages_.reset();
        spare_.reset();
    }

    void swap(slot_table& other) noexcept {
        pages_.swap(other.pages_);
        spare_.swap(other.spare_);
        std::swap(made_, other.made_);
    }

    /// Frees every page.
    void reset() noexcept {
        for (const page& each : pages_) {
            if (each.uses != 0) { spare_.push_back(each.values); }
        }
        shrink_to_fit();
    }

private:
    static constexpr std::uint32_t page_slots = 512;
    static constexpr std::size_t page_bytes = page_slots * sizeof(T);

    struct page {
        T* values;
        std::uint32_t uses;
    };

    [[nodiscard]] TESSERA_DETAIL_INLINE page& page_of(std::uint32_t index) const noexcept {
        return pages_[index / page_slots];
    }

    [[nodiscard]] TESSERA_DETAIL_INLINE bool has_page(std::uint32_t index) const noexcept {
        return index / page_slots < pages_.size() && page_of(index).uses != 0;
    }

    TESSERA_DETAIL_NOINLINE void open_page(std::uint32_t index) {
        pages_.pad_to(index / page_slots + 1, {});
        if (spare_.empty()) {
            spare_.make_room(made_ + 1);
            void* const fresh = spare_.memory().allocate(page_bytes, alignof(T));
            spare_.push_back(static_cast<T*>(std::memset(fresh, 0, page_bytes)));
            ++made_;
        }
        page_of(index).values = spare_.back();
        spare_.pop_back();
    }

    buffer<page> pages_;
    buffer<T*> spare_; ///< has room for every page, so releasing cannot fail
    std::size_t made_ = 0;
};

} // namespace tessera::detail
