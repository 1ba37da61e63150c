// Makes real the pending handles that a system has stored in what it writes.
#pragma once

#include <tessera/base/detail/object_buffer.hpp>
#include <tessera/query/access_runtime.hpp>
#include <tessera/query/detail/query_core.hpp>

namespace tessera::detail {

/// For a system that has commands and writes a component or resource that holds handles.
/// Nothing says which values it wrote, so each time that its commands have created entities, all
/// values of those types are looked at.
class handle_fixer : pinned {
public:
    /// It acts only while `applying` is the thread's current system.
    handle_fixer(world_state& state, access_span access, const named_system& applying)
        : state_{state}, components_{state.memory}, resources_{state.memory} {
        for (const access_entry& each : access) {
            if (!concerns(each)) { continue; }
            if (each.kind == access_kind::resource) {
                resources_.push_back(id_of(state, *each.type));
            } else {
                const term_entry term{each.type, role::data};
                components_.emplace_back(state, std::span{&term, 1}, every_row);
            }
        }
        on_resolved_ = state.resolved.subscribe([this, &applying](reference_visitor resolve) {
            if (current_system == &applying) { fix_all(resolve); }
        });
    }

    [[nodiscard]] static bool concerns(const access_entry& entry) noexcept {
        return entry.writes() && entry.kind < access_kind::events &&
               entry.type->references != nullptr;
    }

private:
    /// Returns whether it changed the value.
    static bool fix(const component_type& type, void* value, reference_visitor resolve) {
        bool changed = false;
        type.references(type, value, [&](entity& handle) {
            if (!is_pending(handle)) { return; }
            resolve(handle);
            changed = changed || !is_pending(handle);
        });
        return changed;
    }

    void fix_all(reference_visitor resolve) const {
        for (const component_id id : resources_) {
            void* const value = state_.resources.reach(id, false);
            if (value != nullptr && fix(*state_.components[id].type, value, resolve)) {
                static_cast<void>(state_.resources.reach(id, true));
            }
        }
        for (const query_core& owners : components_) {
            owners.peek([&](chunk_ref home, const matched_rows& chosen) {
                const column_ref values = home.find(owners.data()[0].id);
                chosen.for_each_row([&](row_index row) {
                    if (fix(values.type(), values.value(row), resolve)) {
                        mark_written(state_, values, row);
                    }
                });
            });
        }
    }

    world_state& state_;
    object_buffer<query_core> components_;
    buffer<component_id> resources_;
    subscription on_resolved_;
};

} // namespace tessera::detail
