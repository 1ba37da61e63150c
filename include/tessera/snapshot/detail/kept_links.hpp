// Gives the kept entities of a loaded world the links that the build has among them.
#pragma once

#include <tessera/scene/detail/unlinking.hpp>
#include <tessera/world/detail/counterparts.hpp>

namespace tessera::detail {

/// Builds a copy of a kept entity's value at `place`. A handle of an entity that is not kept would
/// name a stranger after the load, so it becomes null.
inline void copy_kept_value(const component_type& type, void* place, const void* value,
                            const entity_set& kept) {
    if (!type.copyable) {
        fail({"a load cannot keep an entity that has ", type.name, ", which cannot be copied"},
             "Make it copyable, or hold it in a resource that the schema excludes.");
    }
    copy_value(type, place, value);
    if (type.references == nullptr) { return; }
    type.references(type, place, [&](entity& held) {
        if (!kept.contains(held)) { held = {}; }
    });
}

/// Links that are right already keep their places, so a file of the same build loads as it was.
class kept_links : pinned {
public:
    /// The kept entities have the same handles in both worlds.
    kept_links(const world_state& build, world_state& loaded, const entity_set& kept)
        : build_{build}, loaded_{loaded}, kept_{kept}, wanted_{build.memory},
          present_{build.memory}, cells_{build.memory} {}

    void run() {
        buffer<const relation_type*> relations{build_.memory};
        const auto note = [&](const relation_type& type, const component_type& /*part*/) {
            if (!contains(relations, &type)) { relations.push_back(&type); }
        };
        for (const entity each : kept_.members()) {
            for_each_link_part(build_, each, note);
            for_each_link_part(loaded_, each, note);
        }
        relations.sort([](const relation_type* a, const relation_type* b) {
            return comes_before(*a->link, *b->link);
        });
        for (const relation_type* type : relations) {
            for (const entity each : kept_.members()) { drop_outdated(*type, each); }
            settle(loaded_);
            for (const entity each : kept_.members()) { add_wanted(*type, each); }
            settle(loaded_);
        }
    }

private:
    /// Lists the links among kept entities at the end that can have several, such as a parent.
    void list(const world_state& state, const relation_type& type, entity owner,
              buffer<found_link>& out) const {
        out.clear();
        link_lists{state, type}.for_each(owner, type.exclusive ? side_target : side_source,
                                         [&](entity holder, const link_fields& link) {
                                             const auto [source, target] = link.ends;
                                             if (kept_.contains(source) && kept_.contains(target)) {
                                                 out.push_back({&type, holder, source, target});
                                             }
                                         });
    }

    void drop_outdated(const relation_type& type, entity owner) {
        list(build_, type, owner, wanted_);
        list(loaded_, type, owner, present_);
        bool same = wanted_.size() == present_.size();
        for (std::size_t i = 0; same && i < wanted_.size(); ++i) {
            same =
                wanted_[i].source == present_[i].source && wanted_[i].target == present_[i].target;
        }
        if (same) { return; }
        for (const found_link& each : present_) {
            drop_link(loaded_, {loaded_, type}, each.holder);
        }
    }

    void add_wanted(const relation_type& type, entity owner) {
        const link_lists links{loaded_, type};
        list(build_, type, owner, wanted_);
        for (const found_link& each : wanted_) {
            if (closes_loop(links, each.source, each.target)) { continue; }
            if (type.data == nullptr) {
                make_link(loaded_, links, {each.source, each.target});
                continue;
            }
            const row_ref at = row_of(build_, each.holder);
            const column_ref values = at.find(counterpart_in(build_, *type.data));
            if (!values) { continue; }
            cells_.rewind();
            void* const data = cells_.allocate(type.data->size, type.data->alignment);
            copy_kept_value(*type.data, data, values.value(at.row), kept_);
            const scope_guard done{[&] { destroy_values(*type.data, data); }};
            make_link(loaded_, links, {each.source, each.target, data});
        }
    }

    const world_state& build_;
    world_state& loaded_;
    const entity_set& kept_;
    buffer<found_link> wanted_;
    buffer<found_link> present_;
    arena cells_;
};

} // namespace tessera::detail
