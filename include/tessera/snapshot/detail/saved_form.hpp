// A world's values as a schema has them saved, for `save`, `checksum` and `diff`.
#pragma once

#include <tessera/snapshot/detail/counterparts.hpp>
#include <tessera/snapshot/schema.hpp>
#include <tessera/world/world.hpp>

namespace tessera::detail {

/// Visits the chunks that have a value of a component, in iteration order.
inline void for_each_filled_column(const store& data, component_id id,
                                   function_ref<void(const chunk&, const column&)> visit) {
    if (id == no_component) { return; }
    const bool sparse = data.components.is_sparse(id);
    for (const archetype_entry& entry : data.listed.having(sparse ? entity_column_id : id)) {
        for (const chunk* home : entry.type->used_chunks()) {
            const column* const values = home->find(id);
            if (values != nullptr && (!sparse || values->marks->present->count != 0)) {
                visit(*home, *values);
            }
        }
    }
}

/// Holds a world still, and refuses one that has values of a type that the schema does not mention.
class schema_pass : pinned {
public:
    /// `action` is in the past tense.
    schema_pass(const world& source, const schema& described, const char* action)
        : state{state_of(source)}, types{contents_of(described)}, lock_{state} {
        require_unfrozen(state, action);
        for (const component_record* record : state.components.all().subspan(1)) {
            const component_type& type = *record->type;
            if (types.find(type) != nullptr || types.left_out().find(type) != nullptr) { continue; }
            bool used = state.resources.reach(record->id, false) != nullptr;
            for_each_filled_column(state, record->id,
                                   [&](const chunk&, const column&) { used = true; });
            if (const relation_type* const relation = used ? relation_behind(type) : nullptr) {
                fail({"the world holds links of ", relation->name, ", which are not in the schema"},
                     "Give the relation a name with schema.add_relation<R>.");
            }
            if (used) {
                fail({"the world holds ", type.name, ", which is not in the schema"},
                     "Give it a name with schema.add<T>, or leave it out with schema.exclude<T>.");
            }
        }
    }

    const world_state& state;
    const schema_contents& types;

    /// `no_component` if the world has not met the type.
    [[nodiscard]] component_id id_of(const saved_type& saved) const noexcept {
        return counterpart_in(state, *saved.type);
    }
    /// Null if it is not set.
    [[nodiscard]] const void* resource(const saved_type& saved) const noexcept {
        return state.resources.reach(id_of(saved), false);
    }

private:
    pass_lock lock_;
};

/// Appends values in the form that a file has: a plain one with zeros for its padding, and any
/// other as its save function writes it, after a count of bytes unless that is fixed.
class value_encoder {
public:
    explicit value_encoder(memory_resource& memory) : value_{&memory} {}

    void write(const saved_type& saved, const void* value, byte_writer& out) {
        if (!saved.save) {
            write_plain(saved, value, 1, out);
            return;
        }
        if (saved.size != save_format::counted_size) {
            saved.save(value, out);
            return;
        }
        value_.clear();
        saved.save(value, value_);
        out.write_count(value_.bytes().size());
        out.write_bytes(value_.bytes());
    }

    /// Those of `rows` that have a value.
    void write(const saved_type& saved, const column& values, row_range rows, byte_writer& out) {
        if (!saved.save && !values.type->sparse) {
            write_plain(saved, values.cell(rows.first), rows.size(), out);
            return;
        }
        for (row_index row = rows.first; row < rows.last; ++row) {
            if (values.is_present(row)) { write(saved, values.value(row), out); }
        }
    }

private:
    static void write_plain(const saved_type& saved, const void* first, std::size_t count,
                            byte_writer& out) {
        const std::size_t size = count * saved.type->size;
        out.write_bytes({static_cast<const std::byte*>(first), size});
        clear_padding(patchable_bytes(out).last(size), saved.value_bits);
    }

    byte_writer value_;
};

} // namespace tessera::detail
