// The world: entities, their components, and resources.
#pragma once

#include <tessera/storage/detail/upkeep.hpp>
#include <tessera/world/detail/expanded_changes.hpp>
#include <tessera/world/detail/staleness.hpp>
#include <tessera/world/mut.hpp>

#include <tuple>

namespace tessera {

namespace detail {
TESSERA_DETAIL_INLINE world_state& state_of(world& owner);
TESSERA_DETAIL_INLINE const world_state& state_of(const world& owner);

/// A tuple of what `source.get<T>(handle)` returns for each type, asked in order.
template <class... Ts, class Source>
[[nodiscard]] TESSERA_DETAIL_INLINE auto get_each(Source& source, entity handle) {
    return std::tuple<decltype(source.template get<Ts>(handle))...>{
        source.template get<Ts>(handle)...};
}
} // namespace detail

/// Holds entities and resources. Any movable type is a component.
///
/// A `bundle` stands for its parts wherever components are given, and in `remove` and `has`.
///
/// Creating, destroying, adding and removing are *structural changes*. They may move any table
/// component, and are refused while a query iterates or a schedule runs.
class world {
public:
    /// `memory` outlives the world and all that borrows it. It need not be thread-safe.
    explicit world(std::pmr::memory_resource* memory)
        : state_{detail::make<detail::world_state>(checked(memory), *memory, *this)} {}
    /// Takes its memory from the default resource.
    world() : world{std::pmr::get_default_resource()} {}
    /// Queries and other borrowers follow the contents.
    world(world&& other) noexcept { adopt(other); }
    /// Destroys these contents and takes over the other's, whose borrowers follow them.
    world& operator=(world&& other) noexcept {
        if (this != &other) {
            close();
            adopt(other);
        }
        return *this;
    }
    /// Destroys every entity and resource, and calls no observer.
    ~world() { close(); }

    // Entities

    /// Creates an entity with these components.
    template <class... Ts>
    TESSERA_DETAIL_INLINE entity create(Ts&&... values) {
        detail::world_state& data = state();
        detail::warn_of_tuples<plain<Ts>...>(data);
        return detail::create_typed(data,
                                    staged<Ts>{data.memory, static_cast<Ts&&>(values)}.get()...);
    }

    /// Creates an entity for each of `handles`, with copies of `values`. Like the other bulk forms,
    /// it creates all or, if something throws, none.
    template <class... Ts>
    void create_many(std::span<entity> handles, const Ts&... values) {
        detail::warn_of_tuples<Ts...>(state());
        detail::create_copies(state(), handles.size(), handles.data(),
                              staged<Ts>{state().memory, values}.get()...);
    }
    /// Creates `count` entities with copies of `values`: all or, if something throws, none.
    template <class... Ts>
    void create_many(std::size_t count, const Ts&... values) {
        detail::warn_of_tuples<Ts...>(state());
        detail::create_copies(state(), count, nullptr, staged<Ts>{state().memory, values}.get()...);
    }

    /// Creates an entity for each row of some spans or vectors of one length. `handles` has that
    /// length too, or is empty.
    template <class First, class... Rest>
    void create_from(std::span<entity> handles, const First& first, const Rest&... rest) {
        const std::size_t count = std::size(first);
        if (((std::size(rest) != count) || ...) || (!handles.empty() && handles.size() != count)) {
            detail::fail({"create_from was given spans of different lengths"},
                         "Give each component, and the handles, one element for each entity.");
        }
        detail::warn_of_tuples<plain<decltype(*std::data(first))>,
                               plain<decltype(*std::data(rest))>...>(state());
        detail::create_from_arrays(state(), count, handles.empty() ? nullptr : handles.data(),
                                   std::data(first), std::data(rest)...);
    }

    /// Creates entities from `generator(index)`, which returns a component, or a `bundle` or
    /// `std::tuple` of them. It may read the world, but not change its structure.
    template <class Generator>
    void create_with(std::span<entity> handles, Generator&& generator) {
        generate(handles.size(), handles.data(), generator);
    }
    /// Creates `count` entities from `generator(index)`, which returns a component, or a `bundle`
    /// or `std::tuple` of them.
    template <class Generator>
    void create_with(std::size_t count, Generator&& generator) {
        generate(count, nullptr, generator);
    }

