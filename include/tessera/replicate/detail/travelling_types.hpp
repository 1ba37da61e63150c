// The types of a schema that travel, with the numbers that stand for them in packets.
#pragma once

#include <tessera/replicate/detail/travelling_type.hpp>

#if !defined(TESSERA_DETAIL_SINGLE_HEADER)
#include <tessera/world/detail/counterparts.hpp>
#endif

namespace tessera::detail::net {

/// Values that have been read from a packet, and last until they are moved into a world.
class decoded_values : pinned {
public:
    explicit decoded_values(memory_resource& memory) noexcept : cells_{memory}, made_{memory} {}
    ~decoded_values() { clear(); }

    /// Null if the bytes are not those of a value.
    [[nodiscard]] void* decode(const travelling_type& from, byte_span bytes) {
        const component_type& type = *from.saved->type;
        void* const place = cells_.allocate(larger(type.size, 1U), type.alignment);
        made_.make_room(1);
        byte_reader in{bytes};
        from.read(in, place);
        made_.push_back({&type, place});
        return in.failed() || in.remaining() != 0 ? nullptr : place;
    }

    void clear() noexcept {
        for (const made_value& each : made_) { destroy_values(*each.type, each.place); }
        made_.clear();
        cells_.rewind();
    }

private:
    struct made_value {
        const component_type* type;
        void* place;
    };

    arena cells_;
    buffer<made_value> made_;
};

/// They are numbered in the order of their names, so the order in which they were added, or in
/// which a world met them, does not matter.
///
/// A *slot* holds an entity or a resource: first come one for each type's resource, and then one
/// for each index that an entity can have.
class travelling_types : pinned {
public:
    travelling_types(world_state& state, schema described)
        : schema_{std::move(described)}, all_{&state.memory}, by_id_{state.memory},
          encoded_{&state.memory}, checked_{state.memory} {
        require_unfrozen(state, "made a replicator or a replica");
        const schema_contents& contents = contents_of(schema_);
        all_.reserve(contents.types.size() + 1); // so that they can point at each other
        all_.emplace_back(state.memory);
        for (const saved_type& saved : contents.types) {
            if (travels(saved)) { add(state, saved); }
        }
        for (travelling_type& each : all_) {
            if (each.relation != nullptr && each.relation->data != nullptr) {
                each.link_data = with_id(id_of(state, *each.relation->data));
                each.owner_only = each.owner_only || each.link_data->owner_only;
            }
        }
    }

    [[nodiscard]] std::uint32_t size() const noexcept {
        return static_cast<std::uint32_t>(all_.size());
    }
    [[nodiscard]] std::span<const travelling_type> all() const noexcept { return all_; }
    [[nodiscard]] const travelling_type& operator[](std::uint32_t number) const noexcept {
        return all_[number];
    }
    [[nodiscard]] const travelling_type& entity_off() const noexcept { return all_[0]; }
    /// Null if the component does not travel.
    [[nodiscard]] const travelling_type* with_id(component_id id) const noexcept {
        return index_of(id) < by_id_.size() ? by_id_[index_of(id)] : nullptr;
    }
    [[nodiscard]] std::size_t rounded_field_count() const noexcept { return rounded_count_; }
    /// Of all that the two ends have to agree on.
    [[nodiscard]] std::uint32_t hash() const noexcept { return static_cast<std::uint32_t>(hash_); }

    [[nodiscard]] bool is_resource_slot(std::uint32_t slot) const noexcept { return slot < size(); }
    [[nodiscard]] std::uint32_t slot_of(entity handle) const noexcept {
        return size() + handle.index();
    }

    /// The result lasts until the next call, or until the value changes.
    [[nodiscard]] TESSERA_DETAIL_INLINE byte_span encode(const travelling_type& type,
                                                         const void* value) {
        if (type.is_its_bytes) { return {part_at(value, 0), type.size}; }
        encoded_.clear();
        type.write(value, encoded_);
        return encoded_.bytes();
    }

