// Adds run-time components to a schema.
#pragma once

#include <tessera/snapshot/schema.hpp>

namespace tessera {

namespace detail {

inline void require_function(const component_definition& definition, bool given) {
    if (!given) {
        fail({"a schema was given an empty function for ", definition.name},
             "Pass one that can be called.");
    }
}

} // namespace detail

TESSERA_DETAIL_COLD_BODY schema& schema::add(const component_definition& definition,
                                             std::uint32_t version) {
    if (definition.move != nullptr || definition.copy != nullptr) {
        detail::fail({"the component ", definition.name, " is not plain bytes"},
                     "Give the schema a save and a load function for it.");
    }
    const std::string stable_name = detail::checked_name(definition.name);
    contents_.insert(stable_name, version, {contents_.keep(definition)});
    return *this;
}

TESSERA_DETAIL_COLD_BODY schema& schema::add(const component_definition& definition,
                                             std::uint32_t version, detail::value_saver save,
                                             detail::value_loader load) {
    detail::require_function(definition, save && load);
    const std::string stable_name = detail::checked_name(definition.name);
    contents_.insert(stable_name, version, contents_.keep(definition), std::move(save),
                     std::move(load));
    return *this;
}

TESSERA_DETAIL_COLD_BODY schema& schema::migrate(const component_definition& definition,
                                                 std::uint32_t old_version,
                                                 detail::value_loader load) {
    detail::require_function(definition, static_cast<bool>(load));
    contents_.add_migration(detail::runtime_type{definition}, {old_version, std::move(load)});
    return *this;
}

TESSERA_DETAIL_COLD_BODY schema& schema::exclude(const component_definition& definition) {
    contents_.exclude(contents_.keep(definition));
    return *this;
}

} // namespace tessera
