// A world with one of everything, random changes to it, and a description that owes nothing to the
// snapshot layer.
#pragma once

#include "support/world_fixture.hpp"

#include <tessera/snapshot.hpp>
#include <tessera/snapshot/detail/hash.hpp>

#include <random>
#include <string>

namespace test::snapshots {

namespace ts = tessera;

struct score {
    int value = 0;
};

template <class T>
void add_counted(ts::schema& types, std::string_view name) {
    types.add<T>(
        name, 1, [](const T& each, ts::byte_writer& out) { out.write(each.value); },
        [](ts::byte_reader& in) { return T{in.read<int>()}; });
}

inline ts::schema full_schema() {
    ts::schema types;
    types.add<health>("health").add<position>("position").add<frozen>("frozen");
    types.add<burning>("burning").add<selected>("selected").add<over_aligned>("over_aligned");
    types.add<score>("score");
    add_counted<counted>(types, "counted");
    add_counted<sparse_counted>(types, "sparse_counted");
    add_counted<fragile>(types, "fragile");
    return types;
}

/// In the order in which queries meet them.
inline entities in_order(const ts::world& world) {
    entities all;
    for (const auto& entry : ts::detail::state_of(world).listed.all()) {
        for (const auto* home : entry.type->used_chunks()) {
            all.insert(all.end(), home->entities(), home->entities() + home->size);
        }
    }
    return all;
}

template <class T>
void describe(const ts::world& world, ts::entity e, std::string& text) {
    text += ',';
    if (const T* const found = world.try_get<T>(e)) {
        text += world.enabled<T>(e) ? '+' : '-';
        if constexpr (requires { found->value; }) { text += std::to_string(found->value); }
    }
}

/// One line for each entity, in order, and one for the resources.
inline std::vector<std::string> contents(const ts::world& world) {
    std::vector<std::string> lines;
    for (const ts::entity e : in_order(world)) {
        std::string& text = lines.emplace_back(std::to_string(e.bits()));
        text += world.enabled(e) ? '+' : '-';
        [&]<class... Ts>(std::tuple<Ts...>*) {
            (describe<Ts>(world, e, text), ...);
        }(static_cast<std::tuple<health, frozen, burning, selected, over_aligned, counted,
                                 sparse_counted, fragile>*>(nullptr));
    }
    const auto value_of = [](const auto* found) {
        return found != nullptr ? std::to_string(found->value) + ' ' : std::string{"none "};
    };
    lines.push_back(value_of(world.try_resource<score>()) +
                    value_of(world.try_resource<counted>()) +
                    value_of(world.try_resource<fragile>()) + fault_in(world));
    return lines;
}

template <class T>
void toggle(ts::world& world, ts::entity e, int value) {
    if (!world.has<T>(e)) {
        if constexpr (std::is_empty_v<T>) {
            world.add(e, T{});
        } else {
            world.add(e, T{value});
        }
    } else if (value % 3 == 0) {
        world.remove<T>(e);
    } else if (value % 3 == 1) {
        world.enable<T>(e, !world.enabled<T>(e));
    } else if constexpr (!std::is_empty_v<T>) {
        world.get<T>(e).value = value;
    }
}

template <class T>
void toggle_resource(ts::world& world, ts::entity /*unused*/, int value) {
    if (value % 4 == 0) {
        world.remove_resource<T>();
    } else {
        world.set_resource(T{value});
    }
}

/// Changes that depend only on the seed, the order of iteration and the handles given out.
inline void play(ts::world& world, unsigned seed, int steps) {
    using change = void (*)(ts::world&, ts::entity, int);
    constexpr change destroy = [](ts::world& in, ts::entity e, int) { in.destroy(e); };
    constexpr change flip = [](ts::world& in, ts::entity e, int) { in.enable(e, !in.enabled(e)); };
    constexpr change changes[] = {toggle<health>,
                                  toggle<frozen>,
                                  toggle<burning>,
                                  toggle<selected>,
                                  toggle<over_aligned>,
                                  toggle<counted>,
                                  toggle<sparse_counted>,
                                  toggle<fragile>,
                                  destroy,
                                  toggle_resource<score>,
                                  toggle_resource<counted>,
                                  flip,
                                  destroy,
                                  toggle_resource<fragile>};
    std::mt19937 random{seed};
    entities known = in_order(world);
    for (int step = 0; step < steps; ++step) {
        const auto value = static_cast<int>(random() % 1000);
        const ts::entity e = known.empty() ? ts::entity{} : known[random() % known.size()];
        if (!world.alive(e) || random() % 6 == 0) {
            known.push_back(world.create(health{value}));
        } else {
            changes[random() % std::size(changes)](world, e, value);
        }
    }
}

/// A world that has met its types in an order of its own.
inline ts::world reversed_world(std::pmr::memory_resource* memory) {
    ts::world world{memory};
    static_cast<void>(std::array{world.id_of<fragile>(), world.id_of<counted>(),
                                 world.id_of<over_aligned>(), world.id_of<selected>(),
                                 world.id_of<frozen>(), world.id_of<health>()});
    return world;
}

/// Gives an edited file the checksum that it needs to get past the first check.
inline void reseal(std::vector<std::byte>& file) {
    const std::uint64_t hash = ts::detail::hash_bytes(std::span{file}.first(file.size() - 8));
    std::memcpy(file.data() + file.size() - 8, &hash, 8);
}

/// Fails each step of `call` in turn, and checks after each failure that the world is as it was.
template <class Call>
void check_every_failure(fuse& failure, const ts::world& world, Call call) {
    const std::vector<std::string> before = contents(world);
    for (std::size_t steps = 0;; ++steps) {
        failure.blow_after(steps);
        bool threw = false;
        try {
            call();
        } catch (const std::exception&) { threw = true; }
        REQUIRE(failure.disarm() == threw);
        if (!threw) {
            CHECK(steps != 0);
            return;
        }
        REQUIRE(contents(world) == before);
    }
}

} // namespace test::snapshots
