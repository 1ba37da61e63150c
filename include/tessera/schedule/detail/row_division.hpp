// The rows that some passes visit, cut into pieces for threads.
#pragma once

#include <tessera/schedule/detail/pass.hpp>

namespace tessera::detail {

/// One bit for each pass of a division.
using member_set = std::uint64_t;
inline constexpr std::size_t most_members = 64;

/// Pieces follow one another in iteration order and part only between blocks. Nothing that a system
/// produces depends on where they part.
class row_division {
public:
    explicit row_division(const world_state& state) noexcept
        : state_{state}, passes_{state.memory}, types_{state.memory}, cuts_{state.memory},
          columns_{state} {}

    void include(pass& member) {
        passes_.push_back(&member);
        columns_.include(member.query());
    }

    [[nodiscard]] const working_set& columns() const noexcept { return columns_; }

    /// Returns how many pieces there are, from one to `wanted`.
    std::uint32_t divide(std::size_t wanted) {
        refresh();
        std::size_t total = 0;
        std::size_t blocks = 0;
        for (const visited& each : types_) {
            total += each.type->size();
            blocks += (each.type->size() + block_rows - 1) / block_rows;
        }
        const std::size_t count = larger<std::size_t>(smaller(wanted, blocks), 1);

        cuts_.clear();
        cuts_.push_back({});
        for (std::size_t piece = 1, type = 0, passed = 0; piece < count; ++piece) {
            const std::size_t row = total / count * piece + total % count * piece / count;
            while (passed + types_[type].type->size() <= row) {
                passed += types_[type++].type->size();
            }
            const std::size_t within = row - passed;
            cuts_.push_back({type, within - within % types_[type].type->full_rows % block_rows});
        }
        cuts_.push_back({types_.size(), 0});
        return static_cast<std::uint32_t>(count);
    }

    /// Calls `visit(chunk, next chunk or null, rows, members)` in order.
    template <class Visitor>
    void for_each_batch(std::uint32_t piece, Visitor visit) const {
        const cut from = cuts_[piece];
        const cut to = cuts_[piece + 1];
        const row_index most = passes_.size() == 1 ? most_rows : columns_.batch_rows();
        for (std::size_t at = from.type; at <= to.type && at < types_.size(); ++at) {
            const archetype& type = *types_[at].type;
            const std::size_t last = at == to.type ? to.row : type.size();
            for (std::size_t row = at == from.type ? from.row : 0; row < last;) {
                const std::size_t position = row / type.full_rows;
                chunk& home = *type.chunks[position];
                const auto first = static_cast<row_index>(row % type.full_rows);
                const auto count = static_cast<row_index>(
                    smaller<std::size_t>(last - row, smaller(most, home.size - first)));
                visit(home, type.chunk_after(position), row_range{first, first + count},
                      types_[at].members);
                row += count;
            }
        }
    }

private:
    struct visited {
        const archetype* type;
        member_set members;
    };
    struct cut {
        std::size_t type = 0;
        std::size_t row = 0; ///< within the archetype
    };

    /// Looks only at the archetypes that were listed since the last time.
    void refresh() {
        if (cursor_.is_current(state_.listed)) { return; }
        cursor_.catch_up(state_.listed, state_.listed.all(), types_,
                         [&](const archetype_entry& each) {
                             member_set members = 0;
                             for (std::size_t at = 0; at < passes_.size(); ++at) {
                                 members |= passes_[at]->matches(each) ? member_set{1} << at : 0;
                             }
                             if (members != 0) { types_.push_back({each.type, members}); }
                         });
    }

    const world_state& state_;
    buffer<pass*> passes_;
    buffer<visited> types_;
    buffer<cut> cuts_;
    archetype_cursor cursor_;
    working_set columns_;
};

} // namespace tessera::detail