    [[nodiscard]] bool is_valid(const travelling_type& type, byte_span bytes) {
        if (type.kind == type_kind::link_list) {
            bool data_is_valid = true;
            return for_each_listed(type, bytes,
                                   [&](entity /*target*/, byte_span data) {
                                       data_is_valid &= type.link_data == nullptr ||
                                                        is_valid(*type.link_data, data);
                                   }) &&
                   data_is_valid;
        }
        if (type.kind != type_kind::value || type.is_its_bytes) {
            return bytes.size() == type.size;
        }
        const scope_guard done{[&] { checked_.clear(); }};
        return bytes.size() < varying_size && checked_.decode(type, bytes) != nullptr;
    }

private:
    /// The library's other types, such as clocks and states, belong to each end's own schedule.
    [[nodiscard]] static bool is_of_schedule(std::string_view saved_name) noexcept {
        return saved_name.starts_with("tessera.") && saved_name != "tessera.prefab" &&
               saved_name != "tessera.name" && saved_name != "tessera.child_of.link";
    }

    /// A relation travels as its link; the lists of links are made afresh at the other end.
    [[nodiscard]] bool travels(const saved_type& saved) const {
        const relation_type* const relation = relation_behind(*saved.type);
        if (saved.sent_to == recipients::nobody || is_of_schedule(saved.name) ||
            (relation != nullptr && !is_same_type(*saved.type, *relation->link))) {
            return false;
        }
        if (relation == nullptr || relation->data == nullptr) { return true; }
        const saved_type* const data = contents_of(schema_).find(*relation->data);
        if (data == nullptr) {
            fail({"the schema has the links of ", relation->name, ", but not their data"},
                 "Add that type to the schema as well, with add or add_fields.");
        }
        return data->sent_to != recipients::nobody;
    }

    void add(world_state& state, const saved_type& saved) {
        if (size() > 0xFFFFU) {
            fail({"a schema has more than 65,535 types that travel"},
                 "Mark those that clients do not need with never_sent.");
        }
        travelling_type& added = all_.emplace_back(state.memory);
        added.number = size() - 1;
        added.saved = &saved;
        added.owner_only = saved.sent_to == recipients::owner;
        added.relation = relation_behind(*saved.type);
        index(added, adopt_type(state, *saved.type));
        if (added.relation == nullptr) {
            added.describe_values();
        } else if (added.relation->has_link_entities()) {
            added.kind = type_kind::link_list;
            added.size = varying_size;
            index(added, adopt_type(state, *added.relation->lists[side_source]));
        } else {
            added.kind = type_kind::single_link;
            added.size = sizeof(single_link);
        }
        added.first_rounded = std::exchange(rounded_count_, rounded_count_ + added.rounded.size());
        add_to_hash(added);
    }

    void index(travelling_type& type, component_id id) {
        type.id = id;
        by_id_.pad_to(index_of(id) + 1, nullptr);
        by_id_[index_of(id)] = &type;
    }

    void add_to_hash(const travelling_type& type) {
        const auto mix = [&](std::uint64_t part) { hash_ = hash_mix(hash_, part); };
        mix(hash_text(type.saved->name));
        mix(type.saved->version);
        mix(static_cast<std::uint8_t>(type.kind));
        mix(type.size);
        mix(type.owner_only ? 1 : 0);
        if (type.saved->fields != nullptr) {
            buffer<const field_type*> enclosing{by_id_.memory()};
            mix(hash_of_fields(*type.saved->fields, enclosing));
        }
        for (const rounded_field& each : type.rounded) {
            mix(each.offset);
            mix(std::bit_cast<std::uint64_t>(each.step));
        }
        if (const relation_type* const relation = type.relation) {
            mix((relation->exclusive ? 1U : 0U) | (relation->acyclic ? 2U : 0U) |
                (relation->destroys_source ? 4U : 0U) | (relation->data != nullptr ? 8U : 0U));
        }
    }

    schema schema_;
    std::pmr::vector<travelling_type> all_;
    buffer<const travelling_type*> by_id_;
    std::size_t rounded_count_ = 0;
    std::uint64_t hash_ = 0;
    byte_writer encoded_;
    decoded_values checked_;
};

} // namespace tessera::detail::net
