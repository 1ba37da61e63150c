// Fills in the visits of rows, and finds out which of them differ.
#pragma once

#include <tessera/query/detail/visit_table.hpp>

namespace tessera::detail {

template <class Lazy>
TESSERA_DETAIL_BODY void basic_value_copies<Lazy>::clear() noexcept {
    for (const copy& each : to_destroy_) { destroy_values(*each.type, each.value); }
    to_destroy_.clear();
    bytes_.rewind();
}

template <class Lazy>
TESSERA_DETAIL_COLD_BODY basic_visit_table<Lazy>::~basic_visit_table() {
    for (of_chunk*& each : chunks_) { unmake(chunks_.memory(), each); }
}

template <class Lazy>
TESSERA_DETAIL_BODY void basic_visit_table<Lazy>::clear(chunk_ref home, block_index block,
                                                        std::uint64_t rows, stamp news) noexcept {
    for_each_bit(rows & matched(home, block), [&](row_index bit) {
        find(home)->matched.words[block] &= ~bit_of(bit);
        note_news(*find(home), block * block_rows + bit, news);
    });
}

template <class Lazy>
TESSERA_DETAIL_BODY auto basic_visit_table<Lazy>::make_room(const new_visits& row) -> of_chunk& {
    const row_ref at = row.at;
    if (find(at.home) == nullptr) {
        chunks_[at.home.index()] = make<of_chunk>(chunks_.memory(), chunks_.memory());
    }
    of_chunk& own = *find(at.home);
    own.row_news.pad_to(at.home.size(), 0);
    own.news.rows = own.row_news.data();
    own.ranges.pad_to(at.home.size(), {});
    own.rows = own.ranges.data();
    own.notes.pad_to(at.home.size(), {});

    // A row that outgrows its room moves to the end, with the visits that it has so far.
    const std::uint32_t room = larger(row.count * 2, 1U);
    const std::size_t first = has_several_ ? own.originals.size() / width_ : at.row;
    own.originals.pad_to((has_several_ ? first + room : at.home.size()) * width_, nullptr);
    own.values = own.originals.data();
    for (std::size_t value = 0; value < row.count * width_; ++value) {
        own.originals[first * width_ + value] =
            own.originals[own.ranges[at.row].first * width_ + value];
    }
    own.ranges[at.row].first = static_cast<std::uint32_t>(first);
    own.notes[at.row].room = room;
    return own;
}

template <class Lazy>
TESSERA_DETAIL_BODY void
basic_visit_table<Lazy>::show_copies(chunk_ref home, slice<const component_type* const> types,
                                     value_copies& copies) {
    of_chunk* const own = find(home);
    if (own == nullptr) { return; }
    own->shown.clear();
    own->shown.append(own->originals.view());
    own->values = own->shown.data();
    for (std::size_t term = 0; term < types.size(); ++term) {
        if (types[term] == nullptr) { continue; }
        const void** const values = own->shown.data() + term;
        for (block_index block = 0; block < home.rows().last_block(); ++block) {
            for_each_bit(
                own->matched.words[block] & home.rows().bits_in(block), [&](row_index bit) {
                    const auto [first, count] = own->ranges[block * block_rows + bit];
                    for (std::size_t visit = first; visit < first + count; ++visit) {
                        values[visit * width_] = copies.of(*types[term], values[visit * width_]);
                    }
                });
        }
    }
}

TESSERA_DETAIL_BODY void for_each_candidate(const store& data, const filter& wanted,
                                            function_ref<void(chunk_ref)> visit) {
    for (const archetype_entry& entry : wanted.candidates(data)) {
        if (filter::admits(wanted.judge(data, entry), *entry.type)) {
            archetype_ref{*entry.type}.for_each_chunk(visit);
        }
    }
}

#if defined(TESSERA_COMPILED)
template class basic_value_copies<lazy>;
template class basic_visit_table<lazy>;
#endif

} // namespace tessera::detail
