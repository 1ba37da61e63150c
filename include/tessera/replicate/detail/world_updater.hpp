// Changes the client's world to agree with what it has received.
#pragma once

#include <tessera/replicate/detail/link_updater.hpp>

#if !defined(TESSERA_DETAIL_SINGLE_HEADER)
#include <tessera/world/detail/needs.hpp>
#endif

namespace tessera::detail::net {

/// A value stays owed until the world has it. So if an observer or an allocation throws, the next
/// update goes on from there.
class world_updater : pinned {
public:
    world_updater(world_state& state, received_world& record)
        : state_{state}, record_{record}, pool_{state.memory}, remotes_{pool_.get()},
          values_{state, record}, links_{state, record, values_, remotes_}, added_{state.memory},
          added_values_{state.memory}, removed_{state.memory} {}

    [[nodiscard]] entity local(entity remote) const noexcept { return values_.living(remote); }
    [[nodiscard]] entity remote(entity local) const {
        const auto found = remotes_.find(local);
        return found != remotes_.end() && is_alive(state_, local) ? found->second : entity{};
    }

    /// Observers of additions, and eager computeds, wait for the `settle` that has to follow.
    void update() {
        const scoped_count batch{state_.batches};
        const scope_guard tidy{[&] { values_.clear(); }};
        // Every entity comes first, so that values can name each other's. The list grows meanwhile.
        for (std::size_t i = 0; i < record_.pending.size(); ++i) { create(record_.pending[i]); }
        for_each_pending([&](std::uint32_t slot, received_slot& held) {
            if (record_.types.is_resource_slot(slot)) {
                update_resource(slot, held);
            } else {
                update_components(slot, held);
            }
            values_.clear();
        });
        // The first round may find a loop that the same round goes on to open.
        for (int round = 0; round < 2; ++round) {
            for_each_pending([&](std::uint32_t slot, received_slot& held) {
                update_links(slot, held);
                values_.clear();
            });
        }
        record_.pending.erase_if([&](std::uint32_t slot) { return !stays_pending(slot); });

        // The dead come last, when all that is to outlive them has been unlinked from them.
        if (!record_.doomed.empty()) { state_.owner->destroy_many(record_.doomed.view()); }
        for (const entity each : record_.doomed) { remotes_.erase(each); }
        record_.doomed.clear();
    }

private:
    void for_each_pending(function_ref<void(std::uint32_t, received_slot&)> visit) {
        for (const std::uint32_t slot : record_.pending) {
            if (received_slot* const held = record_.find(slot)) { visit(slot, *held); }
        }
    }

    /// It does while one of its links has to wait.
    bool stays_pending(std::uint32_t slot) {
        received_slot* const held = record_.find(slot);
        if (held == nullptr) { return false; }
        held->is_pending = false;
        for (const kept_value* each = held->values; each != nullptr; each = each->next) {
            held->is_pending = held->is_pending || each->owed != 0;
        }
        return held->is_pending;
    }

    /// An entity that the game has destroyed is made again, from the record.
    void create(std::uint32_t slot) {
        received_slot* const held = record_.find(slot);
        if (held == nullptr || !held->remote || is_alive(state_, held->local)) { return; }
        record_.renew_mentions_of(held->remote);
        for (kept_value* each = held->values; each != nullptr; each = each->next) {
            each->owed |= owed_value;
        }
        const entity made = create_entity(state_, id_span{}, nullptr);
        scope_guard undo{[&] { state_.owner->destroy(made); }};
        remotes_.emplace(made, held->remote);
        undo.dismiss();
        remotes_.erase(std::exchange(held->local, made));
    }

    void* make_value(std::uint32_t slot, const kept_value& value) {
        return values_.make(record_.types[value.type], value.bytes(), slot, value.type);
    }

    void update_resource(std::uint32_t slot, const received_slot& held) {
        kept_value* const value = held.values;
        if (value == nullptr || value->owed == 0) { return; }
        record_.forget_mentions(slot, slot, slot + 1);
        void* const made = value->state != presence::absent ? make_value(slot, *value) : nullptr;
        const scoped_world_lock changing{state_, lock_changing};
        if (made != nullptr) {
            state_.resources.set(record_.types[slot].id, made);
        } else {
            state_.resources.remove(record_.types[slot].id);
        }
        value->owed = 0;
    }

    /// One move makes all the changes, so an observer of a removal sees none of them.
    void update_components(std::uint32_t slot, const received_slot& held) {
        added_.clear();
        added_values_.clear();
        removed_.clear();
        for (const kept_value* each = held.values; each != nullptr; each = each->next) {
            const travelling_type& type = record_.types[each->type];
            if (each->owed == 0 || type.kind != type_kind::value) { continue; }
            const bool has = static_cast<bool>(row_of(state_, held.local).find(type.id));
            if ((each->owed & owed_value) == 0 && has) { continue; }
            record_.forget_mentions(slot, type.number, type.number + 1);
            if (each->state != presence::absent) {
                added_.push_back(type.id);
                added_values_.push_back(make_value(slot, *each));
            } else if (has) {
                removed_.push_back(type.id);
            }
        }
        if (!added_.empty() || !removed_.empty()) {
            with_needs(state_, held.local, added_.view(), added_values_.data(),
                       [&](id_span all, value_list values) { change(held.local, all, values); });
        }
        update_switches(held);
    }

    /// `all` is `added_` and then its needs. Only the server gives an entity a type that travels.
    void change(entity target, id_span all, value_list values) {
        for (std::size_t i = added_.size(); i < all.size(); ++i) {
            if (record_.types.with_id(all[i]) != nullptr) { continue; }
            added_.push_back(all[i]);
            added_values_.push_back(values[i]);
        }
        change_entity(state_, target, added_.view(), added_values_.data(), removed_.view());
    }

    void update_switches(const received_slot& held) {
        world& target = *state_.owner;
        for (kept_value* each = held.values; each != nullptr; each = each->next) {
            const travelling_type& type = record_.types[each->type];
            if (each->owed == 0 || type.relation != nullptr) { continue; }
            if (type.kind == type_kind::entity_off) {
                target.enable(held.local, each->state == presence::absent);
            } else if (each->state != presence::absent) {
                target.enable_by_id(held.local, type.id, each->state == presence::enabled);
            }
            each->owed = 0;
        }
    }

    void update_links(std::uint32_t slot, const received_slot& held) {
        for (kept_value* each = held.values; each != nullptr; each = each->next) {
            if (each->owed != 0 && links_.update(slot, held.local, *each)) { each->owed = 0; }
        }
    }

    world_state& state_;
    received_world& record_;
    node_pool pool_;
    link_updater::remote_table remotes_;
    localiser values_;
    link_updater links_;
    buffer<component_id> added_;
    buffer<void*> added_values_;
    buffer<component_id> removed_;
};

} // namespace tessera::detail::net
