// What a world refuses, and how it says so.
#pragma once

#include <tessera/base/detail/thread_context.hpp>
#include <tessera/world/detail/world_state.hpp>

namespace tessera::detail {

/// How code reached a component or resource.
enum class route : std::uint8_t { world, query, resource };

/// What the system that this thread is running may touch.
struct access_scope : named_system {
    const world_state* state = nullptr;
    /// Null permits everything.
    bool (*permits)(const access_scope&, component_id, bool writes, route) = nullptr;
};

/// Null outside the systems of this world.
[[nodiscard]] inline const access_scope* access_to(const world_state& state) noexcept {
    const auto* const scope = static_cast<const access_scope*>(current_system);
    return scope != nullptr && scope->state == &state ? scope : nullptr;
}

void check_system_access(const world_state& state, const component_type& type, bool writes,
                         route way);

/// For debug builds.
TESSERA_DETAIL_INLINE void check_access(const world_state& state, const component_type& type,
                                        bool writes, route way) {
    if (current_system != nullptr) { check_system_access(state, type, writes, way); }
}

/// `action` is in the past tense, as "destroyed". `target` may be null.
[[noreturn]] void refuse_change(const world_state& state, const char* action, entity target = {});

/// For the changes that an observer may make too.
inline void require_unlocked(const world_state& state, const char* action, entity target = {}) {
    if (((state.locks & ~lock_observing) | state.passes.load()) != 0) [[unlikely]] {
        refuse_change(state, action, target);
    }
}

inline void require_free(const world_state& state, const char* action) {
    if (!state.is_free()) { refuse_change(state, action); }
}

/// For the changes that move no row, and so may be made while iterating.
TESSERA_DETAIL_INLINE void require_unfrozen(const world_state& state, const char* action,
                                            entity target = {}) {
    if ((state.locks & ~lock_observing) != 0) [[unlikely]] { refuse_change(state, action, target); }
}

[[noreturn]] void refuse_dead(const char* call, entity handle);

[[noreturn]] void refuse_absent(const world_state& state, const char* call, entity handle,
                                const component_type& type);

inline void require_known(const world_state& state, component_id id) {
    if (!state.components.knows(id) || id == entity_column_id) [[unlikely]] {
        fail({"this world has no component with the id ", index_of(id)},
             "Ids differ between worlds: ask this world for the id of the component.");
    }
}

/// The type's id, which is given out now if the world has not met it.
component_id id_of(world_state& state, const component_type& type);

} // namespace tessera::detail

#if !defined(TESSERA_COMPILED)
#include <tessera/world/detail/checks.ipp>
#endif
