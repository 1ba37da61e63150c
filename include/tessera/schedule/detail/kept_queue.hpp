// Sends and reads the kept events of one type.
#pragma once

#include <tessera/schedule/detail/event_log.hpp>
#include <tessera/schedule/detail/event_readers.hpp>
#include <tessera/storage/detail/handles.hpp>

#include <bit>

namespace tessera::detail {

/// Knows the readers. The events are in a resource, which a restore may replace between any two
/// calls, and which systems on other threads share.
template <class Event>
class kept_queue : pinned {
public:
    static_assert(
        !std::is_same_v<Event, bool> && std::is_copy_constructible_v<Event> &&
            (plain_event<Event> || std::is_move_assignable_v<Event>),
        "tessera: a kept event is a copyable type other than bool, since snapshots copy it");

    explicit kept_queue(memory_resource& memory) noexcept : readers_{memory} {}

    /// The world's queue, which is made if need be.
    static kept_queue& of(world_state& state) {
        auto& found = state.attachments.get<kept_queue, Event>();
        if (found.state_ == nullptr) {
            require_unique_hash(state, type_of<Event>);
            state.resources.open(id_of(state, type_of<holder>)); // systems may be the first to send
            found.state_ = &state;
        }
        found.board_ = &schedule_board::of(state); // each binary that uses it has to hold it
        return found;
    }

    void attach(reader_seat& seat) { readers_.join(seat, *state_); }
    void detach(const reader_seat& seat) noexcept { readers_.leave(seat); }

    /// Moves from `sent`. If memory runs out, it takes none.
    void append(slice<Event> sent) {
        if (sent.empty()) { return; }
        const scoped_lock lock{board_->kept_events};
        log_type& log = open_log();
        // A damaged file may have put a reader past the end, where it would miss these.
        for (reader_cursor& each : log.cursors) {
            each.position = smaller<std::uint64_t>(each.position, log.size());
        }
        limit_backlog(log);
        if (const std::size_t more = sent.size() * log.width;
            more > log.values.capacity() - log.values.size()) {
            log.values.reserve(larger(log.values.size() + more, log.values.size() * 2));
        }
        for (Event& each : sent) {
            note_handles(each);
            if constexpr (plain_event<Event>) {
                log.values.resize(log.values.size() + sizeof(Event));
                put(log, log.size() - 1, each);
            } else {
                log.values.push_back(std::move(each));
            }
        }
    }

    /// Copies out the events that a reader has yet to have.
    void read(const reader_seat& seat, std::pmr::vector<Event>& out) {
        const scoped_lock lock{board_->kept_events};
        if (!has_events()) { return; }
        const log_type& log = open_log();
        const std::size_t shown = log.size() - (is_hiding() ? smaller(hidden_, log.size()) : 0);
        for (std::size_t at = log.position_of(seat.key); at < shown; ++at) {
            out.push_back(event_at(log, at));
        }
    }

    /// Notes that a reader has had `count` more.
    void advance(const reader_seat& seat, std::size_t count) {
        const scoped_lock lock{board_->kept_events};
        if (!has_events()) { return; }
        log_type& log = open_log();
        advance_cursor(log.cursors, seat.key, count);
        drop_what_all_have_had(log);
    }

    /// While the result lives, pending handles in events become real as their commands apply.
    subscription follow_commands() {
        if constexpr (has_handles<Event>) {
            return state_->resolved.subscribe([this](reference_visitor resolve) {
                if (!std::exchange(has_pending_, false) || !has_events()) { return; }
                log_type& log = open_log();
                for (std::size_t at = 0; at < log.size(); ++at) {
                    decltype(auto) each = event_at(log, at);
                    for_each_handle(each, resolve);
                    has_pending_ = has_pending_ || has_pending_handle(each);
                    if constexpr (plain_event<Event>) { put(log, at, each); }
                }
            });
        } else {
            return {};
        }
    }

private:
    using holder = std::conditional_t<plain_event<Event>, plain_event_logs, typed_event_log<Event>>;
    using log_type = event_log<std::conditional_t<plain_event<Event>, std::byte, Event>>;
    static constexpr std::string_view name = component_name<Event>();

