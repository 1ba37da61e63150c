// A schema with every sort of type that travels, and a way to compare the two ends. It does not
// need Catch2, since the fuzzers use it too.
#pragma once

#include <tessera/replicate.hpp>

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace replicated {

namespace ts = tessera;

struct place {
    float x = 0;
    double y = 0;
    int floor = 0;
};
struct health {
    int points = 0;
};
struct frozen {};
struct burning {
    char heat = 0;
    int left = 0;
};
struct aim {
    ts::entity at;
};
struct squad {
    std::string motto;
    std::vector<ts::entity> members;
    std::optional<bool> is_ready;
    std::map<int, std::vector<frozen>> drills;
};
struct note {
    std::string text;
};
struct purse {
    float gold = 0;
};
struct brain {
    int plan = 0;
};
struct rules {
    int round = 0;
    ts::entity leader;
};
struct likes {
    int much = 0;
    ts::entity because;
};
struct knows {};
struct follows {};

} // namespace replicated

template <>
struct tessera::component_traits<replicated::burning> {
    static constexpr auto storage = tessera::storage::sparse;
};
template <>
struct tessera::relation_traits<replicated::follows> {
    static constexpr bool exclusive = true;
};

namespace replicated {

using bytes = std::vector<std::byte>;

inline const ts::schema& types() {
    static const ts::schema all = [] {
        ts::schema made;
        made.add_fields<place>("place").precision<place>(0.25).precision<place>("y", 0.5);
        made.add_fields<purse>("purse").precision<purse>(1).owner_only<purse>();
        made.add<health>("health").add<frozen>("frozen").add<burning>("burning").add<aim>("aim");
        made.add_fields<squad>("squad").add_fields<rules>("rules");
        made.add<brain>("brain").never_sent<brain>();
        made.add<note>(
            "note", 1,
            [](const note& value, ts::byte_writer& out) { out.write_string(value.text); },
            [](ts::byte_reader& in) { return note{std::string{in.read_string()}}; });
        made.add<likes>("likes").add_relation<likes>("liking");
        made.add_relation<knows>("knows").add_relation<follows>("follows");
        return made;
    }();
    return all;
}

/// Every entity but those that hold links.
inline std::vector<ts::entity> entities_of(ts::world& world) {
    std::vector<ts::entity> all;
    ts::query<ts::without<ts::link<likes>, ts::link<knows>>>{world, {true, true, true}}.each(
        [&](ts::entity each) { all.push_back(each); });
    std::ranges::sort(all);
    return all;
}

/// An entity as text.
struct portrait {
    std::string values;  ///< what does not depend on other entities
    std::string handles; ///< the rest, with the server's handles
    friend bool operator==(const portrait&, const portrait&) = default;
};
/// By the server's handle. The null handle stands for the resources.
using picture = std::map<ts::entity, portrait>;

/// Draws what a peer should have of a server's world, or what a client has.
class painter {
public:
    /// `on_server` gives the null handle for an entity that is left out.
    painter(ts::world& world, std::function<ts::entity(ts::entity)> on_server,
            std::function<bool(ts::entity)> shows_purse)
        : world_{world}, on_server_{std::move(on_server)}, shows_purse_{std::move(shows_purse)} {}

    picture paint() {
        picture all;
        for (const ts::entity each : entities_of(world_)) {
            if (const ts::entity known = on_server_(each)) { all[known] = paint(each); }
        }
        if (const auto* const found = world_.try_resource<const rules>()) {
            all[{}] = {std::to_string(found->round), text_of(found->leader)};
        }
        return all;
    }

private:
    std::string text_of(ts::entity e) const {
        return ' ' + std::to_string(world_.alive(e) ? on_server_(e).bits() : 0);
    }

    template <class T>
    const T* mention(ts::entity e, const char* name) {
        const T* const found = world_.try_get<const T>(e);
        if (found != nullptr) {
            now_.values += (world_.enabled<T>(e) ? " +" : " -") + std::string{name};
        }
        return found;
    }
    void list(const char* name, const auto& range) {
        now_.handles += name;
        for (const ts::entity each : range) {
            if (on_server_(each)) { now_.handles += text_of(each); }
        }
    }

