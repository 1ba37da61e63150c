// Kept events as a world holds them, with how far each reader has come.
#pragma once

#include <tessera/schedule/detail/padding.hpp>
#include <tessera/schedule/event_traits.hpp>
#include <tessera/storage/reflect.hpp>

#include <vector>

namespace tessera::detail {

struct reader_cursor {
    std::uint64_t reader = 0; ///< the key of its seat
    std::uint64_t position = 0;
};

/// Notes that a reader has had `count` more events.
void advance_cursor(std::pmr::vector<reader_cursor>& cursors, std::uint64_t reader,
                    std::size_t count);
/// Notes that the oldest `count` events have gone.
void rewind_cursors(std::pmr::vector<reader_cursor>& cursors, std::size_t count) noexcept;

/// The events of one type that some reader has yet to have. `Value` is the event, or a byte of it.
template <class Value>
struct event_log {
    event_log() = default;
    explicit event_log(memory_resource* memory) noexcept : cursors{memory}, values{memory} {}

    [[nodiscard]] std::size_t size() const noexcept { return values.size() / width; }

    [[nodiscard]] std::size_t position_of(std::uint64_t reader) const noexcept {
        for (const reader_cursor& each : cursors) {
            if (each.reader == reader) { return smaller<std::size_t>(each.position, size()); }
        }
        return 0;
    }

    /// Drops the oldest events.
    void drop(std::size_t count) {
        if (count == 0) { return; }
        values.erase(values.begin(), values.begin() + static_cast<std::ptrdiff_t>(count * width));
        rewind_cursors(cursors, count);
    }

    std::uint64_t key = 0;                   ///< the hash of the event's name
    std::size_t width = 1;                   ///< how many values make one event
    std::pmr::vector<reader_cursor> cursors; ///< ascending by reader, and none at position zero
    std::pmr::vector<Value> values;
};

/// Its bytes mean the same to another process, and are equal for equal values.
template <class Event>
concept plain_event = std::is_trivially_copyable_v<Event> && !has_inside<is_address, Event>() &&
                      !has_inside<is_choice, Event>();

/// The resource that holds all kept events that are plain. Every schema can save it.
struct plain_event_logs {
    explicit plain_event_logs(memory_resource* memory) noexcept;
    /// Leaves out the empty logs, so that a snapshot allocates only if events are waiting.
    plain_event_logs(const plain_event_logs& other);
    plain_event_logs(plain_event_logs&& other) noexcept;
    plain_event_logs& operator=(const plain_event_logs&) = delete;
    ~plain_event_logs();

    std::pmr::vector<event_log<std::byte>> logs; ///< in no stated order
};

/// The resource for one type of any other kept events. A save whose schema lacks it shows this
/// name.
template <class Event>
struct kept_events_whose_type_needs_save_and_load_functions : event_log<Event> {
    using event_log<Event>::event_log;
};
template <class Event>
using typed_event_log = kept_events_whose_type_needs_save_and_load_functions<Event>;

} // namespace tessera::detail

template <class Event>
struct tessera::reflect<tessera::detail::typed_event_log<Event>> {
    using log_type = detail::event_log<Event>;
    static constexpr auto fields =
        tessera::fields(field("cursors", &log_type::cursors), field("events", &log_type::values));
};

#if !defined(TESSERA_COMPILED)
#include <tessera/schedule/detail/event_log.ipp>
#endif
