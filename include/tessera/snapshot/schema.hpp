// The stable names, versions and byte forms of the types that are saved, hashed and compared.
#pragma once

#include <tessera/scene/link.hpp>
#include <tessera/snapshot/detail/saved_types.hpp>
#include <tessera/snapshot/detail/scene_forms.hpp>
#include <tessera/world/runtime_components.hpp>

namespace tessera {

class schema;

namespace detail {
[[nodiscard]] inline const schema_contents& contents_of(const schema& types) noexcept;
} // namespace detail

/// Lists the components and resources for `save`, `load`, `checksum` and `diff`. Names stand for
/// them in files, so a name never changes, and a version grows when the saved form does. It has
/// `prefab`, `name` and the hierarchy from the start. It belongs to no world.
class schema {
public:
    /// Has only the library's own types.
    schema() {
        add_plain<prefab>("tessera.prefab", 1);
        add_form<detail::name_form>("tessera.name", detail::type_of<name>);
        add_parts("tessera.child_of", detail::relation_of<child_of>());
    }

    /// A trivially copyable type that holds no address, saved as its bytes.
    template <class T>
    schema& add(std::string_view stable_name, std::uint32_t version = 1) {
        add_plain<T>(checked(stable_name), version);
        return *this;
    }

    /// Any type, with `save(const T&, byte_writer&)` and `load(byte_reader&) -> T`.
    template <class T, class Save, class Load>
    schema& add(std::string_view stable_name, std::uint32_t version, Save save, Load load) {
        static_assert(std::is_invocable_v<const Save&, const T&, byte_writer&>,
                      "tessera: a save function takes (const T&, tessera::byte_writer&)");
        detail::require_no_link<T>();
        detail::saved_type added{
            .name = checked(stable_name), .type = &detail::type_of<T>, .version = version};
        added.save = [call = std::move(save)](const void* value, byte_writer& out) {
            call(*static_cast<const T*>(value), out);
        };
        added.loaders.push_back({version, erased<T>(std::move(load))});
        contents_.insert(std::move(added));
        return *this;
    }

    /// The links of a relation. If `R` has data, that is a component: `add` it too.
    template <class R>
    schema& add_relation(std::string_view stable_name) {
        add_parts(checked(stable_name), detail::relation_of<R>());
        return *this;
    }

    /// Reads what an older version of an added type wrote, with `load(byte_reader&) -> T`.
    template <class T, class Load>
    schema& migrate(std::uint32_t old_version, Load load) {
        add_migration(detail::type_of<T>, {old_version, erased<T>(std::move(load))});
        return *this;
    }

    /// A type that is not saved, hashed or compared. A load keeps such a resource.
    template <class T>
    schema& exclude() {
        detail::require_no_link<T>();
        contents_.exclude(detail::type_of<T>);
        return *this;
    }

    // Components that are defined at run time. Their own names are the stable ones, and a load
    // defines them in a world that lacks them. A load function always builds a value at its
    // `void*`.

    /// One that is plain bytes, all of which count.
    schema& add(const component_definition& definition, std::uint32_t version = 1) {
        if (definition.move != nullptr || definition.copy != nullptr) {
            detail::fail({"the component ", definition.name, " is not plain bytes"},
                         "Give the schema a save and a load function for it.");
        }
        contents_.insert({.name = checked(definition.name),
                          .type = &keep(definition),
                          .version = version,
                          .size = static_cast<std::uint32_t>(definition.size)});
        return *this;
    }
    /// Any other.
    schema& add(const component_definition& definition, std::uint32_t version,
                std::function<void(const void*, byte_writer&)> save,
                std::function<void(byte_reader&, void*)> load) {
        require_function(definition, save && load);
        contents_.insert({.name = checked(definition.name),
                          .type = &keep(definition),
                          .version = version,
                          .save = std::move(save),
                          .loaders = {{version, std::move(load)}}});
        return *this;
    }
    /// As `migrate<T>`.
    schema& migrate(const component_definition& definition, std::uint32_t old_version,
                    std::function<void(byte_reader&, void*)> load) {
        require_function(definition, static_cast<bool>(load));
        add_migration(detail::runtime_type{definition}, {old_version, std::move(load)});
        return *this;
    }
    /// As `exclude<T>`.
    schema& exclude(const component_definition& definition) {
        contents_.exclude(keep(definition));
        return *this;
    }

private:
    friend const detail::schema_contents& detail::contents_of(const schema& types) noexcept;