    /// It leaves no stamp, so that a snapshot ring does not copy the resource again.
    [[nodiscard]] bool has_events() const noexcept {
        const auto* const found = find_own_resource<const holder>(*state_);
        if constexpr (plain_event<Event>) {
            for (std::size_t at = 0; found != nullptr && at < found->logs.size(); ++at) {
                if (found->logs[at].key == type_hash<Event>) { return found->logs[at].size() != 0; }
            }
            return false;
        } else {
            return found != nullptr && found->size() != 0;
        }
    }

    log_type& open_log() {
        auto& found = open_own_resource<holder>(*state_, &state_->memory);
        if constexpr (plain_event<Event>) {
            auto log = found.logs.begin();
            while (log != found.logs.end() && log->key != type_hash<Event>) { ++log; }
            if (log == found.logs.end()) {
                found.logs.emplace_back(&state_->memory).key = type_hash<Event>;
                log = found.logs.end() - 1;
            }
            if (log->width != sizeof(Event) && log->size() != 0) {
                state_->warnings.warn({"the saved events of type ", name,
                                       " were dropped, since its size has changed"},
                                      "Keep the type as it is for as long as such saves matter.");
                log->drop(log->size());
            }
            log->width = sizeof(Event);
            return *log;
        } else {
            return found;
        }
    }

    /// A copy of a plain event, or a reference to any other.
    static decltype(auto) event_at(auto& log, std::size_t at) noexcept {
        if constexpr (plain_event<Event>) {
            struct {
                std::byte bytes[sizeof(Event)];
            } raw{};
            std::memcpy(raw.bytes, &log.values[at * sizeof(Event)], sizeof(Event));
            return std::bit_cast<Event>(raw);
        } else {
            return log.values[at];
        }
    }

    static void put(event_log<std::byte>& log, std::size_t at, const Event& event) noexcept {
        const std::span<std::byte> place{&log.values[at * sizeof(Event)], sizeof(Event)};
        std::memcpy(place.data(), address_of(event), sizeof(Event));
        clear_padding(place, value_bits<Event>());
    }

    [[nodiscard]] bool is_hiding() const noexcept {
        return state_->progress.stages < hidden_until_;
    }

    /// An event with a pending handle, and those behind it, stay hidden until commands have
    /// applied.
    void note_handles([[maybe_unused]] Event& sent) {
        if constexpr (has_handles<Event>) {
            const bool is_pending = has_pending_handle(sent);
            has_pending_ = has_pending_ || is_pending;
            if (is_pending && state_->is(lock_frozen) && !is_hiding()) {
                hidden_ = 0;
                hidden_until_ = state_->progress.stages + 1;
            }
            ++hidden_;
        }
    }

    void drop_what_all_have_had(log_type& log) {
        std::size_t had_by_all = readers_.empty() ? 0 : log.size();
        for (const reader_seat* each : readers_) {
            had_by_all = smaller(had_by_all, log.position_of(each->key));
        }
        log.drop(had_by_all);
    }

    void limit_backlog(log_type& log) {
        if (log.size() == 0) { first_reader_.last_turn = state_->progress.frames; }
        if (readers_.empty()) { return log.drop(first_reader_.excess(*state_, log.size(), name)); }
        for (const reader_seat* each : readers_) {
            const std::size_t waiting = log.size() - log.position_of(each->key);
            advance_cursor(log.cursors, each->key, each->excess(*state_, waiting, name));
        }
        drop_what_all_have_had(log);
    }

    world_state* state_ = nullptr;
    schedule_board* board_ = nullptr;
    reader_list readers_;
    reader_seat first_reader_; ///< stands for the one that events wait for while there is none
    std::size_t hidden_ = 0;   ///< how many of the newest, until `hidden_until_` stages have ended
    std::uint64_t hidden_until_ = 0;
    bool has_pending_ = false;
};

} // namespace tessera::detail
