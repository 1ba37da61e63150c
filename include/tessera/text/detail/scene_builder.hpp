// Puts a draft into the world, in place of what an earlier reading made if there was one.
#pragma once

#include <tessera/text/detail/scene_values.hpp>

#if !defined(TESSERA_DETAIL_SINGLE_HEADER)
#include <tessera/world/detail/entity_builder.hpp>
#include <tessera/world/detail/vacant_slots.hpp>
#endif

namespace tessera::detail {

/// What one reading gave a world, so that the next can take back what the file no longer has.
struct scene_record {
    struct made_entity {
        std::uint64_t key;
        entity handle;
        index_range ids;
    };
    struct made_link {
        entity source;
        entity target;
        const relation_type* type;
    };

    const world_state* state = nullptr;
    std::vector<made_entity> entities; ///< depth first
    std::vector<component_id> ids;
    std::vector<made_link> links;
};

class scene_builder : pinned {
public:
    scene_builder(scene_draft& draft, const scene_record& before, scene_record& after)
        : draft_{draft}, state_{draft.state}, before_{before}, after_{after},
          upcoming_{state_.memory}, earlier_{&draft.memory}, ids_{state_.memory},
          values_{state_.memory} {}

    /// Does all that a mistake in the file can stop, and changes nothing in the world.
    [[nodiscard]] bool fill_draft(std::string_view text) {
        const pass_lock lock{state_};
        if (!draft_.document.parse(text)) {
            draft_.error = draft_.document.error();
            return false;
        }
        entity_set replaced{state_.memory};
        for (const scene_record::made_entity& each : before_.entities) {
            replaced.insert(each.handle);
        }
        scene_paths paths{draft_, replaced};
        if (!scene_outline{draft_, paths}.read(draft_.document.root())) { return false; }
        choose_handles();
        return scene_values{draft_, paths}.read(draft_.document.root());
    }

    /// Observers hear of what has come only when all of it is there. It leaves the last `settle` to
    /// the caller.
    void build() {
        write_record();
        const scoped_count deferred{state_.deferred_notify_depth};
        {
            const scoped_count batch{state_.batches};
            update_survivors();
            create_new();
            for (const draft_value& each : draft_.resources) {
                const scoped_world_lock changing{state_, lock_changing};
                state_.resources.set(adopt_type(state_, *each.type), each.value);
            }
            drop_old_links();
            for_each_entity([&](const draft_entity& each) { make_links(each); });
        }
        settle(state_);
        remove_leftovers();
    }

private:
    template <class Visitor>
    void for_each_entity(Visitor visit) const {
        for (draft_entity* at = draft_.top.first_child; at != nullptr;
             at = at->next_within(draft_.top)) {
            visit(*at);
        }
    }

    /// Gives each entity its earlier handle, or one that the world is about to give out. New ones
    /// ascend in the order of the file, which is the order in which roots are written.
    void choose_handles() {
        for (const scene_record::made_entity& each : before_.entities) {
            if (is_alive(state_, each.handle)) { earlier_.emplace(each.key, each.handle); }
        }
        std::size_t wanted = 0;
        for_each_entity([&](draft_entity& each) {
            if (const auto found = earlier_.find(each.key); found != earlier_.end()) {
                draft_.give_handle(each, found->second);
                earlier_.erase(found);
            } else {
                ++wanted;
            }
        });
        free_list_walk walk{state_};
        for (auto slot = static_cast<std::uint32_t>(entity_index_limit(state_)); wanted != 0;
             --wanted) {
            const entity reused = walk.next();
            upcoming_.push_back(reused ? reused : entity{slot++, 1});
        }
        std::pmr::vector<entity> sorted{upcoming_.begin(), upcoming_.end(), &draft_.memory};
        if (!std::is_sorted(sorted.begin(), sorted.end(), has_lower_index)) {
            std::sort(sorted.begin(), sorted.end(), has_lower_index);
        }
        auto next = sorted.begin();
        for_each_entity([&](draft_entity& each) {
            if (!each.handle) { draft_.give_handle(each, *next++); }
        });
    }

    /// Visits an entity's components, with its name and its prefab tag.
    template <class Visitor>
    void for_each_value(const draft_entity& owner, Visitor visit) {
        for (const draft_value& each : owner.values.of(draft_.values)) { visit(each); }
        if (owner.has_name) { visit({&type_of<name>, &name_}); }
        if (owner.is_prefab) { visit({&type_of<prefab>, &name_}); }
    }

    void write_record() {
        after_.state = &state_;
        after_.entities.reserve(draft_.size());
        for_each_entity([&](const draft_entity& each) {
            const std::size_t first = after_.ids.size();
            for_each_value(each, [&](const draft_value& part) {
                after_.ids.push_back(adopt_type(state_, *part.type));
            });
            after_.entities.push_back({each.key, each.handle, {first, after_.ids.size()}});
            if (each.parent != &draft_.top) {
                after_.links.push_back(
                    {each.handle, each.parent->handle, &relation_of<child_of>()});
            }
            for (const draft_link& link : each.links.of(draft_.links)) {
                after_.links.push_back({each.handle, link.target, link.type});
            }
        });
    }

