// The bodies of component_registry.hpp.
#pragma once

#include <tessera/storage/detail/component_registry.hpp>

namespace tessera::detail {

TESSERA_DETAIL_COLD_BODY component_id component_registry::insert(const component_type& type) {
    for (const component_record* each : foreign_to(type)) { require_told_apart(*each->type, type); }
    const component_id namesake = find(type.name);
    if (namesake != no_component &&
        (type.module == nullptr || (*this)[namesake].type->module == nullptr)) {
        fail({"the world already has a component named \"", type.name, "\""},
             "Give the component that is defined at run time another name, or look this one "
             "up.");
    }
    if (namesake != no_component && type.identity.digest.is_named &&
        (*this)[namesake].hash == type.hash) {
        fail({"two types have the name \"", type.name, "\""},
             "Give each its own name in its component_traits.");
    }
    records_.make_room(1);
    hooked_.make_room(type.on_remove != nullptr ? 1 : 0);
    by_hash_.make_room();
    by_name_.make_room();
    const component_id id{static_cast<std::uint32_t>(records_.size())};
    records_.push_back(make<component_record>(records_.memory(), records_.memory(), type, id));
    by_hash_.insert(*records_.back());
    by_name_.insert(records_.back()->named);
    has_many_binaries_ = has_many_binaries_ || is_from_another_binary(type);
    if (type.sparse) {
        records_.back()->sparse_bit = next_sparse_bit_;
        if (next_sparse_bit_ != shared_sparse_bit) { next_sparse_bit_ <<= 1U; }
    }
    if (type.on_remove != nullptr) {
        hooked_.push_back(records_.back());
        for (auto* at = &hooked_.back(); at != hooked_.begin() && comes_before(type, *at[-1]->type);
             --at) {
            std::swap(*at, at[-1]);
        }
    }
    return id;
}

TESSERA_DETAIL_BODY const component_record*
component_registry::search(const component_type& type) const noexcept {
    const auto is_it = [&](const component_record& each) { return is_same_type(*each.type, type); };
    if (const component_record* const found = by_hash_.find(type.hash, is_it)) { return found; }
    // Another compiler may have hashed it differently.
    for (const component_record* each : foreign_to(type)) {
        if (is_it(*each)) { return each; }
    }
    return nullptr;
}

} // namespace tessera::detail
