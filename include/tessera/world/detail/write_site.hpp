// What a `mut` needs in order to stamp its row later.
#pragma once

#include <tessera/world/detail/checks.hpp>

namespace tessera {
template <class T>
class mut;
} // namespace tessera

namespace tessera::detail {

/// Has a `component` only if `T` is a `mut`.
template <class T>
struct mut_traits {};
template <class T>
struct mut_traits<mut<T>> {
    using component = T;
};

template <class T>
using mut_component = typename mut_traits<std::remove_const_t<T>>::component;
template <class T>
concept any_mut = requires { typename mut_component<T>; };

/// A column whose rows may be written.
struct write_site {
    const column* values = nullptr;
    const world_state* state = nullptr;
    /// Set by a pass that must not hear of its own writes: the stamp that it takes as seen.
    stamp unreported = 0;

    /// `value` is that of `row`, or null.
    template <class T>
    [[nodiscard]] TESSERA_DETAIL_INLINE mut<T> refer_to(T* value, std::size_t row) const noexcept {
        return {value, *this, static_cast<row_index>(row)};
    }

    TESSERA_DETAIL_INLINE void note(row_index row) const noexcept {
        if (values != nullptr && values->metadata != nullptr) {
            note_watched(*values, *state, unreported, row);
        }
    }

private:
    /// It is static so that a loop can keep its `mut` in registers.
    TESSERA_DETAIL_NOINLINE static void note_watched(const column& target, const world_state& data,
                                                     stamp own, row_index row) noexcept {
        // A consumer that has looked since the pass began would miss the pass's own stamp. In a
        // frozen world, whoever has looked has no concern with this component.
        const stamp now = data.clock.now();
        const bool hides = own != 0 && (now == own + 1 || data.is(lock_frozen));
        target.note(stamp_written, row, hides ? own : now);
    }
};

/// The `T` of the living entity at `at`, which has one.
template <class T>
[[nodiscard]] TESSERA_DETAIL_INLINE mut<T> mut_at(const world_state& state, location at,
                                                  [[maybe_unused]] route way) {
    TESSERA_DETAIL_DEBUG_CHECK(check_access(state, type_of<T>, true, way));
    const column* const values = at.find<T>();
    return write_site{values, &state}.refer_to(value_at<T>(values->data, at.row), at.row);
}

} // namespace tessera::detail
