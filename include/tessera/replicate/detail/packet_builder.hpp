// Chooses the records of a packet, and shares them between peers that need the same.
#pragma once

#include <tessera/replicate/detail/peer_progress.hpp>

#include <functional>

namespace tessera::detail::net {

class packet_builder : pinned {
public:
    packet_builder(memory_resource& memory, const recorded_world& record)
        : record_{record}, common_{memory, record.types, record.values, false},
          owners_{memory, record.types, record.values, true}, slots_{memory}, rest_{&memory},
          shared_{&memory} {}

    std::function<float(peer, entity)> priority;

    /// `peers` is how many there are.
    void build(peer to, peer_progress& progress, std::size_t limit, std::size_t peers,
               std::vector<std::byte>& out) {
        const trailer end{progress.has_answered() ? message_kind::packet
                                                  : message_kind::opening_packet,
                          record_.types.hash(), to, progress.next_number()};
        const std::size_t room = limit - smaller(limit, header_size + trailer::size);
        rest_.clear();
        if (!progress.has_backlog) {
            const shared_part& shared = shared_part_for(progress, room, peers);
            if (shared.fits && write_owned(to, progress, shared, room)) {
                owners_.out.append_to(rest_);
                seal(out, rest_, end, shared.start.bytes(), shared.hash);
                return progress.note_sent(record_.now(), packet_scope::all_changes, {},
                                          record_.size());
            }
        }
        fill_backlog(to, progress);
        const bool is_all = write_backlog(to, progress, room);
        append_common(rest_);
        owners_.out.append_to(rest_);
        seal(out, rest_, end);
        if (is_all) { slots_.clear(); }
        progress.note_sent(record_.now(), is_all ? packet_scope::whole_backlog : packet_scope::part,
                           slots_.view(), record_.size());
    }

    /// Moves all that has changed for a peer into its backlog.
    void fill_backlog(peer to, peer_progress& progress) {
        progress.has_backlog = true;
        const auto owe = [&](std::uint32_t slot, bool may_be_had) {
            if (owed_slot* const owed = progress.owed.find(slot)) {
                const bool was_settled = is_settled(*owed, progress);
                owed->may_be_had = was_settled ? may_be_had : owed->may_be_had;
                owed->known = was_settled ? progress.covered : owed->known;
                owed->changed = record_.now();
            } else {
                progress.owed.add(slot, {progress.covered, record_.now(), may_be_had},
                                  priority_of(to, progress, slot), progress.next_number());
            }
        };
        for (const ended_stay& each : progress.sees.ended_since(progress.covered)) {
            if (progress.may_have_seen(each.entered, each.at)) { owe(each.slot, true); }
        }
        slots_.clear();
        progress.sees.append_changed(progress.covered, slots_);
        for (const std::uint32_t slot : slots_) {
            owe(slot, progress.may_have_seen(progress.sees.entered(slot), record_.now() + 1));
        }
        progress.covered = record_.now();
    }

    /// An audience is about to go, and another may get its address.
    void forget_shared() noexcept { shared_count_ = 0; }

private:
    static constexpr std::size_t header_size = 1 + counter_bytes;

    /// All that the common section depends on, within one tick.
    struct sharing_key {
        const audience* sees = nullptr;
        tick base = 0;
        tick earlier = 0;
        std::uint64_t sent = 0;
        std::size_t room = 0;

        friend bool operator==(const sharing_key&, const sharing_key&) = default;
    };
    struct owned_slot {
        peer owner;
        std::uint32_t slot;

        friend auto operator<=>(const owned_slot&, const owned_slot&) = default;
    };
    /// A packet up to the end of its common section.
    struct shared_part {
        explicit shared_part(memory_resource& memory) : start{&memory}, owned{memory} {}

        sharing_key key;
        bool fits = false;
        byte_writer start;
        stream_hash hash;
        buffer<owned_slot> owned; ///< the changed slots that have an owner
    };

    const shared_part& shared_part_for(const peer_progress& progress, std::size_t room,
                                       std::size_t peers) {
        if (std::exchange(shared_at_, record_.now()) != record_.now()) { forget_shared(); }
        const known_ticks known = progress.known(record_.now());
        const sharing_key key{
            &progress.sees, known.base,
            record_.types.rounded_field_count() != 0 ? known.earlier : 0,
            progress.sees.ended_since(known.base).empty() ? 0 : progress.hash_of_sent(), room};
        for (std::size_t i = 0; i < shared_count_; ++i) {
            if (shared_[i].key == key) { return shared_[i]; }
        }
        if (shared_count_ > peers) { forget_shared(); }
        if (shared_count_ == shared_.size()) { shared_.emplace_back(slots_.memory()); }
        shared_part& made = shared_[shared_count_];
        made.key = key;
        made.fits = write_changes(progress, made);
        ++shared_count_;
        return made;
    }

