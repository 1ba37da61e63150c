// What `schema::add_fields` puts in a schema.
#pragma once

#include <tessera/fields/detail/described.hpp>

#if !defined(TESSERA_DETAIL_SINGLE_HEADER)
#include <tessera/snapshot/schema.hpp>
#endif

namespace tessera::detail {

template <class T>
struct saved_by_field {
    static saved_type make(const std::string& stable_name, std::uint32_t version) {
        static_assert(std::is_default_constructible_v<T>,
                      "tessera: add_fields needs a default constructor, which gives the values "
                      "of the fields that a file lacks");
        require_no_link<T>();
        saved_type made{.name = stable_name, .type = &type_of<T>, .version = version};
        made.fields = &description_of<T>();
        made.save = [](const void* /*value*/, byte_writer& /*out*/) {
            fail({type_name<T>(), " is known by its fields, which a save cannot hold"},
                 "Give it a save and a load function.");
        };
        return made;
    }
};

} // namespace tessera::detail
