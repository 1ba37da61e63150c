// The bodies of runtime_type.hpp.
#pragma once

#include <tessera/storage/runtime_type.hpp>

namespace tessera::detail {

TESSERA_DETAIL_BODY runtime_type::runtime_type(const component_definition& given,
                                               const char* binary) noexcept
    : definition{given}, definer{binary} {
    name = given.name;
    hash = identity.digest.family = hash_text(given.name);
    size = static_cast<std::uint32_t>(given.size);
    alignment = static_cast<std::uint32_t>(given.alignment);
    sparse = given.storage == storage::sparse;
    exact_changes = given.exact_changes;
    copyable = given.copy != nullptr || given.move == nullptr;
    if (given.move != nullptr) { move = &move_one; }
    if (given.move != nullptr && !sparse) { relocate = &relocate_each; }
    if (given.copy != nullptr) { copy = &copy_one; }
    if (given.destroy != nullptr) { destroy = &destroy_each; }
    for (const field_info& each : given.fields) {
        if (each.references != nullptr) { references = &visit_fields; }
    }
}

TESSERA_DETAIL_BODY void runtime_type::visit_fields(const component_type& type, void* value,
                                                    reference_visitor visit) {
    for (const field_info& each : of(type).fields) {
        if (each.references != nullptr) { each.references(each.in(value), visit); }
    }
}

TESSERA_DETAIL_BODY void runtime_type::relocate_each(const component_type& type, void* to,
                                                     void* from, std::size_t count) noexcept {
    for (std::size_t i = 0; i < count; ++i) {
        move_one(type, nth(type, to, i), nth(type, from, i));
        destroy_values(type, nth(type, from, i));
    }
}

inline std::span<const field_info> keep_fields(arena& memory, std::span<const field_info> given) {
    if (given.empty()) { return {}; }
    auto* const kept =
        static_cast<field_info*>(memory.allocate(given.size_bytes(), alignof(field_info)));
    for (std::size_t i = 0; i < given.size(); ++i) {
        field_info& copy = *::new (kept + i) field_info{given[i]};
        copy.name = keep_text(memory, copy.name);
        for (std::string_view& former : copy.former_names) {
            if (!former.empty()) { former = keep_text(memory, former); }
        }
    }
    return {kept, given.size()};
}

TESSERA_DETAIL_COLD_BODY const component_type& keep_description(arena& memory,
                                                                const component_type& type) {
    if (type.module != nullptr) {
        component_type& kept = keep_copy(memory, type);
        kept.module = kept.name.data();
        std::string_view& argument = kept.identity.digest.first_argument;
        argument = keep_text(memory, argument);
        if (const char* const encoding = type.identity.encoding()) {
            kept.identity.info = nullptr;
            kept.identity.kept_encoding =
                keep_text(memory, {encoding, std::strlen(encoding) + 1}).data();
        }
        return kept;
    }
    runtime_type& kept = keep_copy(memory, static_cast<const runtime_type&>(type));
    kept.definition.name = kept.name;
    kept.definition.fields = keep_fields(memory, kept.definition.fields);
    return kept;
}

TESSERA_DETAIL_BODY component_id define_like(store& data, const component_type& type) {
    const component_id found =
        type.module == nullptr ? data.components.find(type.name) : data.components.find(type);
    if (found == no_component) {
        return data.components.insert(keep_description(data.components.descriptions, type));
    }
    if (type.module != nullptr) { return found; }
    const component_type& known = *data.components[found].type;
    if (known.module != nullptr || !have_same_layout(known, type) ||
        runtime_type::of(known).move != runtime_type::of(type).move ||
        runtime_type::of(known).copy != runtime_type::of(type).copy ||
        runtime_type::of(known).destroy != runtime_type::of(type).destroy) {
        fail({"two worlds have different components called ", type.name},
             "Give it the same definition in both, or another name in one.");
    }
    return found;
}

} // namespace tessera::detail
