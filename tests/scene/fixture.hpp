// What the scene tests share.
#pragma once

#include "support/world_fixture.hpp"

#include <tessera/core.hpp>
#include <tessera/scene.hpp>

namespace test {

namespace ts = tessera;

/// Many targets, with data.
struct likes {
    int amount = 0;
};
/// One target, with no data.
struct aims_at {};
/// One target, with data. The source dies with it.
struct owned_by {
    int price = 0;
};
/// Holds a handle, and says so.
struct watches {
    ts::entity whom;
};

} // namespace test

template <>
struct tessera::relation_traits<test::aims_at> {
    static constexpr bool exclusive = true;
};
template <>
struct tessera::relation_traits<test::owned_by> {
    static constexpr bool exclusive = true;
    static constexpr auto on_target_death = tessera::on_target_death::destroy_source;
};
template <>
struct tessera::component_traits<test::watches> {
    static void references(test::watches& value, reference_visitor visit) { visit(value.whom); }
};

namespace test {

template <class Range>
entities list(const Range& range) {
    entities found;
    for (const ts::entity each : range) { found.push_back(each); }
    return found;
}

struct scene_fixture : world_fixture {
    /// A named entity with `health`, under `parent` unless that is null.
    ts::entity node(std::string_view name, ts::entity parent = {}, int value = 0) {
        const ts::entity made = world.create(ts::name{name}, health{value});
        if (parent) { ts::set_parent(world, made, parent); }
        return made;
    }
    [[nodiscard]] entities children(ts::entity of) const { return list(tree.children(of)); }

    ts::hierarchy tree{world};
    ts::relation<likes> liking{world};
    ts::commands later{world};
};

/// root has a, b and c, and a has leaf.
struct family_fixture : scene_fixture {
    ts::entity root = node("root", {}, 1);
    ts::entity a = node("a", root, 10);
    ts::entity b = node("b", root, 20);
    ts::entity c = node("c", root, 30);
    ts::entity leaf = node("leaf", a, 100);
};

} // namespace test
