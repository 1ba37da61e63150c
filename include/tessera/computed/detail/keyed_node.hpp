// Follows a key for each entity, on behalf of a sorted group or an index.
#pragma once

#include <tessera/computed/detail/block_entries.hpp>
#include <tessera/computed/detail/comparable.hpp>
#include <tessera/computed/detail/recycler.hpp>
#include <tessera/computed/detail/sorted_list.hpp>

namespace tessera::detail {

template <class Key>
class keyed_node : public sweeping_node<computed_node> {
    static_assert(!std::is_void_v<Key>, "tessera: the function of a sorted group or an index "
                                        "returns the entity's key");
    static_assert(is_copyable<Key>() && std::is_move_assignable_v<Key>,
                  "tessera: a key is copied and assigned, so return a value with no reference or "
                  "const member, such as std::tuple{a, b} in place of std::tie(a, b)");
    static_assert(!hides_view<>::holds<Key>,
                  "tessera: this key has a view whose contents cannot be copied; return a key that "
                  "owns them, such as a std::string or a std::vector");

protected:
    using entry = keyed_entity<Key>;

    keyed_node(world_state& state, const group_source& source, slice<const term_entry> terms)
        : sweeping_node{state, source, terms}, recycled_{state.memory}, entries_{state.memory} {}
    ~keyed_node() = default;

    [[nodiscard]] recycler& recycled() noexcept { return recycled_; }

    /// A function that reads other entities needs nothing more kept.
    using kept_visits = nothing_kept;

    /// Returns the entries that have left and joined since the last call. With `kept_visits`,
    /// `offer(keys, first, entry)` is to add one to the row's, which are `keys` from `first` on.
    template <class RowsOf, class SameKey, class Offer, class... Kept>
    block_entries<entry>& gather(refresh_request request, const RowsOf& rows_of,
                                 const SameKey& same_key, [[maybe_unused]] const Offer& offer,
                                 Kept&... /*kept*/) {
        const auto same = [&](const entry& a, const entry& b) {
            return a.handle == b.handle && same_key(a.key, b.key);
        };
        entries_.begin(request.failed);
        sweep(request, [&](const stale_blocks& stale) {
            if (!stale.home) { return entries_.clear(stale); }
            if constexpr (sizeof...(Kept) == 0) {
                replace_rows(stale, rows_of(stale), same);
            } else {
                replace_visits(stale, rows_of(stale), same, offer);
            }
        });
        entries_.drop_moves(same);
        return entries_;
    }

private:
    template <class KeyOf, class Same>
    void replace_rows(const stale_blocks& stale, const KeyOf& key_of, const Same& same) {
        const auto entry_of = [&, handles = stale.home.entities()](row_index row) {
            return completed({key_of(row), handles[row]});
        };
        for_each_bit(stale.blocks, [&](block_index block) {
            entries_.replace(stale.index, block, stale.rows_in(block), entry_of, same);
        });
    }

    /// The sources of one target lie scattered over many blocks, so it goes by single rows.
    template <class VisitRow, class Same, class Offer>
    void replace_visits(const stale_blocks& stale, const VisitRow& visit_row, const Same& same,
                        const Offer& offer) {
        const auto append = [&](row_index row, object_buffer<entry>& out) {
            visit_row(row, [&, first = out.size()](Key key) {
                offer(out, first, completed({std::move(key), stale.home.entities()[row]}));
            });
        };
        for_each_bit(stale.blocks, [&](block_index block) {
            const std::uint64_t renewed = stale.stale_rows_in(block);
            entries_.replace(stale.index, block, renewed, stale.rows_in(block) & ~renewed, append,
                             same);
        });
    }

    TESSERA_DETAIL_INLINE entry completed(entry made) {
        if constexpr (is_comparable<Key>()) {
            if (!known_equal(made.key, made.key)) [[unlikely]] { refuse_key(made.handle); }
        }
        if constexpr (has_copyable_views<Key>) { made.views = view_copy::of(made.key, recycled_); }
        return made;
    }

    [[noreturn]] TESSERA_DETAIL_COLD static void refuse_key(entity owner) {
        fail({"the key of ", owner, " is not equal to itself, so it has no place in a group"},
             "Have the key function turn NaN into a number, or leave such entities out.");
    }

    recycler recycled_;
    block_entries<entry> entries_;
};

} // namespace tessera::detail