    portrait paint(ts::entity e) {
        using std::to_string;
        now_ = {world_.enabled(e) ? "on" : "off", ""};
        std::string& out = now_.values;
        mention<frozen>(e, "frozen");
        mention<ts::prefab>(e, "prefab");
        if (const auto* p = mention<place>(e, "place")) {
            out += to_string(p->x) + ' ' + to_string(p->y) + ' ' + to_string(p->floor);
        }
        if (const auto* p = mention<health>(e, "health")) { out += to_string(p->points); }
        if (const auto* p = mention<burning>(e, "burning")) { out += to_string(p->left); }
        if (const auto* p = mention<note>(e, "note")) { out += p->text; }
        if (const auto* p = mention<ts::name>(e, "name")) { out += p->text(); }
        if (const auto* p = shows_purse_(e) ? mention<purse>(e, "purse") : nullptr) {
            out += to_string(p->gold);
        }
        if (const auto* p = mention<aim>(e, "aim")) { now_.handles += text_of(p->at); }
        if (const auto* p = mention<squad>(e, "squad")) {
            out += p->motto + (p->is_ready ? to_string(int{*p->is_ready}) : "?");
            for (const auto& [key, drill] : p->drills) {
                out += to_string(key) + to_string(drill.size());
            }
            for (const ts::entity each : p->members) { now_.handles += text_of(each); }
        }
        list(" parent", ts::relation<ts::child_of>{world_}.targets(e));
        list(" children", ts::hierarchy{world_}.children(e));
        list(" knows", ts::relation<knows>{world_}.targets(e));
        list(" followers", ts::relation<follows>{world_}.sources(e));
        const ts::relation<likes> liking{world_};
        for (const ts::entity each : liking.targets(e)) {
            if (!on_server_(each)) { continue; }
            const likes& data = *liking.try_get(e, each);
            now_.handles +=
                " likes" + text_of(each) + ':' + to_string(data.much) + text_of(data.because);
        }
        return now_;
    }

    ts::world& world_;
    std::function<ts::entity(ts::entity)> on_server_;
    std::function<bool(ts::entity)> shows_purse_;
    portrait now_;
};

struct client {
    explicit client(std::pmr::memory_resource* memory = std::pmr::get_default_resource())
        : world{memory} {}

    ts::world world;
    ts::replica replica{world, types()};

    picture paint() {
        return painter{world, [&](ts::entity e) { return replica.remote(e); },
                       [](ts::entity) { return true; }}
            .paint();
    }
    template <class T>
    const T& get(ts::entity on_server) {
        return world.get<const T>(replica.local(on_server));
    }
};

/// What a peer that sees everything and owns nothing should have.
inline picture public_picture(ts::world& world) {
    return painter{world, [](ts::entity e) { return e; }, [](ts::entity) { return false; }}.paint();
}

/// Gives a message the checksum of its present bytes.
inline bytes resealed(bytes message) {
    if (message.size() >= 8) {
        const std::uint64_t hash = ts::detail::hash_bytes({message.data(), message.size() - 8});
        std::memcpy(message.data() + message.size() - 8, &hash, 8);
    }
    return message;
}

/// A few entities that use every type. The first is returned.
inline ts::entity populate(ts::world& world) {
    const ts::entity king = world.create(place{1, 2, 3}, health{9}, ts::name{"king"}, purse{5});
    const ts::entity guard = world.create(aim{king}, frozen{}, burning{1, 2}, note{"hm"}, brain{1});
    const ts::entity band = world.create(squad{"on!", {king, guard}, true, {{4, {{}, {}}}}});
    ts::set_parent(world, guard, king);
    ts::relate(world, band, king, likes{3, guard});
    ts::relate<knows>(world, guard, band);
    ts::relate<follows>(world, band, guard);
    world.set_resource(rules{1, king});
    return king;
}

} // namespace replicated
