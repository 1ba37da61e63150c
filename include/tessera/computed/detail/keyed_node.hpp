// Follows a key for each entity, on behalf of a sorted group or an index.
#pragma once

#include <tessera/computed/detail/block_entries.hpp>
#include <tessera/computed/detail/comparable.hpp>
#include <tessera/computed/detail/recycler.hpp>
#include <tessera/computed/detail/sorted_list.hpp>
#include <tessera/computed/detail/visit_entries.hpp>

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

    /// Returns the entries that have left and joined since the last call.
    template <class RowsOf, class SameKey, class Offer>
    block_entries<entry>& gather(refresh_request request, const RowsOf& rows_of,
                                 const SameKey& same_key, const Offer& /*offer*/) {
        entries_.begin(request.failed);
        sweep(request, [&](const stale_blocks& stale) {
            if (!stale.home) { return entries_.clear(stale); }
            const auto key_of = rows_of(stale);
            const auto entry_of = [&](row_index row) {
                return completed({key_of(row), stale.home.entities()[row]});
            };
            const auto same = [&](const entry& a, const entry& b) {
                return a.handle == b.handle && same_key(a.key, b.key);
            };
            for_each_bit(stale.blocks, [&](block_index block) {
                entries_.replace(stale.index, block, stale.rows_in(block), entry_of, same);
            });
        });
        return entries_;
    }

    /// The same for a function that reads other entities. `offer(keys, first, entry)` is to add an
    /// entry to the row's, which are those of `keys` from `first` on.
    using kept_visits = visit_entries<entry>;
    template <class VisitsOf, class SameKey, class Offer>
    kept_visits& gather(refresh_request request, const VisitsOf& visits_of, const SameKey& same_key,
                        const Offer& offer, kept_visits& kept) {
        const auto same = [&](const entry& a, const entry& b) {
            return a.handle == b.handle && same_key(a.key, b.key);
        };
        kept.begin(request.failed);
        sweep(request, [&](const stale_blocks& stale) {
            if (!stale.home) {
                return kept.replace(stale, [](row_index /*row*/) {}, same);
            }
            const auto visit_row = visits_of(stale);
            const auto join_row = [&](row_index row) {
                visit_row(row, [&, first = kept.joining.size()](Key key) {
                    offer(kept.joining, first,
                          completed({std::move(key), stale.home.entities()[row]}));
                });
            };
            kept.replace(stale, join_row, same);
        });
        return kept;
    }

private:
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
