// The state behind a replica: its connection, and the way from a packet to the world.
#pragma once

#include <tessera/replicate/detail/world_updater.hpp>

namespace tessera::detail::net {

class receiver : pinned {
public:
    receiver(world_state& state, const schema& types)
        : world_{state}, types_{state, types}, record_{state.memory, types_},
          reader_{state.memory, types_, record_.values}, updater_{state, record_},
          answer_{&state.memory}, ended_{state.memory} {}

    packet_result apply(byte_span message) {
        require_free(open_state(), "applied a packet");
        opened_message opened;
        if (packet_result result = open_message(message, types_.hash(), opened); !result) {
            return result;
        }
        if (opened.end.kind > message_kind::packet) { return damaged("it is not a packet"); }
        if (!is_of_this_connection(opened.end)) {
            return {packet_error::other_connection,
                    "The packet is from another connection. To join again, reset the replica or "
                    "make a new one, and have the server add a new peer."};
        }
        if (opened.end.number < applied_.end) { return {}; }

        byte_reader in{opened.contents};
        const tick now = read_integer(in, counter_bytes);
        if (now < now_) { return damaged("it is of an earlier tick than the packet before it"); }
        const char* const fault = reader_.read(in, now, [&](std::uint32_t slot) {
            const received_slot* const held = record_.find(slot);
            return held != nullptr ? &held->values : nullptr;
        });
        if (fault != nullptr) { return damaged(fault); }

        warn_if_undone();
        connection_ = opened.end.connection;
        now_ = now;
        applied_.advance_to(opened.end.number);
        record_.take(reader_, now);
        applied_.recent |= 1U;
        update_world();
        return {};
    }

    void write_acknowledgement(std::vector<std::byte>& out) {
        answer_.clear();
        answer_.write(format_version);
        answer_.write(applied_.recent);
        seal(out, answer_,
             {message_kind::acknowledgement, types_.hash(), connection_, applied_.end});
    }

    void reset(peer expected) {
        require_free(open_state(), "reset a replica");
        if (applied_.end != 0) { ended_.push_back(connection_); }
        record_.retire_all();
        record_.values.forget_old(now_ + remembered_ticks);
        connection_ = expected;
        applied_ = {};
        now_ = 0;
        update_world();
    }

    [[nodiscard]] const world_updater& handles() const {
        static_cast<void>(open_state());
        return updater_;
    }

private:
    [[nodiscard]] world_state& open_state() const { return world_.state("a replica"); }

    [[nodiscard]] bool is_of_this_connection(const trailer& end) const noexcept {
        if (applied_.end != 0) { return end.connection == connection_; }
        return end.kind == message_kind::opening_packet && !contains(ended_, end.connection) &&
               (connection_ == peer{} || end.connection == connection_);
    }

    void warn_if_undone() const {
        const world_state& state = open_state();
        if (applied_.end != 0 && state.replaced_at > updated_at_ &&
            state.restored_moment <= updated_at_) {
            state.warnings.warn({"a replica's world was restored or loaded to before its last "
                                 "packet, and what that undid will not be sent again"},
                                "Restore it only to a snapshot taken since the last apply, or join "
                                "again with a fresh world.");
        }
    }

    void update_world() {
        updater_.update();
        updated_at_ = open_state().clock.tick();
        settle(open_state());
    }

    world_link world_;
    travelling_types types_;
    received_world record_;
    record_reader reader_;
    world_updater updater_;
    byte_writer answer_;
    buffer<peer> ended_; ///< the connections that `reset` has ended
    peer connection_{};
    applied_packets applied_;
    tick now_ = 0;
    stamp updated_at_ = 0;
};

} // namespace tessera::detail::net