    /// Destroys an entity with its components. Returns false if it was dead already.
    TESSERA_DETAIL_INLINE bool destroy(entity handle) {
        return detail::destroy_entity(state(), handle);
    }

    /// Destroys those that are alive, as one batch, and returns how many that was.
    std::size_t destroy_many(std::span<const entity> handles);

    /// Destroys every entity. Resources stay, and so does the memory.
    void clear();

    /// Whether the handle names an entity of this world.
    [[nodiscard]] TESSERA_DETAIL_INLINE bool alive(entity handle) const {
        return state().entities.find(handle) != nullptr;
    }
    /// How many entities there are, disabled ones and prefabs too.
    [[nodiscard]] std::size_t size() const { return state().entities.living; }

    // Components

    /// Adds components in one move. One that is there already gets the new value.
    template <class... Ts>
    TESSERA_DETAIL_INLINE void add(entity handle, Ts&&... values) {
        static_assert(sizeof...(Ts) != 0, "tessera: add takes values, as in add(e, frozen{})");
        detail::world_state& data = state();
        detail::warn_of_tuples<plain<Ts>...>(data);
        detail::add_typed(data, handle,
                          staged<Ts>{data.memory, static_cast<Ts&&>(values)}.get()...);
    }
    /// Adds tags, or other components with their default values, in one move: `add<frozen>(e)`.
    template <class T, class... Ts>
    TESSERA_DETAIL_INLINE void add(entity handle) {
        add(handle, T(), Ts()...);
    }

    /// Removes components in one move. Absent ones are ignored.
    template <class T, class... Ts>
    TESSERA_DETAIL_INLINE void remove(entity handle) {
        detail::remove_typed<plain<T>, plain<Ts>...>(state(), handle);
    }

    /// A component that the entity has. Unless `T` is const, this counts as a write.
    template <class T>
    [[nodiscard]] TESSERA_DETAIL_INLINE T& get(entity handle) {
        return find_or_fail<T>(handle);
    }
    /// A component that the entity has, to read.
    template <class T>
    [[nodiscard]] TESSERA_DETAIL_INLINE const T& get(entity handle) const {
        return find_or_fail<const T>(handle);
    }
    /// Several components that the entity has, as a `std::tuple` of references:
    /// `auto [p, v] = get<position, const velocity>(e)`. Each that is not const counts as a write.
    template <class A, class B, class... Rest>
    [[nodiscard]] TESSERA_DETAIL_INLINE auto get(entity handle) {
        return detail::get_each<A, B, Rest...>(*this, handle);
    }
    /// Several components that the entity has, as a `std::tuple` of references to read.
    template <class A, class B, class... Rest>
    [[nodiscard]] TESSERA_DETAIL_INLINE auto get(entity handle) const {
        return detail::get_each<A, B, Rest...>(*this, handle);
    }

    /// A component, or null if the entity lacks it or is dead. Unless `T` is const, this counts as
    /// a write.
    template <class T>
    [[nodiscard]] TESSERA_DETAIL_INLINE T* try_get(entity handle) {
        return find<T>(handle);
    }
    /// A component to read, or null if the entity lacks it or is dead.
    template <class T>
    [[nodiscard]] TESSERA_DETAIL_INLINE const T* try_get(entity handle) const {
        return find<const T>(handle);
    }

    /// A component that the entity has, as a `mut`, which counts as a write only when it is one.
    template <detail::any_mut T>
    [[nodiscard]] T get(entity handle) {
        static_cast<void>(find_or_fail<const detail::mut_component<T>>(handle));
        return detail::mut_at<detail::mut_component<T>>(state(), state().locate(handle),
                                                        detail::route::world);
    }
    /// A component as a `mut`, which is false if the entity lacks it or is dead.
    template <detail::any_mut T>
    [[nodiscard]] T try_get(entity handle) {
        return find<const detail::mut_component<T>>(handle) != nullptr ? get<T>(handle) : T{};
    }

    /// Assigns a component that the entity has, unless it is equal already: then it leaves no stamp
    /// and returns false.
    template <class T>
    bool set_if_different(entity handle, T&& value) {
        if (get<const plain<T>>(handle) == value) { return false; }
        get<plain<T>>(handle) = static_cast<T&&>(value);
        detail::settle(state());
        return true;
    }

