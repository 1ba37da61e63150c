// Structural changes to many entities, which observers hear of in batches.
#pragma once

#include <tessera/storage/detail/bulk_rows.hpp>
#include <tessera/storage/detail/row_pointers.hpp>
#include <tessera/world/detail/typed_changes.hpp>

namespace tessera::detail {

/// Whether `Ts` can be copied into columns by a `row_filler`.
template <class... Ts>
inline constexpr bool fills_columns =
    ((!is_sparse<Ts> && std::is_nothrow_copy_constructible_v<Ts>) && ...);

template <class T>
void fill_column(const chunk& home, column_index column, row_range rows, const T& from) noexcept {
    if constexpr (!is_tag<T>) {
        T* const first = value_at<T>(home.columns()[column].data, rows.first);
        const std::size_t count = rows.size();
        const std::size_t singly =
            std::is_trivially_copyable_v<T> ? smaller<std::size_t>(count, 16) : count;
        for (std::size_t i = 0; i < singly; ++i) { ::new (static_cast<void*>(first + i)) T(from); }
        for (std::size_t done = singly; done < count; done *= 2) { // wide copies, whatever the size
            std::memcpy(static_cast<void*>(first + done), static_cast<const void*>(first),
                        smaller(done, count - done) * sizeof(T));
        }
    }
}

/// A `row_filler` that copies one value of each type.
template <class... Ts>
[[nodiscard]] auto filler_of(const Ts&... values) noexcept {
    return [&](const edge& path, [[maybe_unused]] chunk& home, [[maybe_unused]] row_range rows) {
        [[maybe_unused]] const column_index* column = path.added_columns;
        (fill_column(home, *column++, rows, values), ...);
    };
}

void reserve_entities(world_state& state, const change_key& key, std::size_t count,
                      slice<row_pointer> arguments = {});

/// Makes room before a creation reads or writes its arguments, which may point into the rows that
/// this moves.
template <class... Ts>
void reserve_around(world_state& state, const change_key& key, std::size_t count,
                    Ts*&... arguments) {
    row_pointer pointers[] = {{arguments}...};
    if (count != 0) { reserve_entities(state, key, count, pointers); }
    const row_pointer* moved = pointers;
    ((arguments = moved++->template as<Ts>()), ...);
}

/// It follows `reserve_around`. `out` may be null.
void create_filled(world_state& state, const change_key& key, std::size_t count, entity* out,
                   row_filler fill);

/// The vacant row that is `ahead` rows past the end of an archetype that has reserved it.
[[nodiscard]] inline location vacant_row(const archetype& of, std::size_t ahead) noexcept {
    const std::size_t number = of.size() + ahead;
    return {of.chunks[number >> std::countr_zero(of.full_rows)],
            static_cast<row_index>(number & (of.full_rows - 1))};
}

/// For table values whose copies may throw. They are built in vacant rows, from
/// `sources[index * step]`, before any entity is created. It follows `reserve_around`.
template <class... Ts>
void create_prebuilt(world_state& state, std::size_t count, entity* out, std::size_t step,
                     const Ts*... sources) {
    if (count == 0) { return require_unlocked(state, "created entities"); }
    const edge& path = edge_for(state, state.archetypes.root(), adding<Ts...>);
    expect_arrivals(state, path, {}, count);
    {
        const scoped_world_lock changing{state, lock_changing};
        state.open_chunk(*path.target); // the last step of creating them that could fail
        std::size_t built = 0;          // column by column
        scope_guard undo{[&] {
            for (std::size_t i = 0; i < built; ++i) {
                const location at = vacant_row(*path.target, i % count);
                const column& values = at.home->columns()[path.added_columns[i / count]];
                destroy_values(*values.type, values.cell(at.row));
            }
        }};
        const auto build = [&]<class T>(const T* source) {
            const column_index to = path.added_columns[built / count];
            for (std::size_t i = 0; i < count;) {
                const auto [home, first] = vacant_row(*path.target, i);
                for (row_index row = first; row < home->capacity && i < count;
                     ++row, ++i, ++built) {
                    construct_in<T>(*home, to, row, source[i * step]);
                }
            }
        };
        (build(sources), ...);
        undo.dismiss();
    }
    create_filled(state, adding<Ts...>, count, out, [](const edge&, chunk&, row_range) {});
}

/// For sparse or generated values. If one throws, the entities made so far are destroyed
/// unannounced.
void create_singly(world_state& state, const change_key& key, std::size_t count, entity* out,
                   function_ref<entity(std::size_t)> create_one);

/// Distinct living entities: all those of some archetypes, and some others.
struct bulk_targets {
    explicit bulk_targets(world_state& state) noexcept
        : whole{state.spare_archetypes}, single{state.spare_entities} {}

