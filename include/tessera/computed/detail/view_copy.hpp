// Keeps the views in a key or a computed value valid after the rows that they came from have moved.
#pragma once

#include <tessera/base/detail/memory.hpp>
#include <tessera/computed/detail/view_parts.hpp>

namespace tessera::detail {

/// A share in a copy of what the views in one value showed. One thread uses it at a time.
class view_copy {
public:
    view_copy() = default;

    /// Copies what the views in `value` show, and points them at that. It takes only those for
    /// whose first element `is_wanted` holds, and no C strings unless `WithCStrings`.
    template <bool WithCStrings = true, class T, class Predicate>
    [[nodiscard]] static view_copy of(T& value, memory_resource& memory,
                                      const Predicate& is_wanted) {
        const auto for_each_wanted = [&](const auto& action) {
            detail::for_each_view<WithCStrings>(value, [&](auto& view) {
                const auto* const first = first_of(view);
                if (first != nullptr && is_wanted(first)) { action(view, first, size_of(view)); }
            });
        };
        std::size_t size = sizeof(header);
        std::size_t alignment = 0;
        for_each_wanted([&]<class Element>(auto& /*view*/, const Element*, std::size_t count) {
            size = round_up(size, alignof(Element)) + count * sizeof(Element);
            alignment = larger(alignment, larger(alignof(Element), alignof(header)));
        });
        view_copy made;
        if (alignment == 0) { return made; }
        void* const block = memory.allocate(size, alignment);
        made.shared_ = ::new (block) header{&memory, size, alignment, 1};
        size = sizeof(header);
        for_each_wanted(
            [&]<class View, class Element>(View& view, const Element* first, std::size_t count) {
                size = round_up(size, alignof(Element));
                void* const place = static_cast<std::byte*>(block) + size;
                std::memcpy(place, first, count * sizeof(Element));
                size += count * sizeof(Element);
                if constexpr (std::is_pointer_v<View>) {
                    view = static_cast<const Element*>(place);
                } else {
                    view = View(static_cast<const Element*>(place), count);
                }
            });
        return made;
    }
    /// The same for every view.
    template <bool WithCStrings = true, class T>
    [[nodiscard]] static view_copy of(T& value, memory_resource& memory) {
        return of<WithCStrings>(value, memory, [](const void* /*first*/) { return true; });
    }

    view_copy(const view_copy& other) noexcept : shared_{other.shared_} {
        if (shared_ != nullptr) { ++shared_->owners; }
    }
    view_copy(view_copy&& other) noexcept : shared_{std::exchange(other.shared_, nullptr)} {}
    view_copy& operator=(view_copy other) noexcept {
        std::swap(shared_, other.shared_);
        return *this;
    }
    ~view_copy() {
        if (shared_ != nullptr && --shared_->owners == 0) {
            shared_->memory->deallocate(shared_, shared_->size, shared_->alignment);
        }
    }

    [[nodiscard]] bool contains(const void* address) const noexcept {
        return shared_ != nullptr && is_within(address, shared_, shared_->size);
    }

private:
    struct header {
        memory_resource* memory;
        std::size_t size;
        std::size_t alignment;
        std::size_t owners;
    };

    template <class View>
    [[nodiscard]] static auto first_of(const View& view) noexcept {
        if constexpr (std::is_pointer_v<View>) {
            return view;
        } else {
            return view.data();
        }
    }
    template <class View>
    [[nodiscard]] static std::size_t size_of(const View& view) noexcept {
        if constexpr (std::is_pointer_v<View>) {
            return std::strlen(view) + 1;
        } else {
            return view.size();
        }
    }

    header* shared_ = nullptr;
};

struct no_view_copy {};

/// What goes with a `T`, to keep its views valid.
template <class T>
using view_copy_for = std::conditional_t<has_copyable_views<T>, view_copy, no_view_copy>;

} // namespace tessera::detail
