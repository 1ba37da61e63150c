// What the host and the plug-in agree on.
#pragma once

#include <tessera/computed.hpp>
#include <tessera/tessera.hpp>

#include <string>

namespace game {

namespace ts = tessera;

struct position {
    int x = 0;
};
struct label {
    std::string text;
};
struct poisoned {
    int turns = 0;
};
struct score {
    int points = 0;
};

/// The plug-in's one export returns this.
struct plugin_calls {
    void (*set_failure_handler)(ts::failure_handler);
    void (*release)(ts::world&);

    /// Uses the shared types above.
    ts::entity (*spawn)(ts::world&, int x, const char* text);
    void (*advance)(ts::world&);
    void (*record_poison)(ts::commands&, ts::entity);
    ts::subscription (*score_arrivals)(ts::world&);
    void (*add_system)(ts::schedule&);
    /// Sends a `score` as an event, clones the entity, and counts positions with a computed.
    std::size_t (*use_features)(ts::world&, ts::entity);
    void (*set_parent)(ts::world&, ts::entity child, ts::entity parent);

    /// Uses a plain type of its own. Returns the new total.
    int (*add_mana)(ts::world&, ts::entity, int amount);
    /// Uses types of its own that need its code, or that no other binary can name.
    void (*equip)(ts::world&, ts::entity, int which);
    void (*unequip)(ts::world&, ts::entity);
    /// Uses a type whose size the two disagree on.
    bool (*add_assorted)(ts::world&, ts::entity);
    void (*misjudge_event)(ts::world&);
    void (*misjudge)(ts::world&);
};

inline constexpr int kinds_of_equipment = 6;

} // namespace game

template <>
struct tessera::component_traits<game::poisoned> {
    static constexpr auto storage = tessera::storage::sparse;
};
