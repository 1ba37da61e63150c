// The state behind a replicator: its peers, and the record of the world that they share.
#pragma once

#include <tessera/replicate/detail/packet_builder.hpp>
#include <tessera/replicate/detail/recorder.hpp>

#if !defined(TESSERA_DETAIL_SINGLE_HEADER)
#include <tessera/snapshot/detail/between_changes.hpp>
#endif

#include <list>
#include <map>

namespace tessera::detail::net {

class sender : pinned {
public:
    /// `last_peer` is the number before that of the first.
    sender(world_state& state, const schema& types, std::uint32_t last_peer)
        : world_{state}, types_{state, types}, record_{state.memory, types_},
          recorder_{state, types_, record_}, builder_{state.memory, record_},
          everyone_{state.memory, record_, nullptr}, groups_{&state.memory}, peers_{&state.memory},
          last_peer_{last_peer} {}

    /// A null group means every entity.
    peer add_peer(const entity_group* group) {
        world_state& state = idle_state();
        audience& sees = group != nullptr ? audience_for(*group) : everyone_;
        peer added{};
        while (added == peer{} || peers_.contains(added)) { added = peer{++last_peer_}; }
        peers_.try_emplace(added, state.memory, sees);
        return added;
    }

    bool remove_peer(peer leaving) {
        static_cast<void>(idle_state());
        if (peers_.erase(leaving) == 0) { return false; }
        builder_.forget_shared();
        groups_.remove_if([&](const audience& group) {
            return std::ranges::none_of(peers_,
                                        [&](const auto& at) { return &at.second.sees == &group; });
        });
        return true;
    }

    void set_owner(entity owned, peer owner) {
        if (!is_alive(idle_state(), owned)) { refuse_dead("set_owner", owned); }
        if (owner != peer{}) { static_cast<void>(progress_of(owner, "set_owner")); }
        recorder_.set_owner(owned, owner);
    }

    void set_priority(std::function<float(peer, entity)> priority) {
        static_cast<void>(idle_state());
        builder_.priority = std::move(priority);
    }

    void write_packet(peer to, std::size_t limit, std::vector<std::byte>& out) {
        world_state& state = idle_state();
        require_unfrozen(state, "made a packet");
        require_between_changes(state, "made into a packet");
        peer_progress& progress = progress_of(to, "packet_for");
        const scoped_count busy{calls_};
        finish_interrupted(state);
        progress.sees.refresh_group();

        const pass_lock lock{state};
        recorder_.catch_up();
        progress.sees.catch_up();
        forget_old_stays(everyone_);
        forget_old_stays(progress.sees);

        builder_.build(to, progress, limit, peers_.size(), out);
        if (out.size() > limit) {
            state.warnings.warn({"a packet has ", out.size(), " bytes, over its limit of ", limit,
                                 ", since one entity's update is never split"},
                                "Raise the limit, or spread the values over several entities.");
        }
    }

    packet_result acknowledge(peer from, byte_span message) {
        static_cast<void>(idle_state());
        opened_message opened;
        if (packet_result result = open_message(message, types_.hash(), opened); !result) {
            return result;
        }
        if (opened.end.kind != message_kind::acknowledgement || opened.contents.size() != 8) {
            return damaged("it is not an acknowledgement");
        }
        const applied_packets applied{opened.end.number,
                                      byte_reader{opened.contents}.read<std::uint64_t>()};
        const bool is_blank = opened.end.connection == peer{} && applied.end == 0;
        const auto found = peers_.find(from);
        if (found == peers_.end() || (opened.end.connection != from && !is_blank)) {
            return {
                packet_error::other_connection,
                "The acknowledgement is from another connection, or its peer has been removed."};
        }
        if (applied.end > found->second.next_number()) {
            return damaged("it names a packet that was never made");
        }
        found->second.acknowledge(applied);
        return {};
    }

private:
    [[nodiscard]] world_state& idle_state() const {
        if (calls_ != 0) {
            fail({"a replicator was used by a callback while it was making a packet"},
                 "Make the call after packet_for has returned.");
        }
        return world_.state("a replicator");
    }

    [[nodiscard]] peer_progress& progress_of(peer wanted, const char* call) {
        const auto found = peers_.find(wanted);
        if (found == peers_.end()) {
            fail({call, " was given a peer that this replicator does not have"},
                 "Use what add_peer returned, until remove_peer.");
        }
        return found->second;
    }

    audience& audience_for(const entity_group& group) {
        if (&handle_access::node(group).state() != world_.unchecked()) {
            fail({"add_peer was given a group of another world"},
                 "Make the group and the replicator in the same world.");
        }
        for (audience& each : groups_) {
            if (each.is_for(group)) { return each; }
        }
        return groups_.emplace_back(world_.unchecked()->memory, record_, &group);
    }

    /// A peer that has not acknowledged those stays gets them in its backlog, which holds a slot
    /// once however often it is reused. So a silent peer costs no more than the world's size.
    void forget_old_stays(audience& of) {
        const tick until = of.excess_until();
        if (until == 0) { return; }
        for (auto& [each, progress] : peers_) {
            if (&progress.sees == &of && progress.covered < until && progress.next_number() != 0) {
                builder_.fill_backlog(each, progress);
            }
        }
        of.forget_until(until);
    }

    world_link world_;
    travelling_types types_;
    recorded_world record_;
    recorder recorder_;
    packet_builder builder_;
    audience everyone_;
    std::pmr::list<audience> groups_;
    std::pmr::map<peer, peer_progress> peers_;
    std::uint32_t last_peer_;
    std::uint32_t calls_ = 0;
};

} // namespace tessera::detail::net
