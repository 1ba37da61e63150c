// Scene changes as commands.
#pragma once

#include <tessera/command/commands.hpp>

namespace tessera::detail {

template <class Change>
struct deferred_command {
    static constexpr action does = action::other;
    using payload = Change;

    static bool apply(world_state& state, pending_entities& pending, entity /*target*/,
                      void* change) {
        return (*static_cast<Change*>(change))(state, pending);
    }
};

/// Records the change that `make` returns. It is built in place, since it may hold a large value.
template <class Make>
void defer_made(commands& later, std::initializer_list<entity> named, Make make) {
    using change = decltype(make());
    command_stream& stream = stream_of(later);
    for (const entity each : named) { stream.check_target(each); }
    stream.push(kind_of<deferred_command<change>>, {},
                ::new (stream.prepare<change>()) change(make()));
}

/// Records `change(state, pending)`, which returns false to count as skipped. Unlike
/// `commands::call`, it decides for itself what a dead entity means. `named` are those it uses.
template <class Change>
void defer(commands& later, std::initializer_list<entity> named, Change change) {
    defer_made(later, named, [&] { return std::move(change); });
}

} // namespace tessera::detail
