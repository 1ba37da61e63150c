// What a computed keeps beside a value that has views in it.
#pragma once

#include <tessera/computed/detail/comparable.hpp>
#include <tessera/computed/detail/recycler.hpp>
#include <tessera/computed/detail/view_copy.hpp>
#include <tessera/world/detail/columns.hpp>

#include <optional>

namespace tessera::detail {

/// A value with no views needs nothing.
template <class T>
class kept_views {
public:
    explicit kept_views(world_state& /*data*/) noexcept {}
};

/// A view into a row is pointed at a copy, since rows move without making the computed dirty. Any
/// other is left alone, and may have died by the next refresh, so comparisons use a copy.
template <class T>
    requires has_views<T>
class kept_views<T> {
public:
    explicit kept_views(world_state& data) noexcept : data_{data}, memory_{data.memory} {}

    /// Takes the value that a refresh has made. Returns whether it may differ from the last.
    bool keep(T& value) {
        if constexpr (has_copyable_views<T>) {
            rows_ = view_copy::of(value, memory_, [this](const void* first) {
                return rows_.contains(first) || is_in_a_row(first);
            });
            if constexpr (is_comparable<T>() && is_copyable<T>() && std::is_copy_assignable_v<T>) {
                if (std::exchange(has_last_, false) && known_equal(*last_, value)) {
                    has_last_ = true;
                    return false;
                }
                last_ = value;
                last_views_ = view_copy::of<false>(*last_, memory_);
                has_last_ = true;
            }
        }
        return true;
    }

private:
    [[nodiscard]] bool is_in_a_row(const void* address) const noexcept {
        bool found = false;
        for_each_chunk_having(data_, entity_column_id, [&](chunk_ref home, column_ref /*handles*/) {
            home.for_each_column([&](column_ref values) {
                const std::span bytes = values.bytes(home.rows());
                found = found || is_within(address, bytes.data(), bytes.size());
            });
        });
        return found;
    }

    const world_state& data_;
    recycler memory_;
    view_copy rows_;
    view_copy last_views_;
    std::optional<T> last_;
    bool has_last_ = false;
};

} // namespace tessera::detail
