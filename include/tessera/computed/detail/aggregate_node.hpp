// Keeps a partial result for each block, and folds those.
#pragma once

#include <tessera/base/detail/object_buffer.hpp>
#include <tessera/computed/computed.hpp>
#include <tessera/computed/detail/group_node.hpp>
#include <tessera/computed/detail/row_results.hpp>

namespace tessera {
template <class T, class Combine>
struct fold;
} // namespace tessera

namespace tessera::detail {

struct sum_fold {};
struct count_fold {};
template <bool Greatest>
struct extreme_fold {};

/// How a fold treats the values `V` of single entities.
template <class Fold, class V>
struct folding;

template <class V>
struct folding<sum_fold, V> {
    using part = std::remove_cvref_t<decltype(std::declval<V>() + std::declval<V>())>;
    using result = part;
    static part combine(sum_fold /*how*/, const part& a, const part& b) { return a + b; }
    static result finish(sum_fold /*how*/, std::optional<part> all) { return all.value_or(part{}); }
};

template <class V>
struct folding<count_fold, V> {
    static_assert(
        std::is_same_v<V, bool>,
        "tessera: folds::count takes a function that returns whether to count the entity");
    using part = std::size_t;
    using result = part;
    static part combine(count_fold /*how*/, part a, part b) noexcept { return a + b; }
    static result finish(count_fold /*how*/, std::optional<part> all) { return all.value_or(0); }
};

template <bool Greatest, class V>
struct folding<extreme_fold<Greatest>, V> {
    using part = V;
    using result = std::optional<V>;
    static part combine(extreme_fold<Greatest> /*how*/, const part& a, const part& b) {
        return (Greatest ? a < b : b < a) ? b : a;
    }
    static result finish(extreme_fold<Greatest> /*how*/, std::optional<part> all) { return all; }
};

template <class T, class Combine, class V>
struct folding<fold<T, Combine>, V> {
    using part = T;
    using result = T;
    static part combine(fold<T, Combine>& how, part a, part b) {
        return how.combine(std::move(a), std::move(b));
    }
    static result finish(fold<T, Combine>& how, std::optional<part> all) {
        return all ? combine(how, how.start, std::move(*all)) : how.start;
    }
};

/// Rows fold into blocks, blocks into chunks and chunks into the whole, always in the same order,
/// so that even floating-point results do not depend on which of them were redone.
template <class Fold, class V>
class aggregate_node : public sweeping_node<value_node<typename folding<Fold, V>::result>> {
    using rules = folding<Fold, V>;
    using part = typename rules::part;

protected:
    aggregate_node(world_state& state, const group_source& source, slice<const term_entry> terms,
                   Fold how)
        : aggregate_node::sweeping_node{state, source, terms}, how_{std::move(how)},
          chunks_{state.memory} {}
    ~aggregate_node() = default;

    template <class RowsOf>
    bool revise(refresh_request request, const RowsOf& rows_of) {
        // The rows behind an unchanged block's views may have moved with the rest of their chunk.
        request.everything = request.everything || has_views<part>;
        if (request.failed) { chunks_.clear(); } // a move that threw may have emptied some
        this->sweep(request, [&](const stale_blocks& stale) {
            chunk_parts& parts = open(stale.index);
            parts.present &= ~stale.blocks;
            if (stale.home) { refold_blocks(parts, stale, rows_of(stale)); }
            parts.total.reset();
            if (parts.present == 0) { return; }
            parts.total.emplace(reduce(parts.present, [blocks = parts.blocks.data()](
                                                          std::size_t at) { return blocks[at]; }));
        });
        std::optional<part> all;
        for (const chunk_index index : this->order()) {
            const std::optional<part>& total = chunks_[index].total;
            if (!total) { continue; }
            all.emplace(all ? rules::combine(how_, std::move(*all), *total) : *total);
        }
        return this->assign(rules::finish(how_, std::move(all)));
    }

    /// For a function that reads other entities. Each visit is folded in.
    using kept_visits = row_results<part>;
    template <class VisitsOf>
    bool revise(refresh_request request, const VisitsOf& visits_of, kept_visits& kept) {
        return revise(request, [&](const stale_blocks& stale) {
            return kept.over_rows(stale, visits_of(stale), [this](part a, part b) {
                return rules::combine(how_, std::move(a), std::move(b));
            });
        });
    }

private:
    struct chunk_parts {
        object_buffer<part> blocks; ///< those that `present` lacks hold any value
        std::uint64_t present = 0;
        std::optional<part> total{};
    };

    chunk_parts& open(chunk_index index) {
        while (index >= chunks_.size()) {
            chunks_.push_back({object_buffer<part>{chunks_.memory()}});
        }
        return chunks_[index];
    }

    template <class ValueOf>
    void refold_blocks(chunk_parts& parts, const stale_blocks& stale, const ValueOf& value_of) {
        for_each_bit(stale.blocks, [&](block_index block) {
            const std::uint64_t rows = stale.rows_in(block);
            if (rows == 0) { return; }
            const std::size_t first = std::size_t{block} * block_rows;
            part made = reduce(rows, [&](std::size_t at) -> part { return value_of(first + at); });
            while (block >= parts.blocks.size()) { parts.blocks.emplace_back(std::as_const(made)); }
            parts.blocks[block] = std::move(made);
            parts.present |= bit_of(block);
        });
    }

    /// Folds `part_at(position)` over the set bits, of which there is at least one.
    template <class PartAt>
    TESSERA_DETAIL_INLINE part reduce(std::uint64_t bits, const PartAt& part_at) {
        if constexpr (std::is_integral_v<part> && is_one_of<Fold, sum_fold, count_fold>) {
            if (bits == whole_block) { // a loop of 64 vectorises better than one of 63
                part total = 0;
                for (std::size_t at = 0; at < block_rows; ++at) { total += part_at(at); }
                return total;
            }
        }
        part total = part_at(static_cast<std::size_t>(std::countr_zero(bits)));
        const auto take = [&](std::size_t at) {
            total = rules::combine(how_, std::move(total), part_at(at));
        };
        if (bits == whole_block) {
            for (std::size_t at = 1; at < block_rows; ++at) { take(at); }
        } else {
            for_each_bit(bits & (bits - 1), take);
        }
        return total;
    }

    Fold how_;
    object_buffer<chunk_parts> chunks_;
};

} // namespace tessera::detail