    /// Whether the entity is alive and has all these components, enabled or not.
    template <class T, class... Ts>
    [[nodiscard]] bool has(entity handle) const {
        return has_all(handle, detail::flattened<T, Ts...>{});
    }

    /// Switches a component on or off. Queries treat a disabled one as absent; nothing moves.
    template <class T>
    TESSERA_DETAIL_INLINE void enable(entity handle, bool on = true) {
        detail::world_state& data = state();
        const detail::location at = data.locate(handle);
        detail::column* const values = at.home != nullptr ? at.find<plain<T>>() : nullptr;
        if (values == nullptr) [[unlikely]] {
            detail::refuse_absent(data, "enable", handle, detail::type_of<plain<T>>);
        }
        detail::enable_entity(data, handle, at, *values, on);
    }
    /// Switches a whole entity on or off. Queries skip a disabled one.
    void enable(entity handle, bool on = true) {
        const detail::location at = state().locate(handle);
        if (at.home == nullptr) { detail::refuse_dead("enable", handle); }
        detail::enable_entity(state(), handle, at, *at.home->columns(), on);
    }

    /// Whether the entity has this component, switched on.
    template <class T>
    [[nodiscard]] bool enabled(entity handle) const {
        const detail::location at = state().locate(handle);
        const detail::column* const values = at.home != nullptr ? at.find<plain<T>>() : nullptr;
        return values != nullptr && !values->is_disabled(at.row);
    }
    /// Whether the entity is alive and switched on.
    [[nodiscard]] bool enabled(entity handle) const {
        const detail::location at = state().locate(handle);
        return at.home != nullptr && !at.home->columns()->is_disabled(at.row);
    }

    // Components by id

    /// The id that this world has for `T`.
    template <class T>
    [[nodiscard]] component_id id_of() {
        return detail::id_of(state(), detail::type_of<plain<T>>);
    }

    /// Creates an entity with components given by id. It moves from their values.
    entity create_by_id(std::span<const component_value> values);
    /// Adds components given by id in one move, and moves from their values. One that is there
    /// already gets the new value.
    void add_by_id(entity handle, std::span<const component_value> values);
    /// Removes components given by id in one move. Absent ones are ignored.
    void remove_by_id(entity handle, std::span<const component_id> ids);
    /// Whether the entity is alive and has the component of this id, enabled or not.
    [[nodiscard]] bool has_by_id(entity handle, component_id id) const {
        return column_by_id(handle, id) != nullptr;
    }
    /// The value of a component to read, or null if the entity lacks it or is dead.
    [[nodiscard]] const void* read_by_id(entity handle, component_id id) const {
        return value_by_id(handle, id, false);
    }
    /// The value of a component, or null if the entity lacks it or is dead. This counts as a write.
    [[nodiscard]] void* write_by_id(entity handle, component_id id) {
        return value_by_id(handle, id, true);
    }
    /// Switches the component of this id on or off. Queries treat a disabled one as absent.
    void enable_by_id(entity handle, component_id id, bool on = true);
    /// Whether the entity has the component of this id, switched on.
    [[nodiscard]] bool enabled_by_id(entity handle, component_id id) const {
        const detail::column* const values = column_by_id(handle, id);
        return values != nullptr && !values->is_disabled(state().locate(handle).row);
    }

    // Resources

    /// Sets the world's one value of this type.
    template <class T>
    std::remove_cvref_t<T>& set_resource(T&& value) {
        detail::world_state& data = state();
        detail::require_unfrozen(data, "set a resource");
        staged<T> given{data.memory, static_cast<T&&>(value)};
        void* stored = nullptr;
        {
            const detail::scoped_world_lock changing{data, detail::lock_changing};
            stored = data.resources.set(id_of<T>(), detail::address_of(given.get()));
        }
        detail::settle(data);
        return *static_cast<plain<T>*>(stored);
    }

    /// A resource that is set. Unless `T` is const, this counts as a write.
    template <class T>
    [[nodiscard]] T& resource() {
        return require_resource<T>();
    }
    /// A resource that is set, to read.
    template <class T>
    [[nodiscard]] const T& resource() const {
        return require_resource<const T>();
    }