    /// Returns false if they do not fit.
    bool write_changes(const peer_progress& progress, shared_part& out) {
        const audience& sees = progress.sees;
        slots_.clear();
        sees.append_changed(out.key.base, slots_);
        for (const ended_stay& each : sees.ended_since(out.key.base)) {
            if (progress.may_have_seen(each.entered, each.at)) { slots_.push_back(each.slot); }
        }
        if (!std::is_sorted(slots_.begin(), slots_.end())) {
            std::sort(slots_.begin(), slots_.end());
        }
        out.owned.clear();
        common_.start(record_.now());

        for (const std::uint32_t slot :
             std::span{slots_.begin(), std::unique(slots_.begin(), slots_.end())}) {
            if (sees.entered(slot) == 0) {
                common_.write_gone(slot);
            } else {
                write_slot(common_, sees, slot, {out.key.base, out.key.earlier});
                if (record_[slot].owner != peer{}) {
                    out.owned.push_back({record_[slot].owner, slot});
                }
            }
            if (common_.is_over(out.key.room)) { return false; }
        }
        common_.finish();
        std::sort(out.owned.begin(), out.owned.end());
        out.start.clear();
        append_common(out.start);
        out.hash = {};
        out.hash.add(out.start.bytes());
        return true;
    }

    /// Returns false if they do not fit.
    bool write_owned(peer to, const peer_progress& progress, const shared_part& shared,
                     std::size_t room) {
        owners_.start(record_.now());
        const owned_slot* at =
            std::lower_bound(shared.owned.begin(), shared.owned.end(), owned_slot{to, 0});
        for (; at != shared.owned.end() && at->owner == to; ++at) {
            write_slot(owners_, progress.sees, at->slot, {shared.key.base, shared.key.earlier});
        }
        owners_.finish();
        return shared.start.bytes().size() - header_size + owners_.out.size() <= room;
    }

    /// Leaves the slots that it wrote in `slots_`, and returns whether they are all that is owed.
    /// The first is written whatever its size, or else it would never be.
    bool write_backlog(peer to, peer_progress& progress, std::size_t room) {
        common_.start(record_.now());
        owners_.start(record_.now());
        slots_.clear();
        bool fits = true;
        while (fits && progress.owed.choose(progress.next_number())) {
            const std::uint32_t slot = progress.owed.chosen();
            const std::pair before{common_.out.here(), owners_.out.here()};
            if (!write_owed(to, progress, slot)) {
                progress.owed.drop_chosen();
            } else if (common_.size() + owners_.size() > room && !slots_.empty()) {
                common_.out.go_back(before.first);
                owners_.out.go_back(before.second);
                fits = false;
            } else {
                progress.owed.find(slot)->may_be_had = true;
                slots_.push_back(slot);
                progress.owed.requeue_chosen(priority_of(to, progress, slot),
                                             progress.next_number());
            }
        }
        common_.finish();
        owners_.finish();
        return fits;
    }

    /// Returns false if the peer needs nothing of this slot after all.
    bool write_owed(peer to, const peer_progress& progress, std::uint32_t slot) {
        const owed_slot& owed = *progress.owed.find(slot);
        if (is_settled(owed, progress)) { return false; }
        if (progress.sees.entered(slot) == 0) {
            if (owed.may_be_had) { common_.write_gone(slot); }
            return owed.may_be_had;
        }
        const known_ticks known{larger(owed.known, progress.base()), 0};
        const bool wrote = write_slot(common_, progress.sees, slot, known);
        return (record_[slot].owner == to && write_slot(owners_, progress.sees, slot, known)) ||
               wrote;
    }

    bool write_slot(record_writer& section, const audience& sees, std::uint32_t slot,
                    known_ticks acknowledged) const {
        return section.write(slot, record_[slot].handle, record_[slot].values,
                             sees.known_of(slot, acknowledged));
    }

    [[nodiscard]] static bool is_settled(const owed_slot& owed,
                                         const peer_progress& progress) noexcept {
        return larger(owed.known, progress.base()) >= owed.changed;
    }

    [[nodiscard]] float priority_of(peer to, const peer_progress& progress,
                                    std::uint32_t slot) const {
        const bool is_asked =
            priority && !record_.types.is_resource_slot(slot) && progress.sees.entered(slot) != 0;
        return is_asked ? priority(to, record_[slot].handle) : 1;
    }

    void append_common(byte_writer& out) const {
        out.write(format_version);
        write_integer(out, record_.now(), counter_bytes);
        common_.out.append_to(out);
    }

    const recorded_world& record_;
    record_writer common_;
    record_writer owners_;
    buffer<std::uint32_t> slots_;
    byte_writer rest_; ///< the part of a packet that is not shared
    std::pmr::vector<shared_part> shared_;
    std::size_t shared_count_ = 0; ///< the rest of `shared_` only keep their memory
    tick shared_at_ = 0;
};

} // namespace tessera::detail::net
