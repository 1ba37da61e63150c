// The plug-in.
#include "interface.hpp"

#include <array>
#include <memory>
#include <vector>

namespace magic {

struct mana {
    int amount = 0;
};
struct spells {
    std::vector<int> known{1, 2, 3};
};
struct curse {
    std::vector<int> turns{4};
};
struct ward {};
struct disputed {
    std::array<int, 2> values{};
};

} // namespace magic

template <>
struct tessera::component_traits<magic::curse> {
    static constexpr auto storage = tessera::storage::sparse;
};
template <>
struct tessera::component_traits<magic::ward> {
    static void on_remove(world& /*owner*/, std::span<const entity> /*warded*/) {}
};

namespace {

using namespace game;

/// The host has another of this name.
struct secret {
    int value = 2;
};

/// The host has another of this `name` trait.
struct wallet {
    int coins;
};

} // namespace

template <>
struct tessera::component_traits<wallet> {
    static constexpr std::string_view name = "money";
};

namespace {

ts::component_id scripted(ts::world& world) {
    const ts::component_id found = ts::find_component(world, "scripted");
    if (found != ts::no_component) { return found; }
    return ts::define_component(
        world, {.name = "scripted",
                .size = 1,
                .move = [](void*, void* to, void* from) noexcept { std::memcpy(to, from, 1); },
                .destroy = [](void*, void*) noexcept {}});
}

void equip(ts::world& world, ts::entity target, int which) {
    char value = 0;
    switch (which) {
    case 0: world.add(target, magic::spells{}); break;
    case 1: world.add(target, magic::curse{}); break;
    case 2: world.add(target, secret{}); break;
    case 3: world.set_resource(magic::spells{}); break;
    case 4: world.add(target, magic::ward{}); break;
    default: world.add_by_id(target, std::array{ts::component_value{scripted(world), &value}});
    }
}

void unequip(ts::world& world, ts::entity target) {
    world.remove<magic::spells, magic::curse, magic::ward, secret>(target);
    world.remove_resource<magic::spells>();
    world.remove_by_id(target, std::array{scripted(world)});
}

void advance(ts::world& world) {
    ts::query<position, const label, ts::without<poisoned>>{world}.each(
        [](position& at, const label& name) { at.x += static_cast<int>(name.text.size()); });
}

std::size_t use_features(ts::world& world, ts::entity original) {
    ts::send_event(world, score{4});
    const ts::entity copy = ts::clone(world, original);
    ts::computed placed{world, [](ts::query<const position>& all) { return all.count(); }};
    const std::size_t count = placed.value();
    world.destroy(copy);
    return count;
}

bool add_assorted(ts::world& world, ts::entity target) {
    struct state { // the host has a local class of this name too
        float speed;
    };
    world.add(target, state{1.5F}, std::array<state, 1>{}, wallet{9});
    return world.has<std::unique_ptr<position>, std::vector<unsigned long>>(target);
}

constexpr plugin_calls calls{
    .set_failure_handler = [](ts::failure_handler handler) { ts::set_failure_handler(handler); },
    .release = [](ts::world& world) { ts::release_plugin(world); },
    .spawn = [](ts::world& world, int x,
                const char* text) { return world.create(label{text}, position{x}); },
    .advance = advance,
    .record_poison = [](ts::commands& later, ts::entity target) { later.add(target, poisoned{3}); },
    .score_arrivals =
        [](ts::world& world) {
            return world.on_add<position>(
                [&world](ts::entity) { ++world.resource<score>().points; });
        },
    .add_system = [](ts::schedule& frame) { frame.add("double", [](position& at) { at.x *= 2; }); },
    .use_features = use_features,
    .set_parent = [](ts::world& world, ts::entity child,
                     ts::entity parent) { ts::set_parent(world, child, parent); },
    .add_mana =
        [](ts::world& world, ts::entity target, int amount) {
            if (!world.has<magic::mana>(target)) { world.add(target, magic::mana{}); }
            return world.get<magic::mana>(target).amount += amount;
        },
    .equip = equip,
    .unequip = unequip,
    .add_assorted = add_assorted,
    .misjudge_event = [](ts::world& world) { ts::send_event(world, magic::disputed{}); },
    .misjudge = [](ts::world& world) { world.create(magic::disputed{}); },
};

} // namespace

#if defined(_WIN32)
extern "C" __declspec(dllexport) const plugin_calls* open_plugin() { return &calls; }
#else
extern "C" [[gnu::visibility("default")]] const plugin_calls* open_plugin() { return &calls; }
#endif
