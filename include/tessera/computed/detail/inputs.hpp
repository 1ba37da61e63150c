// Whether what a computed read has changed since.
#pragma once

#include <tessera/query/detail/access_entry.hpp>
#include <tessera/query/detail/query_core.hpp>

#include <vector>

namespace tessera::detail {

/// Visits the position of each set bit, from the lowest.
template <class Visitor>
TESSERA_DETAIL_INLINE void for_each_bit(std::uint64_t bits, Visitor visit) {
    for (; bits != 0; bits &= bits - 1) {
        visit(static_cast<std::uint32_t>(std::countr_zero(bits)));
    }
}

[[nodiscard]] inline std::uint64_t bits_of(const matched_rows& chosen, block_index block) noexcept {
    return chosen.masked ? chosen.mask.words[block] : chosen.rows.bits_in(block);
}

/// Which entities match some terms, and the values that those terms hand out.
class query_input {
public:
    /// `changed` and `added` among the terms count as `with`.
    query_input(world_state& state, std::span<const term_entry> terms, query_options options = {})
        : core_{state, untracked(state, terms).view(), options}, values_{state.memory},
          watchers_{&state.memory} {
        watchers_.emplace_back(state, entity_column_id, stamp_written);
        for (const term_entry& each : terms) {
            if (each.kind == role::data || each.kind == role::optional ||
                each.kind == role::changed) {
                values_.push_back(id_of(state, *each.type));
                watchers_.emplace_back(state, values_.back(), stamp_written, stamps_follow::no);
            }
        }
    }

    [[nodiscard]] const query_core& core() const noexcept { return core_; }

    /// The blocks of a chunk in which a value was written or a row came, went or was switched.
    [[nodiscard]] std::uint64_t newer_blocks(const chunk& home, stamp since) const noexcept {
        const auto newer_in = [&](const column* values) {
            const stamp_track* const track =
                values != nullptr ? values->stamps(stamp_written) : nullptr;
            return track != nullptr ? track->newer_blocks(home.size, since) : 0;
        };
        std::uint64_t found = home.owner->membership.get() > since ? newer_in(home.columns()) : 0;
        for (const component_id id : values_) { found |= newer_in(home.find(id)); }
        return found;
    }

    /// Asks for the start of each block's values, if the blocks are too few to stream.
    TESSERA_DETAIL_INLINE void prefetch(const chunk& home, std::uint64_t blocks) const noexcept {
        constexpr int most_prefetched = 4;
        if (std::popcount(blocks) > most_prefetched) { return; }
        for (const component_id id : values_) {
            const column* const values = home.find(id);
            if (values == nullptr || values->stride == 0) { continue; }
            for_each_bit(blocks, [&](block_index block) {
                const row_index first = block * block_rows;
                const std::size_t size =
                    std::size_t{smaller(home.size - first, block_rows)} * values->stride;
                for (std::size_t at = 0; at < smaller(size, 4 * cache_line); at += cache_line) {
                    TESSERA_DETAIL_PREFETCH(values->cell(first) + at);
                }
            });
        }
    }

    /// It takes constant time unless a watched type, or any entity's structure, has changed.
    [[nodiscard]] bool has_changed();

    /// `now` is a tick of the world's clock. With `anew`, it trusts no stamp.
    void mark_seen(stamp now, bool anew);

private:
    static buffer<term_entry> untracked(world_state& state, std::span<const term_entry> terms);

    [[nodiscard]] bool is_newer(const world_state& state, component_id id) const noexcept {
        return state.components[id].latest[stamp_written].get() > seen_;
    }

    /// Whether all the archetype's rows match, but for those that are switched off.
    [[nodiscard]] bool is_whole(const cached_match& match) const noexcept {
        return match.found == verdict::possible && !core_.wanted().has_sparse;
    }

    [[nodiscard]] bool has_newer_match(const cached_match& match, bool written) const noexcept;

    [[nodiscard]] std::size_t population() const;

    query_core core_;
    buffer<component_id> values_;
    std::pmr::vector<watcher> watchers_;
    stamp seen_ = 0;
    std::size_t population_ = 0;
};

/// The queries and resources that a function's parameters reach.
class input_list {
public:
    explicit input_list(world_state& state) noexcept
        : state_{state}, queries_{&state.memory}, resources_{state.memory} {}

    void add_query(std::span<const term_entry> terms);

    /// Which entities there are, and which components they have.
    void add_structure();

    /// For a parameter of which only the access is known: it may read any entity.
    void add_reads(access_span reads);

    [[nodiscard]] bool empty() const noexcept { return queries_.empty() && resources_.empty(); }

    [[nodiscard]] bool has_changed();

    void mark_seen(stamp now, bool anew);

private:
    world_state& state_;
    std::pmr::vector<query_input> queries_;
    buffer<const resource_slot*> resources_;
    stamp seen_ = 0;
};

} // namespace tessera::detail

#if !defined(TESSERA_COMPILED)
#include <tessera/computed/detail/inputs.ipp>
#endif
