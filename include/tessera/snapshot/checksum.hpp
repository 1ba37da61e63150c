// One number by which peers can tell that their worlds are the same.
#pragma once

#include <tessera/snapshot/detail/hash.hpp>
#include <tessera/snapshot/detail/saved_form.hpp>
#include <tessera/snapshot/detail/vacant_slots.hpp>

namespace tessera {
namespace detail {

/// Refuses a type whose equal values could hash differently.
inline void require_comparable(const saved_type& saved) {
    if (saved.has_unused_bytes) {
        fail({saved.type->name, " holds an optional or a variant, whose unused bytes would make "
                                "equal values differ"},
             "Give it a save and a load function in the schema.");
    }
    if (!sees_padding && !saved.save && saved.type->size != 0) {
        fail({"this compiler cannot find the padding in ", saved.type->name},
             "Give it a save and a load function in the schema, or use g++ 11 or clang 15.");
    }
}

/// Each list has a hash of its own, so that the result does not depend on where chunks end.
class world_hash : pinned {
public:
    explicit world_hash(const schema_pass& pass)
        : pass_{pass}, memory_{stack_, sizeof stack_, &pass.state.memory}, encoder_{memory_},
          bytes_{&memory_} {
        const entity_table& table = pass.state.entities;
        stream_hash free_handles;
        for (free_list_walk walk{table}; const entity next = walk.next();) {
            free_handles.add(next.bits());
        }
        total_.add(table.records.size());
        total_.add(free_handles.value());
        add_component(entity_column_id, nullptr);
        for (const saved_type& saved : pass.types.types) {
            add_component(pass.id_of(saved), &saved);
            add_resource(saved);
        }
    }

    [[nodiscard]] std::uint64_t value() const noexcept { return total_.value(); }

private:
    static constexpr std::uint32_t batch_bytes = 4096;

    /// A type of which there is no value adds nothing, so peers' schemas may differ in those.
    void add_component(component_id id, const saved_type* saved) {
        stream_hash owners;
        stream_hash disabled;
        stream_hash values;
        for_each_filled_column(pass_.state, id, [&](const chunk& home, const column& each) {
            add_handles(owners, home, each.present_rows());
            if (const row_mask* const rows = each.disabled_rows()) {
                add_handles(disabled, home, rows);
            }
            if (saved != nullptr) { add_values(values, *saved, home, each); }
        });
        if (owners.empty()) { return; }
        if (saved != nullptr) { add_name(*saved); }
        for (const stream_hash* list : {&owners, &disabled, &values}) { total_.add(list->value()); }
    }

    static void add_handles(stream_hash& hash, const chunk& home, const row_mask* mask) noexcept {
        for (row_range rest = home.rows(); !rest.empty();) {
            const row_range run = mask != nullptr ? mask->first_run(rest) : rest;
            hash.add(std::as_bytes(std::span{home.entities() + run.first, run.size()}));
            rest.first = run.last;
        }
    }

    void add_values(stream_hash& hash, const saved_type& saved, const chunk& home,
                    const column& values) {
        require_comparable(saved);
        if (!saved.save && saved.value_bits.empty() && !values.type->sparse) {
            hash.add({values.data, std::size_t{home.size} * values.stride});
            return;
        }
        const row_index step = saved.save ? 1 : larger(batch_bytes / (saved.type->size + 1), 1U);
        for (row_index first = 0; first < home.size; first += step) {
            bytes_.clear();
            encoder_.write(saved, values, {first, smaller(first + step, home.size)}, bytes_);
            hash.add(bytes_.bytes());
        }
    }

    void add_resource(const saved_type& saved) {
        const void* const value = pass_.resource(saved);
        if (value == nullptr) { return; }
        require_comparable(saved);
        bytes_.clear();
        encoder_.write(saved, value, bytes_);
        add_name(saved);
        total_.add(hash_bytes(bytes_.bytes()));
    }

    void add_name(const saved_type& saved) noexcept {
        total_.add(hash_bytes(std::as_bytes(std::span{saved.name})));
    }

    const schema_pass& pass_;
    std::byte stack_[8 * batch_bytes];
    std::pmr::monotonic_buffer_resource memory_;
    value_encoder encoder_;
    byte_writer bytes_;
    stream_hash total_;
};

} // namespace detail

/// A hash of the entities and their order, the values, the enable bits, the resources and the
/// handles that come next. It does not depend on padding, addresses or component ids.
[[nodiscard]] inline std::uint64_t checksum(const world& source, const schema& types) {
    const detail::schema_pass pass{source, types, "took a checksum"};
    return detail::world_hash{pass}.value();
}

} // namespace tessera