    /// A resource, or null if it is not set. Unless `T` is const, this counts as a write.
    template <class T>
    [[nodiscard]] T* try_resource() {
        return find_resource<T>();
    }
    /// A resource to read, or null if it is not set.
    template <class T>
    [[nodiscard]] const T* try_resource() const {
        return find_resource<const T>();
    }

    /// Destroys the world's value of this type. Returns false if it was not set.
    template <class T>
    bool remove_resource() {
        detail::require_unfrozen(state(), "removed a resource");
        const bool was_set = state().resources.remove(id_of<T>());
        detail::settle(state());
        return was_set;
    }

    // Observers. Each takes an `entity`, or a `std::span<const entity>` to hear of a batch at once.
    // What one creates or adds happens at once; what it destroys or removes, when the outermost
    // call ends.

    /// Calls `observer` after entities have gained `T`.
    template <class T, class Observer>
    subscription on_add(Observer observer) {
        return on_add(id_of<T>(), std::move(observer));
    }
    /// Calls `observer` after entities have gained the component of this id.
    template <class Observer>
    subscription on_add(component_id id, Observer observer) {
        return observe(known(id), detail::event_added, observer);
    }
    /// Calls `observer` after `add` has given a new value to a `T` that was there.
    template <class T, class Observer>
    subscription on_replace(Observer observer) {
        return on_replace(id_of<T>(), std::move(observer));
    }
    /// Calls `observer` after `add` has given a new value to the component of this id.
    template <class Observer>
    subscription on_replace(component_id id, Observer observer) {
        return observe(known(id), detail::event_replaced, observer);
    }
    /// Calls `observer` before entities lose `T`, by removal or destruction. It can still be read.
    template <class T, class Observer>
    subscription on_remove(Observer observer) {
        return on_remove(id_of<T>(), std::move(observer));
    }
    /// Calls `observer` before entities lose the component of this id. It can still be read.
    template <class Observer>
    subscription on_remove(component_id id, Observer observer) {
        return observe(known(id), detail::event_removing, observer);
    }
    /// Calls `observer` after entities have been created.
    template <class Observer>
    subscription on_create(Observer observer) {
        return observe(detail::entity_column_id, detail::event_added, observer);
    }
    /// Calls `observer` before entities are destroyed, and before their `on_remove`.
    template <class Observer>
    subscription on_destroy(Observer observer) {
        return observe(detail::entity_column_id, detail::event_removing, observer);
    }

    // Memory

    /// Makes room for `count` more entities that are created with exactly these components.
    template <class... Ts>
    void reserve(std::size_t count) {
        detail::reserve_entities(state(), detail::creating<plain<Ts>...>, count);
    }

    /// Gives back spare chunks and empty archetypes. It may move table components.
    void shrink_to_fit();

private:
    friend detail::world_state& detail::state_of(world& owner);
    friend const detail::world_state& detail::state_of(const world& owner);

    template <class T>
    using plain = std::remove_cvref_t<T>;
    template <class T>
    using staged = detail::staged<plain<T>>;

    static std::pmr::memory_resource& checked(std::pmr::memory_resource* memory) {
        if (memory == nullptr) {
            detail::fail({"a world was given a null memory resource"},
                         "Pass a std::pmr::memory_resource, or nothing for the default one.");
        }
        return *memory;
    }

    [[nodiscard]] TESSERA_DETAIL_INLINE detail::world_state& state() const {
        if (state_ == nullptr) [[unlikely]] { refuse_moved_from(); }
        return *state_;
    }
    [[noreturn]] static void refuse_moved_from();

    void adopt(world& other) noexcept {
        state_ = std::exchange(other.state_, nullptr);
        if (state_ != nullptr) { state_->owner = this; }
    }
    void close() noexcept {
        if (state_ != nullptr) { state_->close(); }
        detail::world_state::release(std::exchange(state_, nullptr));
    }

    template <class... Ts>
    [[nodiscard]] TESSERA_DETAIL_INLINE bool has_all(entity handle,
                                                     detail::type_list<Ts...> /*types*/) const {
        const detail::location at = state().locate(handle);
        return at.home != nullptr && ((at.find<Ts>() != nullptr) && ...);
    }

