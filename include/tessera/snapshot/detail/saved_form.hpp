// A world's values as a schema has them saved, for `save`, `checksum` and `diff`.
#pragma once

#include <tessera/snapshot/schema.hpp>
#include <tessera/world/detail/counterparts.hpp>
#include <tessera/world/world.hpp>

namespace tessera::detail {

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

/// Holds a world still, and refuses one that has values of types that the schema does not mention.
class schema_pass : pinned {
public:
    /// `action` is in the past tense.
    schema_pass(const world& source, const schema& described, const char* action)
        : state{state_of(source)}, types{contents_of(described)},
          memory_{stack_, sizeof stack_, &state.memory}, by_id_{memory_} {
        require_unfrozen(state, action);
        finish_interrupted(state);
        lock_ = pass_lock{state};
        by_id_.pad_to(state.components.all().size(), nullptr);
        for (const saved_type& saved : types.types) {
            if (const component_id id = id_of(saved); id != no_component) {
                by_id_[index_of(id)] = &saved;
            }
        }
        buffer<missing_type> missing{memory_};
        for (std::uint32_t id = 1; id < by_id_.size(); ++id) {
            if (state.resources.reach(component_id{id}, false) != nullptr) {
                note_if_missing(component_id{id}, missing);
            }
        }
        for_each_chunk_having(state, entity_column_id, [&](chunk_ref home, column_ref /*handles*/) {
            home.for_each_column([&](column_ref values) {
                if (values.id() != entity_column_id && !values.is_empty()) {
                    note_if_missing(values.id(), missing);
                }
            });
        });
        if (!missing.empty()) { refuse(missing); }
    }

    const world_state& state;
    const schema_contents& types;

    /// `no_component` if the world has not met the type.
    [[nodiscard]] component_id id_of(const saved_type& saved) const noexcept {
        return counterpart_in(state, *saved.type);
    }
    /// Null if the type is left out. The schema's types lie side by side, in order of name.
    [[nodiscard]] const saved_type* saved_as(component_id id) const noexcept {
        return by_id_[index_of(id)];
    }
    /// Null if it is not set.
    [[nodiscard]] const void* resource(const saved_type& saved) const noexcept {
        return state.resources.reach(id_of(saved), false);
    }

private:
    /// A type that the world holds and the schema does not mention.
    struct missing_type {
        std::string_view name;
        bool is_relation;

        bool operator==(const missing_type&) const = default;
    };

    void note_if_missing(component_id id, buffer<missing_type>& missing) const {
        const component_type& type = *state.components[id].type;
        if (saved_as(id) != nullptr || types.left_out().find(type) != nullptr) { return; }
        const relation_type* const relation = relation_behind(type);
        const missing_type found{relation != nullptr ? relation->name : type.name,
                                 relation != nullptr};
        if (!contains(missing, found)) { missing.push_back(found); }
    }

    [[noreturn]] TESSERA_DETAIL_COLD static void refuse(buffer<missing_type>& missing) {
        missing.sort([](const missing_type& a, const missing_type& b) {
            return a.is_relation != b.is_relation ? b.is_relation : a.name < b.name;
        });
        std::string list;
        for (const missing_type& each : missing) {
            if (!list.empty()) { list += &each == &missing.back() ? " and " : ", "; }
            list.append(each.is_relation ? "links of " : "").append(each.name);
        }
        const bool is_plural = missing.size() > 1 || missing.back().is_relation;
        std::string remedy;
        if (!missing[0].is_relation) {
            remedy = std::string{is_plural ? "Give each" : "Give it"} +
                     " a name with schema.add<T>, or leave it out with schema.exclude<T>.";
        }
        if (missing.back().is_relation) {
            remedy.append(remedy.empty() ? "" : " ");
            remedy.append("Give the relation a name with schema.add_relation<R>.");
        }
        fail({"the world holds ", std::string_view{list}, is_plural ? ", which are" : ", which is",
              " not in the schema"},
             remedy);
    }

    pass_lock lock_;
    std::byte stack_[8192];
    std::pmr::monotonic_buffer_resource memory_;
    buffer<const saved_type*> by_id_;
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
    void write(const saved_type& saved, column_ref values, row_range rows, byte_writer& out) {
        if (!saved.save && !values.type().sparse) {
            write_plain(saved, values.bytes(rows).data(), rows.size(), out);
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
