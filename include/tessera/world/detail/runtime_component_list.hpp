// The range that `components_of` returns.
#pragma once

#include <tessera/world/world.hpp>

namespace tessera::detail {

/// The ids of one entity's components.
class component_list {
public:
    explicit component_list(location at) noexcept : at_{at} {}

    /// Stands on one column of the entity's chunk, sparse columns counted after the table's.
    class iterator {
    public:
        using value_type = component_id;
        using difference_type = std::ptrdiff_t;

        iterator() = default;
        [[nodiscard]] component_id operator*() const noexcept { return current().id; }
        iterator& operator++() noexcept {
            ++column_;
            while (column_ < width_of(at_) && !current().is_present(at_.row)) { ++column_; }
            return *this;
        }
        iterator operator++(int) noexcept {
            const iterator before = *this;
            ++*this;
            return before;
        }
        bool operator==(const iterator& other) const noexcept { return column_ == other.column_; }

    private:
        friend component_list;
        iterator(location at, std::size_t column) noexcept : at_{at}, column_{column} {}

        [[nodiscard]] const column& current() const noexcept {
            const chunk& home = *at_.home;
            return column_ < home.column_count ? home.columns()[column_]
                                               : home.sparse_columns[column_ - home.column_count];
        }

        location at_;
        std::size_t column_ = 0;
    };

    [[nodiscard]] iterator begin() const noexcept { return ++iterator{at_, 0}; }
    [[nodiscard]] iterator end() const noexcept { return {at_, width_of(at_)}; }

private:
    /// The entity column counts, so a dead entity's list ends where it begins.
    static std::size_t width_of(location at) noexcept {
        return at.home == nullptr ? 1 : at.home->column_count + at.home->sparse_columns.size();
    }

    location at_;
};

} // namespace tessera::detail