    static std::string checked(std::string_view stable_name) {
        if (stable_name.empty() || stable_name.starts_with("tessera.")) {
            detail::fail({"a schema was given the name \"", stable_name, "\""},
                         "Choose one that is not empty and does not begin with \"tessera.\".");
        }
        return std::string{stable_name};
    }

    static void require_function(const component_definition& definition, bool given) {
        if (!given) {
            detail::fail({"a schema was given an empty function for ", definition.name},
                         "Pass one that can be called.");
        }
    }

    const detail::component_type& keep(const component_definition& definition) {
        if (const std::string_view error = definition_error(world{}, definition); !error.empty()) {
            detail::fail({"a schema cannot take the component \"", definition.name, "\": ", error},
                         "Correct the definition.");
        }
        contents_.definitions.push_back(std::make_shared<detail::owned_definition>(definition));
        return contents_.definitions.back()->type;
    }

    template <class T>
    void add_plain(const std::string& stable_name, std::uint32_t version) {
        detail::require_plain_bytes<T>();
        detail::require_no_link<T>();
        detail::saved_type added{.name = stable_name,
                                 .type = &detail::type_of<T>,
                                 .version = version,
                                 .size = detail::type_of<T>.size};
        if constexpr (std::is_trivially_copyable_v<T> && !detail::is_tag<T>) {
            added.value_bits = detail::value_bits<T>();
            added.has_unused_bytes = detail::has_inside<detail::is_choice, T>();
        }
        contents_.insert(std::move(added));
    }

    template <class Form>
    void add_form(const std::string& stable_name, const detail::component_type& type) {
        contents_.insert({.name = stable_name,
                          .type = &type,
                          .size = Form::size,
                          .save = Form::save,
                          .loaders = {{1, Form::load}}});
    }

    void add_parts(const std::string& stable_name, const detail::relation_type& relation) {
        add_form<detail::link_form>(stable_name + ".link", *relation.link);
        add_form<detail::list_form>(stable_name + ".incoming",
                                    *relation.lists[detail::side_target]);
        if (relation.has_link_entities()) {
            add_form<detail::list_form>(stable_name + ".outgoing",
                                        *relation.lists[detail::side_source]);
        }
        contents_.relations.push_back({stable_name, &relation});
    }

    template <class T, class Load>
    static detail::value_loader erased(Load load) {
        static_assert(std::is_invocable_r_v<T, const Load&, byte_reader&>,
                      "tessera: a load function takes (tessera::byte_reader&) and returns a T");
        return
            [call = std::move(load)](byte_reader& in, void* place) { ::new (place) T(call(in)); };
    }

    void add_migration(const detail::component_type& type,
                       detail::saved_type::versioned_loader loader) {
        const detail::saved_type* const found = contents_.find(type);
        if (found == nullptr) {
            detail::fail({"migrate was given ", type.name, ", which the schema does not have"},
                         "Add the type first.");
        }
        if (loader.version >= found->version || found->loader_for(loader.version) != nullptr) {
            detail::fail({"migrate was given version ", loader.version, " of ", type.name,
                          ", whose version is ", found->version},
                         "Give each older version one migration.");
        }
        const auto position = static_cast<std::size_t>(found - contents_.types.data());
        contents_.types[position].loaders.push_back(std::move(loader));
    }

    detail::schema_contents contents_;
};

inline const detail::schema_contents& detail::contents_of(const schema& types) noexcept {
    return types.contents_;
}

} // namespace tessera
