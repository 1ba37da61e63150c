// The component types that one world has met.
#pragma once

#include <tessera/base/detail/pointer_table.hpp>
#include <tessera/base/entity.hpp>
#include <tessera/base/failure.hpp>
#include <tessera/storage/detail/sparse_pool.hpp>
#include <tessera/storage/detail/stamp_track.hpp>

namespace tessera::detail {

struct archetype;

[[nodiscard]] TESSERA_DETAIL_INLINE constexpr std::uint32_t index_of(component_id id) noexcept {
    return static_cast<std::uint32_t>(id);
}

/// An archetype's signature has this bit for each of its components, to rule it out cheaply.
[[nodiscard]] constexpr std::uint64_t signature_bit(component_id id) noexcept {
    return std::uint64_t{1} << (index_of(id) % 64);
}

/// Every archetype's first column holds its entities, as a component of this type and id.
struct entity_column {
    entity handle;
};
inline constexpr component_id entity_column_id{0};

struct archetype_entry {
    archetype* type;
    std::uint64_t signature;
};

/// Which changes to a component somebody may have to hear of.
enum attention : std::uint8_t {
    unobserved = 0,
    addition_observed = 1,
    replacement_observed = 2,
    removal_observed = 4,
    hooked = 8, ///< the type has an `on_remove` of its own
};

/// Each of a world's first 63 sparse types has a bit of its own, and the rest share this one.
inline constexpr std::uint64_t shared_sparse_bit = std::uint64_t{1} << 63U;

/// What a world knows about one type. It never moves.
struct component_record : pinned {
    component_record(memory_resource& memory, const component_type& described, component_id number)
        : type{&described}, hash{described.hash}, id{number},
          observed{described.on_remove != nullptr ? hooked : unobserved}, pool{memory, described},
          archetypes{memory}, named{hash_text(described.name), this} {}

    const component_type* type;
    std::uint64_t hash;
    component_id id;
    std::uint8_t observed;        ///< bits of `attention`
    std::uint64_t sparse_bit = 0; ///< stands for a sparse type in a set of them
    std::atomic<std::uint32_t> watchers[stamp_kinds]{};
    /// How many of the watchers need a row to keep its stamp when it moves.
    std::atomic<std::uint32_t> carriers[stamp_kinds]{};
    std::atomic<std::uint32_t> row_watchers{0}; ///< those that need a write stamp for each row
    stamp_cell latest[stamp_kinds];             ///< over the whole world, while watched
    sparse_pool pool;
    /// The listed archetypes that have this component. Read it through the `archetype_list`.
    buffer<archetype_entry> archetypes;
    std::size_t archetype_count = 0; ///< listed or not

    [[nodiscard]] bool stamps_each_row() const noexcept {
        return type->exact_changes || row_watchers != 0;
    }
    [[nodiscard]] bool is_carried() const noexcept {
        return carriers[stamp_written] != 0 || carriers[stamp_added] != 0;
    }

    /// Room for an entry for each archetype, and for the gaps that those leave when they move. So
    /// listing one never allocates.
    [[nodiscard]] std::size_t entries_wanted() const noexcept {
        return archetype_count + archetype_count / 4 + 1;
    }
    void make_room_for_archetype() {
        if (archetypes.capacity() <= entries_wanted()) {
            archetypes.reallocate(entries_wanted() * 3 / 2 + 1);
        }
    }

    struct name_entry {
        std::uint64_t hash;
        const component_record* record;
    };
    name_entry named;
};

class component_registry : pinned {
public:
    explicit component_registry(memory_resource& memory) noexcept
        : descriptions{memory}, records_{memory}, hooked_{memory}, by_hash_{memory},
          by_name_{memory} {}
    ~component_registry() {
        for (component_record*& record : records_) { unmake(records_.memory(), record); }
    }

    /// Holds the types that are defined at run time, and their names.
    arena descriptions;

    [[nodiscard]] component_record& operator[](component_id id) const noexcept {
        return *records_[index_of(id)];
    }
    [[nodiscard]] bool knows(component_id id) const noexcept {
        return index_of(id) < records_.size();
    }
    [[nodiscard]] bool is_sparse(component_id id) const noexcept {
        return knows(id) && (*this)[id].type->sparse;
    }
    [[nodiscard]] slice<component_record* const> all() const noexcept { return records_.view(); }

    /// The types that have an `on_remove`, by name, so that the order does not depend on ids.
    [[nodiscard]] slice<component_record* const> hooked() const noexcept { return hooked_.view(); }

    /// `no_component` if the type has not been met. It changes nothing.
    [[nodiscard]] component_id find(const component_type& type) const noexcept {
        const component_record* const found = record_of(type);
        return found != nullptr ? found->id : no_component;
    }
    /// Null if the type has not been met.
    [[nodiscard]] TESSERA_DETAIL_INLINE const component_record*
    record_of(const component_type& type) const noexcept {
        const auto is_it = [&](const component_record& each) { return each.type == &type; };
        if (const component_record* const found = by_hash_.find(type.hash, is_it)) [[likely]] {
            return found;
        }
        return search(type);
    }

    [[nodiscard]] component_id find(std::string_view name) const noexcept {
        const auto* found =
            by_name_.find(hash_text(name), [&](const component_record::name_entry& each) {
                return each.record->type->name == name;
            });
        return found != nullptr ? found->record->id : no_component;
    }

    /// Gives a new type the next id. The description must outlive the registry.
    component_id insert(const component_type& type);

private:
    [[nodiscard]] bool is_from_another_binary(const component_type& type) const noexcept {
        return !records_.empty() && type.module != records_[0]->type->module &&
               type.module != nullptr;
    }
    /// The records that another binary than the type's may have brought.
    [[nodiscard]] slice<component_record* const>
    foreign_to(const component_type& type) const noexcept {
        const bool any =
            type.module != nullptr && (has_many_binaries_ || is_from_another_binary(type));
        return all().first(any ? records_.size() : 0);
    }
    /// Finds a type that another binary has described.
    [[nodiscard]] TESSERA_DETAIL_PURE const component_record*
    search(const component_type& type) const noexcept;

    buffer<component_record*> records_;
    buffer<component_record*> hooked_;
    pointer_table<component_record> by_hash_;
    pointer_table<component_record::name_entry> by_name_;
    std::uint64_t next_sparse_bit_ = 1;
    bool has_many_binaries_ = false;
};

} // namespace tessera::detail

#if !defined(TESSERA_COMPILED)
#include <tessera/storage/detail/component_registry.ipp>
#endif