    void update_survivors() {
        if (before_.entities.empty()) { return; }
        world& owner = *state_.owner;
        for_each_entity([&](const draft_entity& each) {
            if (!is_alive(state_, each.handle)) { return; }
            name_ = name{each.name};
            ids_.clear();
            values_.clear();
            for_each_value(each, [&](const draft_value& part) {
                const component_id id = adopt_type(state_, *part.type);
                // No file can give a type that the schema lacks, so its value is the game's.
                if (part.is_needed && state_.has(each.handle, id) &&
                    draft_.types.find(*part.type) == nullptr) {
                    return;
                }
                ids_.push_back(id);
                values_.push_back(part.value);
            });
            change_entity(state_, each.handle, ids_.view(), values_.data());
            for_each_value(each, [&](const draft_value& part) {
                const component_id id = adopt_type(state_, *part.type);
                if (contains(ids_, id)) { owner.enable_by_id(each.handle, id, part.enabled); }
            });
            owner.enable(each.handle, each.enabled);
        });
    }

    void create_new() {
        entity_builder builder{state_};
        for (const entity handle : upcoming_) {
            const draft_entity& each = *draft_.find(handle);
            name_ = name{each.name};
            for_each_value(each, [&](const draft_value& part) {
                builder.move_in(adopt_type(state_, *part.type), part.value, part.enabled);
            });
            if (!each.enabled) { builder.disable(entity_column_id); }
            builder.create();
        }
        builder.keep();
    }

    void drop_old_links() {
        if (before_.links.empty()) { return; }
        using made_link = scene_record::made_link;
        const auto by_ends = [](const made_link& a, const made_link& b) {
            return a.source != b.source ? a.source < b.source : a.target < b.target;
        };
        std::pmr::vector<made_link> wanted{after_.links.begin(), after_.links.end(),
                                           &draft_.memory};
        std::sort(wanted.begin(), wanted.end(), by_ends);
        for (const made_link& old : before_.links) {
            const auto [first, last] = std::equal_range(wanted.begin(), wanted.end(), old, by_ends);
            const auto is_old = [&](const made_link& each) { return each.type == old.type; };
            const link_lists links{state_, *old.type};
            if (const entity holder = links.holder_of(old.source, old.target);
                holder && std::none_of(first, last, is_old)) {
                drop_link(state_, links, holder);
            }
        }
    }

    /// The file has no cycle, but the game's own links may close one with it. That link is skipped.
    void make_links(const draft_entity& source) {
        const auto make = [&](const relation_type& type, const link_request& wanted) {
            const link_lists links{state_, type};
            if (before_.entities.empty() || links.first_target(wanted.source) == wanted.target ||
                !closes_loop(links, wanted.source, wanted.target)) {
                make_link(state_, links, wanted);
            }
        };
        if (source.parent != &draft_.top) {
            make(relation_of<child_of>(),
                 {.source = source.handle, .target = source.parent->handle, .reorders = true});
        }
        for (const draft_link& each : source.links.of(draft_.links)) {
            make(*each.type, {source.handle, each.target, each.data});
            if (!before_.entities.empty() && !each.type->exclusive) {
                move_to_end({state_, *each.type}, source.handle, each.target);
            }
        }
    }

    /// A link that was there has kept its old place among the source's targets.
    static void move_to_end(const link_lists& links, entity source, entity target) {
        if (const entity holder = links.holder_of(source, target)) {
            links.extract(links.listed(holder), side_source);
            links.insert(holder, side_source);
        }
    }

    /// Observers run in between, and may destroy anything.
    void remove_leftovers() {
        if (before_.entities.empty()) { return; }
        std::pmr::unordered_map<entity, index_range> present{&draft_.memory};
        for (const scene_record::made_entity& each : after_.entities) {
            present[each.handle] = each.ids;
        }
        buffer<entity> gone{state_.memory};
        for (const scene_record::made_entity& old : before_.entities) {
            const auto found = present.find(old.handle);
            if (found == present.end()) {
                gone.push_back(old.handle);
                continue;
            }
            const auto kept =
                std::span{after_.ids}.first(found->second.last).subspan(found->second.first);
            ids_.clear();
            for (std::size_t at = old.ids.first; at != old.ids.last; ++at) {
                if (!contains(kept, before_.ids[at])) { ids_.push_back(before_.ids[at]); }
            }
            if (!ids_.empty() && is_alive(state_, old.handle)) {
                state_.owner->remove_by_id(old.handle, ids_.view());
            }
        }
        state_.owner->destroy_many(gone.view());
    }

    scene_draft& draft_;
    world_state& state_;
    const scene_record& before_;
    scene_record& after_;
    buffer<entity> upcoming_; ///< the handles of the new entities, as the world will give them out
    std::pmr::unordered_map<std::uint64_t, entity> earlier_; ///< by key
    name name_;                                              ///< of the entity in hand
    buffer<component_id> ids_;
    buffer<void*> values_;
};

} // namespace tessera::detail