    lease<archetype*> whole;
    lease<entity> single;

    [[nodiscard]] std::size_t size() const noexcept {
        std::size_t total = single.size();
        for (const archetype* each : whole) { total += each->size(); }
        return total;
    }

    /// Appends the entities of the whole archetypes to the single ones.
    void list_whole();
    void split() {
        list_whole();
        whole.clear();
    }

    /// Lists every entity among the single ones, for observers to hear of, until `end_announcing`.
    entity_span begin_announcing(const world_state& state);
    /// An archetype stays whole unless observers have added something.
    void end_announcing(const world_state& state) noexcept;

private:
    std::size_t singles_ = 0;
    std::uint64_t revision_ = 0;
};

void destroy_targets(world_state& state, bulk_targets& doomed);

void remove_from_targets(world_state& state, bulk_targets& chosen, const change_key& key);

/// Without `fill`, every entity goes through `add_one`.
void add_to_targets(world_state& state, bulk_targets& chosen, const change_key& key,
                    row_filler fill, function_ref<void(entity)> add_one);

template <class... Ts>
void create_copies(world_state& state, std::size_t count, entity* out, const Ts&... values) {
    reserve_around(state, adding<Ts...>, count, out);
    if constexpr (fills_columns<Ts...>) {
        create_filled(state, adding<Ts...>, count, out, filler_of(values...));
    } else if constexpr (!(is_sparse<Ts> || ...)) {
        create_prebuilt(state, count, out, 0,
                        static_cast<const Ts*>(address_of(const_cast<Ts&>(values)))...);
    } else {
        create_singly(state, adding<Ts...>, count, out, [&](std::size_t /*i*/) {
            return create_typed(state, staged<Ts>{state.memory, values}.get()...);
        });
    }
}

template <class... Ts>
void create_from_arrays(world_state& state, std::size_t count, entity* out, const Ts*... arrays) {
    reserve_around(state, adding<Ts...>, count, out, arrays...);
    if constexpr (fills_columns<Ts...>) {
        const auto copy = [&](const edge& path, chunk& home, row_range rows) {
            const column_index* column = path.added_columns;
            const auto copy_column = [&]<class T>(const T*& from) {
                const column_index to = *column++;
                for (row_index row = rows.first; row < rows.last; ++row) {
                    construct_in<T>(home, to, row, *from++);
                }
            };
            (copy_column(arrays), ...);
        };
        create_filled(state, adding<Ts...>, count, out, copy);
    } else if constexpr (!(is_sparse<Ts> || ...)) {
        create_prebuilt(state, count, out, 1, arrays...);
    } else {
        create_singly(state, adding<Ts...>, count, out, [&](std::size_t i) {
            return create_typed(state, staged<Ts>{state.memory, arrays[i]}.get()...);
        });
    }
}

template <class... Ts>
void add_copies(world_state& state, bulk_targets& chosen, const Ts&... values) {
    const auto add_one = [&](entity each) {
        add_typed(state, each, staged<Ts>{state.memory, values}.get()...);
    };
    if constexpr (fills_columns<Ts...>) {
        add_to_targets(state, chosen, adding<Ts...>, filler_of(values...), add_one);
    } else {
        add_to_targets(state, chosen, adding<Ts...>, {}, add_one);
    }
}

} // namespace tessera::detail

#if !defined(TESSERA_COMPILED)
#include <tessera/world/detail/bulk_changes.ipp>
#endif
