// What a user can say about a type of event.
#pragma once

namespace tessera {

/// Specialise this with `static constexpr bool kept = true` to have each event wait until all its
/// readers have had it: through a pause, a rollback and a save.
template <class Event>
struct event_traits {};

namespace detail {
template <class Event>
concept kept_event = requires { requires event_traits<Event>::kept; };
} // namespace detail

} // namespace tessera
