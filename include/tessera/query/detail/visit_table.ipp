// Fills in the visits of rows, and finds out which of them differ.
#pragma once

#include <tessera/query/detail/visit_table.hpp>

namespace tessera::detail {

TESSERA_DETAIL_BODY void value_copies::replace(slice<const component_type* const> types,
                                               const void** values) {
    for (std::size_t at = 0; at < types.size(); ++at) {
        const component_type* const type = types[at];
        if (type == nullptr || values[at] == nullptr) { continue; }
        void* const made = bytes_.allocate(type->size, type->alignment);
        if (type->destroy != nullptr) { to_destroy_.make_room(1); }
        copy_value(*type, made, values[at]);
        if (type->destroy != nullptr) { to_destroy_.push_back({type, made}); }
        values[at] = made;
    }
}

TESSERA_DETAIL_BODY void value_copies::clear() noexcept {
    for (const copy& each : to_destroy_) { destroy_values(*each.type, each.value); }
    to_destroy_.clear();
    bytes_.rewind();
}

TESSERA_DETAIL_COLD_BODY visit_table::~visit_table() {
    for (of_chunk*& each : chunks_) { unmake(chunks_.memory(), each); }
}

TESSERA_DETAIL_BODY void visit_table::add(slice<const far_value> visit, const round& stamps) {
    ++found_visits_;
    for (std::size_t term = 0; term < width_; ++term) {
        const far_value& found = visit[term];
        found_.push_back(found.get());
        found_hash_ = hash_mix(found_hash_ + 1, found.owner().bits());
        if (!found.values) { continue; }
        note_column(found, term);
        const stamp_track* const track = found.values.raw().stamps(stamp_written);
        if (track != nullptr && track->latest.get() > stamps.since &&
            found.values.id() != entity_column_id) {
            found_written_ = larger(found_written_, track->of(found.at.row));
        }
    }
}

TESSERA_DETAIL_BODY void visit_table::set(row_ref at, const round& stamps) {
    const std::uint32_t visits = std::exchange(found_visits_, 0);
    if (visits == 0) { return clear(at.home, at.row / block_rows, bit_of(at.row), stamps.news); }

    of_chunk& own = make_room(at, visits);
    const void** out = own.originals.data() + own.ranges[at.row].first * width_;
    for (const void* const value : found_) { *out++ = value; }
    found_.clear();
    own.ranges[at.row].count = visits;

    const std::uint64_t hash =
        hash_mix(std::exchange(found_hash_, 0), at.home.entities()[at.row].bits());
    const stamp written = std::exchange(found_written_, 0);
    const bool is_same = std::exchange(own.notes[at.row].hash, hash) == hash &&
                         own.matched.test(at.row) && !stamps.is_all_new;
    own.matched.words[at.row / block_rows] |= bit_of(at.row);
    // A write keeps its own stamp, so that a pass does not hear of what it wrote itself.
    if (!is_same || written > stamps.since) {
        note_news(own, at.row, is_same ? written : stamps.news);
    }
}

TESSERA_DETAIL_BODY void visit_table::clear(chunk_ref home, block_index block, std::uint64_t rows,
                                            stamp news) noexcept {
    for_each_bit(rows & matched(home, block), [&](row_index bit) {
        find(home)->matched.words[block] &= ~bit_of(bit);
        note_news(*find(home), block * block_rows + bit, news);
    });
}

inline visit_table::of_chunk& visit_table::make_room(row_ref at, std::uint32_t visits) {
    if (find(at.home) == nullptr) {
        chunks_.pad_to(at.home.index() + 1, nullptr);
        chunks_[at.home.index()] = make<of_chunk>(chunks_.memory(), chunks_.memory());
    }
    of_chunk& own = *find(at.home);
    own.ranges.pad_to(at.home.size(), {});
    own.notes.pad_to(at.home.size(), {});
    if (visits > own.notes[at.row].room) {
        const std::size_t first = has_several_ ? own.originals.size() / width_ : at.row;
        const std::uint32_t room = std::bit_ceil(visits);
        own.originals.pad_to((has_several_ ? first + room : at.home.size()) * width_, nullptr);
        own.ranges[at.row].first = static_cast<std::uint32_t>(first);
        own.notes[at.row].room = room;
    }
    own.rows = own.ranges.data();
    own.values = own.originals.data();
    return own;
}

inline void visit_table::note_column(const far_value& found, std::size_t term) {
    const std::size_t place = found.at.home.index() * width_ + term;
    is_noted_.pad_to(place + 1, false);
    if (is_noted_[place]) { return; }
    columns_.push_back({found.at.home.index(), found.values.id(), found.values.raw().data});
    is_noted_[place] = true;
}

inline void visit_table::note_news(of_chunk& own, row_index row, stamp news) noexcept {
    own.notes[row].news = larger(own.notes[row].news, news);
    own.news.put_alone(row, news);
    latest_ = larger(latest_, news);
}

TESSERA_DETAIL_BODY bool visit_table::have_columns_moved() const noexcept {
    for (const noted_column& each : columns_) {
        const chunk_ref home =
            each.home < chunk_index_limit(state_) ? chunk_at(state_, each.home) : chunk_ref{};
        const column_ref values = home ? home.find(each.id) : column_ref{};
        if (!values || values.raw().data != each.data) { return true; }
    }
    return false;
}

TESSERA_DETAIL_BODY void visit_table::forget_columns() noexcept {
    columns_.clear();
    is_noted_.clear();
    // An exception may have left a row half gathered.
    found_.clear();
    found_visits_ = 0;
    found_hash_ = found_written_ = 0;
}

TESSERA_DETAIL_BODY void visit_table::show_copies(chunk_ref home,
                                                  slice<const component_type* const> types,
                                                  value_copies& copies) {
    of_chunk* const own = find(home);
    if (own == nullptr) { return; }
    own->shown.clear();
    own->shown.append(own->originals.view());
    own->values = own->shown.data();
    for (block_index block = 0; block < home.rows().last_block(); ++block) {
        for_each_bit(own->matched.words[block] & home.rows().bits_in(block), [&](row_index bit) {
            const auto [first, count] = own->ranges[block * block_rows + bit];
            for (std::size_t visit = first; visit < first + count; ++visit) {
                copies.replace(types, &own->shown[visit * width_]);
            }
        });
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

} // namespace tessera::detail
