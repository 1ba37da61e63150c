// Structural changes to one entity whose types are known, and the short ways that allows.
#pragma once

#include <tessera/world/detail/entity_changes.hpp>

namespace tessera::detail {

template <class... Ts>
constexpr void require_components() noexcept {
    static_assert(are_distinct<Ts...>, "tessera: one call names a component type twice");
    static_assert(!is_one_of<entity, Ts...>,
                  "tessera: an entity cannot be a component; wrap it in a struct");
}

template <class T>
TESSERA_DETAIL_INLINE void refuse_if_link() {
    if constexpr (link_part<T>) { refuse_link_part(type_of<T>); }
}

/// Adding, or removing, a list of types.
struct change_key {
    const component_type* const* types;
    std::size_t count;
    bool adds;
    std::uint64_t hash;
};

template <class... Ts>
TESSERA_DETAIL_PER_MODULE inline constexpr const component_type* types_of[] = {&type_of<Ts>...,
                                                                               nullptr};

template <bool Adds, class... Ts>
constexpr change_key make_key() noexcept {
    require_components<Ts...>();
    std::uint64_t hash = Adds ? 1 : 2;
    ((hash = hash_mix(hash, type_hash<Ts>)), ...);
    return {types_of<Ts...>, sizeof...(Ts), Adds, hash};
}

template <class... Ts>
TESSERA_DETAIL_PER_MODULE inline constexpr change_key adding = make_key<true, Ts...>();
template <class... Ts>
TESSERA_DETAIL_PER_MODULE inline constexpr change_key removing = make_key<false, Ts...>();

const edge& add_edge(world_state& state, archetype& source, const change_key& key);

TESSERA_DETAIL_INLINE const edge& edge_for(world_state& state, archetype& source,
                                           const change_key& key) {
    const edge* const known = state.archetypes.keyed_edge(source, &key, key.hash);
    if (known != nullptr) [[likely]] { return *known; }
    return add_edge(state, source, key);
}

/// A copy of an argument, which may live in a row that is about to move.
template <class T>
class staged {
public:
    template <class From>
    TESSERA_DETAIL_INLINE staged(memory_resource& /*memory*/, From&& from)
        : value_(static_cast<From&&>(from)) {}
    TESSERA_DETAIL_INLINE T& get() noexcept { return value_; }

private:
    T value_;
};

/// One that is too large for the stack.
template <class T>
    requires(sizeof(T) > 16384)
class staged<T> : pinned {
public:
    template <class From>
    staged(memory_resource& memory, From&& from)
        : memory_{memory}, value_{make<T>(memory, static_cast<From&&>(from))} {}
    ~staged() { unmake(memory_, value_); }
    T& get() noexcept { return *value_; }

private:
    memory_resource& memory_;
    T* value_;
};

struct no_lock {
    TESSERA_DETAIL_INLINE no_lock(world_state& /*state*/, world_lock /*which*/) noexcept {}
};

/// A lock, unless moving and destroying `Ts` runs none of the user's code.
template <class... Ts>
using lock_for =
    std::conditional_t<(std::is_trivially_copyable_v<Ts> && ...), no_lock, scoped_world_lock>;

template <class T, class From>
TESSERA_DETAIL_INLINE void construct_in(const chunk& home, column_index column, row_index row,
                                        From&& from) {
    if constexpr (!is_tag<T>) {
        ::new (static_cast<void*>(value_at<T>(home.columns()[column].data, row)))
            T(static_cast<From&&>(from));
    }
}

template <class... Ts>
TESSERA_DETAIL_INLINE void place_values([[maybe_unused]] const chunk& home,
                                        [[maybe_unused]] row_index row, const edge& path,
                                        Ts&... values) noexcept {
    [[maybe_unused]] const column_index* column = path.added_columns;
    (construct_in<Ts>(home, *column++, row, static_cast<Ts&&>(values)), ...);
}

entity create_keyed(world_state& state, const change_key& key, value_list values);

void change_keyed(world_state& state, entity handle, const change_key& key, value_list values);

/// Gives the general way the address of a value, for the length of a call.
template <class T>
struct addressed {
    TESSERA_DETAIL_INLINE explicit addressed(T& given) noexcept : value(given) {}
    T& value;
};

/// A plain value is copied for that, so that the short way can keep the original in registers.
/// Reading it back from the stack would stall.
template <class T>
    requires(std::is_trivially_copyable_v<T> && std::is_trivially_copy_constructible_v<T> &&
             sizeof(T) <= 256)
struct addressed<T> {
    TESSERA_DETAIL_INLINE explicit addressed(const T& given) noexcept : value(given) {}
    T value;
};

template <class... Ts>
TESSERA_DETAIL_INLINE entity create_generally(world_state& state, addressed<Ts>&&... given) {
    void* const list[] = {address_of(given.value)..., nullptr};
    return create_keyed(state, adding<Ts...>, list);
}

template <class... Ts>
TESSERA_DETAIL_INLINE void add_generally(world_state& state, entity handle,
                                         addressed<Ts>&&... given) {
    void* const list[] = {address_of(given.value)..., nullptr};
    change_keyed(state, handle, adding<Ts...>, list);
}

/// Moves from `values`, which do not live in the world.
template <class... Ts>
TESSERA_DETAIL_INLINE entity create_typed(world_state& state, Ts&... values) {
    (refuse_if_link<Ts>(), ...);
    if constexpr (!(is_sparse<Ts> || ...)) {
        if (state.is_free()) [[likely]] {
            const edge& path = edge_for(state, state.archetypes.root(), adding<Ts...>);
            const bool is_heard = (path.target->observed & addition_observed) != 0;
            observer* const sole =
                is_heard ? sole_observer(state, path.target->observed_ids(), event_added) : nullptr;
            if (!is_heard || sole != nullptr) [[likely]] {
                entity created;
                {
                    const lock_for<Ts...> changing{state, lock_changing};
                    state.entities.make_room(1);
                    chunk& open = state.open_chunk(*path.target);
                    const row_index row = open.size;
                    created = issue_row(state, open);
                    place_values(open, row, path, values...);
                    if (state.is_watched() &&
                        open.stamped_block != block_time(row, state.clock.now())) {
                        note_created(state, open, row);
                    }
                }
                if (sole != nullptr) [[unlikely]] { tell(state, *sole, created); }
                settle(state);
                return created;
            }
        }
    }
    return create_generally(state, addressed<Ts>{values}...);
}

/// Moves a living entity along an edge that `only_moves`, to the target's last row. The added
/// columns are left unset.
TESSERA_DETAIL_INLINE void move_entity(world_state& state, entity handle, location from,
                                       const edge& path) {
    const scoped_world_lock changing{state, lock_changing};
    chunk& open = state.open_chunk(*path.target);
    if (needs_metadata(state, from, last_row(*path.source))) { depart(state, from, open, path); }
    move_values(state, handle, from, open, path);
}

/// What `move_quickly` has done: nothing, if `path` is null.
struct quick_move {
    const edge* path = nullptr;
    observer* to_tell = nullptr; ///< of the addition, once its values are in place
};

/// Makes the usual change: one that only moves an entity, and that at most one observer hears of.
quick_move move_quickly(world_state& state, entity handle, const change_key& key);

/// Gives a row a sparse component that it lacks and nobody observes, or returns false.
template <class T>
TESSERA_DETAIL_INLINE bool add_sparse_quickly(world_state& state, entity handle, location at,
                                              T& value) {
    const column* const sparse_column = at.home->find<T>();
    if (sparse_column == nullptr) [[unlikely]] { return false; }
    const column_metadata& metadata = *sparse_column->metadata;
    row_flags& present = *metadata.present;
    if ((metadata.component->observed & addition_observed) != 0 || present.mask.test(at.row))
        [[unlikely]] {
        return false;
    }
    if constexpr (!is_tag<T>) {
        const lock_for<T> changing{state, lock_changing};
        sparse_pool& pool = metadata.component->pool;
        void* const cell = ::new (pool.take(handle)) T(static_cast<T&&>(value));
        pool.cell_of(handle) = cell;
    }
    present.flip(at.row, true);
    at.mark_special();
    state.note_membership(at);
    note_added(state, *sparse_column, at.row);
    return true;
}

template <class T>
TESSERA_DETAIL_INLINE bool remove_sparse_quickly(world_state& state, entity handle, location at) {
    const column* const sparse_column = at.find<T>();
    if (sparse_column == nullptr) { return true; }
    if ((sparse_column->metadata->component->observed & (removal_observed | hooked)) != 0 ||
        state.observers.has_waiting) [[unlikely]] {
        return false;
    }
    const lock_for<T> changing{state, lock_changing};
    sparse_column->mark_absent(at.row);
    if constexpr (!is_tag<T>) {
        sparse_pool& pool = sparse_column->metadata->component->pool;
        T* const value = static_cast<T*>(pool.cell_of(handle));
        value->~T();
        pool.give_back(handle, value);
    }
    state.note_membership(at);
    return true;
}

/// Moves from `values`, which do not live in the world.
template <class... Ts>
TESSERA_DETAIL_INLINE void add_typed(world_state& state, entity handle, Ts&... values) {
    (refuse_if_link<Ts>(), ...);
    if constexpr (!(is_sparse<Ts> || ...)) {
        if (const auto [path, to_tell] = move_quickly(state, handle, adding<Ts...>);
            path != nullptr) [[likely]] {
            {
                const lock_for<Ts...> changing{state, lock_changing};
                const location to = last_row(*path->target);
                place_values(*to.home, to.row, *path, values...);
            }
            if (to_tell != nullptr) [[unlikely]] { tell(state, *to_tell, handle); }
            return settle(state);
        }
    } else if constexpr (sizeof...(Ts) == 1 && (std::is_nothrow_move_constructible_v<Ts> && ...)) {
        const entity_record* const record = state.entities.find(handle);
        if (record != nullptr && state.is_free() &&
            add_sparse_quickly(state, handle, state.locate(*record), values...)) [[likely]] {
            return settle(state);
        }
    }
    add_generally(state, handle, addressed<Ts>{values}...);
}

template <class... Ts>
TESSERA_DETAIL_INLINE void remove_typed(world_state& state, entity handle) {
    if constexpr (!(is_sparse<Ts> || ...)) {
        if (move_quickly(state, handle, removing<Ts...>).path != nullptr) [[likely]] {
            return settle(state);
        }
    } else if constexpr (sizeof...(Ts) == 1) {
        const entity_record* const record = state.entities.find(handle);
        if (record != nullptr && state.is_free() &&
            remove_sparse_quickly<Ts...>(state, handle, state.locate(*record))) [[likely]] {
            return settle(state);
        }
    }
    change_keyed(state, handle, removing<Ts...>, nullptr);
}

TESSERA_DETAIL_NOINLINE void note_written(const world_state& state, const column& values,
                                          row_index row) noexcept {
    const stamp_track* const track = values.metadata->stamps[stamp_written];
    const stamp now = state.clock.now();
    if (track != nullptr && !track->has(row, now)) { values.note(stamp_written, row, now); }
}

/// A row's value in a column of `T`. Unless `T` is const, that is a write.
template <class T>
TESSERA_DETAIL_INLINE T* reach(const world_state& state, const column& values,
                               row_index row) noexcept {
    if constexpr (!std::is_const_v<T>) {
        if (values.metadata != nullptr) [[unlikely]] { note_written(state, values, row); }
    }
    return value_at<T>(values.data, row);
}

} // namespace tessera::detail

#if !defined(TESSERA_COMPILED)
#include <tessera/world/detail/typed_changes.ipp>
#endif