    template <class T>
    TESSERA_DETAIL_INLINE T* find(entity handle) const {
        const detail::world_state& data = state();
        TESSERA_DETAIL_DEBUG_CHECK(detail::check_access(data, detail::type_of<plain<T>>,
                                                        !std::is_const_v<T>, detail::route::world));
        const detail::entity_record* const record = data.entities.find(handle);
        if (record == nullptr) { return nullptr; }
        const detail::location at = data.locate(*record);
        const detail::column* const values = at.find<plain<T>>();
        if (values == nullptr) { return nullptr; }
        T* const found = detail::reach<T>(data, *values, at.row);
        TESSERA_DETAIL_ASSUME(found != nullptr);
        return found;
    }
    template <class T>
    TESSERA_DETAIL_INLINE T& find_or_fail(entity handle) const {
        T* const found = find<T>(handle);
        if (found == nullptr) [[unlikely]] {
            detail::refuse_absent(*state_, "get", handle, detail::type_of<plain<T>>);
        }
        return *found;
    }

    template <class T>
    T* find_resource() const {
        constexpr bool writes = !std::is_const_v<T>;
        const detail::component_type& type = detail::type_of<plain<T>>;
        TESSERA_DETAIL_DEBUG_CHECK(
            detail::check_access(state(), type, writes, detail::route::resource));
        return static_cast<T*>(state().resources.reach(state().components.find(type), writes));
    }
    template <class T>
    T& require_resource() const {
        T* const found = find_resource<T>();
        if (found == nullptr) {
            detail::fail({"the world has no resource ", detail::type_of<plain<T>>.name},
                         "Call set_resource first, or use try_resource.");
        }
        return *found;
    }

    [[nodiscard]] component_id known(component_id id) const {
        detail::require_known(state(), id);
        return id;
    }
    [[nodiscard]] detail::column* column_by_id(entity handle, component_id id) const {
        detail::require_known(state(), id);
        const detail::location at = state().locate(handle);
        return at.home != nullptr ? at.find(id) : nullptr;
    }
    [[nodiscard]] void* value_by_id(entity handle, component_id id, bool writes) const {
        const detail::column* const values = column_by_id(handle, id);
        TESSERA_DETAIL_DEBUG_CHECK(detail::check_access(state(), *state().components[id].type,
                                                        writes, detail::route::world));
        if (values == nullptr) { return nullptr; }
        const detail::row_index row = state().locate(handle).row;
        if (writes && values->metadata != nullptr) { detail::note_written(state(), *values, row); }
        return values->value(row);
    }

    template <class Generator>
    void generate(std::size_t count, entity* out, Generator& generator) {
        using made = decltype(std::tuple{generator(count)});
        [&]<class... Ts>(std::tuple<Ts...>* /*types*/) {
            Generator* source = detail::address_of(generator);
            if constexpr (std::is_object_v<Generator>) {
                detail::reserve_around(state(), detail::creating<plain<Ts>...>, count, out, source);
            }
            detail::create_singly(
                state(), detail::creating<plain<Ts>...>, count, out, [&](std::size_t i) {
                    detail::pass_lock lock{state()};
                    if constexpr (detail::is_one_of<plain<decltype(generator(i))>, plain<Ts>...>) {
                        staged<decltype(generator(i))> value{state().memory, (*source)(i)};
                        lock.unlock();
                        return detail::create_typed(state(), value.get());
                    } else {
                        std::tuple<plain<Ts>...> values{(*source)(i)};
                        lock.unlock();
                        return detail::create_typed(state(), std::get<plain<Ts>>(values)...);
                    }
                });
        }(static_cast<made*>(nullptr));
    }

    template <class Observer>
    subscription observe(component_id id, detail::event which, Observer& observer) {
        detail::require_unfrozen(state(), "added an observer");
        return state().observers.subscribe(id, which, detail::taking_batches(std::move(observer)));
    }

    detail::world_state* state_ = nullptr;
};

namespace detail {

TESSERA_DETAIL_INLINE world_state& state_of(world& owner) { return owner.state(); }
TESSERA_DETAIL_INLINE const world_state& state_of(const world& owner) { return owner.state(); }

} // namespace detail
} // namespace tessera

#if !defined(TESSERA_COMPILED)
#include <tessera/world/detail/world.ipp>
#endif
