// A world's resource as a system parameter.
#pragma once

#include <tessera/query/access_set.hpp>
#include <tessera/world/world.hpp>

namespace tessera {

/// A system parameter: the world's `T`, which must be set by the time the system runs. Unless `T`
/// is const, each run counts as a write.
template <class T>
class resource {
public:
    /// Borrows `value`, so that a test can call a system directly.
    explicit resource(T& value) noexcept : value_{detail::address_of(value)} {}

    /// The value.
    [[nodiscard]] TESSERA_DETAIL_INLINE T& operator*() const noexcept { return *value_; }
    [[nodiscard]] TESSERA_DETAIL_INLINE T* operator->() const noexcept { return value_; }

private:
    T* value_;
};

namespace detail {

/// Finds one resource without looking its type up again.
class resource_link {
public:
    resource_link(world& source, const component_type& type)
        : link_{state_of(source)}, id_{id_of(state_of(source), type)} {}

    [[nodiscard]] void* reach(bool writes) const {
        const world_state& state = link_.state("a resource parameter");
        void* const value = state.resources.reach(id_, writes);
        if (value == nullptr) [[unlikely]] { refuse_unset(state); }
        return value;
    }

    void stamp() const noexcept {
        static_cast<void>(link_.unchecked()->resources.reach(id_, true));
    }

private:
    [[noreturn]] TESSERA_DETAIL_COLD void refuse_unset(const world_state& state) const {
        const access_scope* const scope = access_to(state);
        const bool named = scope != nullptr;
        fail({named ? "system \"" : "a function", named ? scope->system : "", named ? "\"" : "",
              " takes the resource ", state.components[id_].type->name, ", which is not set"},
             "Call set_resource on the world first.");
    }

    world_link link_;
    component_id id_;
};

} // namespace detail

template <class T>
struct system_parameter<resource<T>> {
    using access = access_set<detail::reaching<detail::access_kind::resource, T>>;
    static constexpr bool splittable = std::is_const_v<T>;

    explicit system_parameter(world& source)
        : link_{source, detail::type_of<std::remove_const_t<T>>} {}
    [[nodiscard]] resource<T> get() const {
        return resource<T>{*static_cast<T*>(link_.reach(!std::is_const_v<T>))};
    }

    /// Stamps again, since another parameter may have taken the first stamp as seen.
    void finish() const noexcept {
        if constexpr (!std::is_const_v<T>) { link_.stamp(); }
    }
    void discard() const noexcept { finish(); }

private:
    detail::resource_link link_;
};

} // namespace tessera
