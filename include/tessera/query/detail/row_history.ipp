// Compares the stale blocks of a chunk with what they held.
#pragma once

#include <tessera/query/detail/row_history.hpp>

namespace tessera::detail {

template <class Lazy>
TESSERA_DETAIL_COLD_BODY basic_row_history<Lazy>::~basic_row_history() {
    for (of_chunk*& each : chunks_) { unmake(chunks_.memory(), each); }
}

template <class Lazy>
TESSERA_DETAIL_BODY void basic_row_history<Lazy>::include(id_span ids) {
    for (const component_id id : ids) {
        if (!contains(ids_, id)) { ids_.push_back(id); }
    }
}

template <class Lazy>
TESSERA_DETAIL_BODY void basic_row_history<Lazy>::begin_round(bool forget, const filter& wanted,
                                                              std::size_t chunk_limit) {
    chunks_.pad_to(chunk_limit, nullptr);
    round_ += forget ? 2 : 1;
    if (!forget) { return; }
    include(wanted.all);
    include(wanted.none);
    for (const id_span group : wanted.any) { include(group); }
}

template <class Lazy>
inline auto basic_row_history<Lazy>::enter(chunk_ref home) -> of_chunk& {
    of_chunk*& own = chunks_[home.index()];
    if (own == nullptr) { own = make<of_chunk>(chunks_.memory(), chunks_.memory()); }
    if (own->round + 1 != round_ || own->archetype_hash != home.owner().raw().hash) {
        own->entities.clear();
    }
    own->round = round_;
    own->archetype_hash = home.owner().raw().hash;
    return *own;
}

/// One bit for each of up to 64 places at which two lists differ.
[[nodiscard]] inline std::uint64_t differing(const entity* a, const entity* b,
                                             row_index count) noexcept {
    // A byte for each first, since compilers vectorise that, and not the shifting in of bits.
    std::uint8_t flags[block_rows] = {};
    for (row_index at = 0; at < count; ++at) {
        const std::uint64_t bits = a[at].bits() ^ b[at].bits();
        flags[at] = static_cast<std::uint32_t>(bits | bits >> 32U) != 0 ? 1 : 0;
    }
    std::uint64_t found = 0;
    for (row_index first = 0; first < block_rows; first += 8) {
        std::uint64_t eight = 0;
        for (row_index at = 0; at < 8; ++at) {
            eight |= std::uint64_t{flags[first + at]} << 8 * at;
        }
        found |= eight * 0x0102040810204080U >> 56U << first; // gathers each byte's low bit
    }
    return found;
}

template <class Lazy>
TESSERA_DETAIL_BODY std::uint64_t basic_row_history<Lazy>::compare(chunk_ref home, stamp since,
                                                                   row_mask& changed) {
    of_chunk& own = enter(home);
    std::uint64_t blocks = stale_rows{home.handles(), since}.blocks(home.size());
    if (const auto known = static_cast<row_index>(own.entities.size()); known < home.size()) {
        blocks |= row_range{known / block_rows, home.rows().last_block()}.bits_in(0);
    }
    own.entities.pad_to(home.size(), {});
    own.entities.set_size(home.size());
    const std::size_t words = ids_.size() + 1;
    own.shown.pad_to(home.rows().last_block() * words, 0);

    for_each_bit(blocks, [&](block_index block) {
        const row_index first = block * block_rows;
        const entity* const now = home.entities().data() + first;
        entity* const before = own.entities.data() + first;
        const std::uint64_t bits = differing(before, now, smaller(block_rows, home.size() - first));
        for_each_bit(bits, [&](row_index at) { before[at] = now[at]; });
        changed.words[block] = bits;
    });
    for (std::size_t word = 0; word < words && blocks != 0; ++word) {
        const column_ref values = word == 0 ? home.handles() : home.find(ids_[word - 1]);
        for_each_bit(blocks, [&](block_index block) {
            const std::uint64_t shown =
                values ? presence{values, ignore_enable_bits_ && word != 0}.bits(block) : 0;
            changed.words[block] |=
                (std::exchange(own.shown[block * words + word], shown) ^ shown) &
                home.rows().bits_in(block);
        });
    }
    for_each_bit(blocks, [&](block_index block) {
        if (changed.words[block] == 0) { blocks &= ~bit_of(block); }
    });
    return blocks;
}

#if defined(TESSERA_COMPILED)
template class basic_row_history<lazy>;
#endif

} // namespace tessera::detail
