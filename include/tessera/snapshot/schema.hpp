// The stable names, versions and byte forms of the types that are saved, hashed and compared.
#pragma once

#include <tessera/scene/link.hpp>
#include <tessera/scene/name.hpp>
#include <tessera/snapshot/detail/saved_types.hpp>
#include <tessera/snapshot/detail/schedule_forms.hpp>
#include <tessera/world/runtime_components.hpp>

namespace tessera {

class schema;

namespace detail {
[[nodiscard]] inline const schema_contents& contents_of(const schema& types) noexcept;
} // namespace detail

/// Lists the components and resources for `save`, `load`, `checksum` and `diff`. Names stand for
/// them in files, so a name never changes, and a version grows when the saved form does. It has
/// the library's own types from the start. It belongs to no world.
class schema {
public:
    /// A schema that has only the library's own types.
    schema() = default;

    /// Saves `T` as its bytes. It is trivially copyable, and holds no address.
    template <class T>
    schema& add(std::string_view stable_name, std::uint32_t version = 1) {
        contents_.insert(detail::checked_name(stable_name), version, detail::plain_form_of<T>());
        return *this;
    }

    /// Saves any type, with `save(const T&, byte_writer&)` and `load(byte_reader&) -> T`.
    template <class T, class Save, class Load>
    schema& add(std::string_view stable_name, std::uint32_t version, Save save, Load load) {
        static_assert(std::is_invocable_v<const Save&, const T&, byte_writer&>,
                      "tessera: a save function takes (const T&, tessera::byte_writer&)");
        detail::require_no_link<T>();
        if constexpr (detail::has_typed_log<T>) {
            add<detail::typed_event_log<T>>(detail::checked_name(stable_name) + ".waiting", version,
                                            detail::log_saver<T>(save),
                                            detail::log_loader<T>(load));
            keep_log_local<detail::typed_event_log<T>>();
        }
        contents_.insert(
            detail::checked_name(stable_name), version, detail::type_of<T>,
            [call = std::move(save)](const void* value, byte_writer& out) {
                call(*static_cast<const T*>(value), out);
            },
            detail::erase_loader<T>(std::move(load)));
        return *this;
    }

    /// Saves `T` field by field, so that files still load after its fields have changed. Scene
    /// files and tools can then read and write it too. It needs <tessera/fields.hpp>. Give a
    /// version only to have files of later versions refused.
    template <class T>
    schema& add_fields(std::string_view stable_name, std::uint32_t version = detail::any_version) {
        constexpr bool is_included = requires { sizeof(detail::saved_by_field<T>); };
        static_assert(is_included, "tessera: add_fields needs #include <tessera/fields.hpp>");
        if constexpr (detail::has_typed_log<T>) {
            add_fields<detail::typed_event_log<T>>(detail::checked_name(stable_name) + ".waiting",
                                                   version);
            keep_log_local<detail::typed_event_log<T>>();
        }
        if constexpr (is_included) {
            contents_.insert(
                detail::saved_by_field<T>::make(detail::checked_name(stable_name), version));
        }
        return *this;
    }

    /// Saves the links of a relation. If `R` has data, that is a component: `add` it too.
    template <class R>
    schema& add_relation(std::string_view stable_name) {
        contents_.add_relation(detail::checked_name(stable_name), detail::relation_of<R>());
        return *this;
    }

    /// Reads what an older version of an added type wrote, with `load(byte_reader&) -> T`.
    template <class T, class Load>
    schema& migrate(std::uint32_t old_version, Load load) {
        if constexpr (detail::has_typed_log<T>) {
            migrate<detail::typed_event_log<T>>(old_version, detail::log_loader<T>(load));
        }
        contents_.add_migration(detail::type_of<T>,
                                {old_version, detail::erase_loader<T>(std::move(load))});
        return *this;
    }

    /// Leaves `T` out of saves, checksums and comparisons. A load keeps such a resource.
    template <class T>
    schema& exclude() {
        detail::require_no_link<T>();
        contents_.exclude(detail::type_of<T>);
        if constexpr (detail::has_typed_log<T>) { exclude<detail::typed_event_log<T>>(); }
        return *this;
    }

    /// Has a replicator send an added type only to the owner of its entity.
    template <class T>
    schema& owner_only() {
        contents_.entry_for(detail::type_of<T>, "owner_only").sent_to = detail::recipients::owner;
        return *this;
    }

    /// Keeps an added type from being replicated. It is still saved.
    template <class T>
    schema& never_sent() {
        contents_.entry_for(detail::type_of<T>, "never_sent").sent_to = detail::recipients::nobody;
        return *this;
    }

    /// Has a replicator round each `float` and `double` in one field, such as "x" or "at.x", to a
    /// multiple of `step`. `add_fields` has added `T`. Saves stay exact.
    template <class T>
    schema& precision(std::string_view field, double step) {
        if (!(step >= 1e-30 && step <= 1e20)) {
            detail::fail({"the precision of ", detail::type_of<T>.name, " is out of range"},
                         "Give the size of a step, from 1e-30 to 1e20, such as 0.01.");
        }
        contents_.entry_for(detail::type_of<T>, "precision")
            .precisions.push_back({std::string{field}, step});
        return *this;
    }
    /// Has a replicator round each `float` and `double` in `T` to a multiple of `step`.
    /// `add_fields` has added `T`. Saves stay exact.
    template <class T>
    schema& precision(double step) {
        return precision<T>({}, step);
    }

    /// Sets a resource to `value` when a file that predates `T` is loaded. Add `T` first.
    template <class T>
    schema& default_resource(T value) {
        contents_.add_default(detail::default_of(std::move(value), nullptr));
        return *this;
    }

    /// Gives `value` to each entity that has a `Beside`, when a file that predates `T` is loaded.
    /// Add both types first.
    template <class Beside, class T>
    schema& default_component(T value) {
        contents_.add_default(detail::default_of(std::move(value), &detail::type_of<Beside>));
        return *this;
    }

    /// The entities that have `T`, and the resource `T`, belong to the build, as with
    /// `keep<ts::prefab>()`. Their values are not saved, a load keeps them, and saved handles find
    /// them by their paths. Add `T` first, unless it is `prefab`.
    template <class T>
    schema& keep() {
        static_assert(!detail::is_sparse<T>, "tessera: keep takes a type with table storage");
        contents_.add_kept(detail::type_of<T>);
        return *this;
    }

    /// Saves a run-time component as its bytes, all of which count. Its own name is the stable one,
    /// and a load defines it in a world that lacks it.
    schema& add(const component_definition& definition, std::uint32_t version = 1);
    /// Saves a run-time component with `save(const void*, byte_writer&)` and
    /// `load(byte_reader&, void*)`, which always builds a value at that address.
    schema& add(const component_definition& definition, std::uint32_t version,
                detail::value_saver save, detail::value_loader load);
    /// Saves a run-time component by the `fields` of its definition, and opens it to scene files
    /// and tools. It needs <tessera/fields.hpp>.
    template <class Definition = component_definition>
    schema& add_fields(const std::type_identity_t<Definition>& definition,
                       std::uint32_t version = detail::any_version)
        requires std::same_as<Definition, component_definition>
    {
        contents_.insert(
            detail::saved_by_field<Definition>::make(contents_.keep(definition), version));
        return *this;
    }
    /// Reads what an older version of a run-time component wrote, with `load(byte_reader&, void*)`.
    schema& migrate(const component_definition& definition, std::uint32_t old_version,
                    detail::value_loader load);
    /// Leaves a run-time component out of saves, checksums and comparisons.
    schema& exclude(const component_definition& definition);

private:
    friend const detail::schema_contents& detail::contents_of(const schema& types) noexcept;

    /// Waiting events are saved, but neither replicated nor compared: how many wait depends on the
    /// readers that a peer has, and on its display rate.
    template <class Log>
    void keep_log_local() {
        never_sent<Log>();
        contents_.entry_for(detail::type_of<Log>, "add").is_compared = false;
    }

    detail::schema_contents contents_;
};

inline const detail::schema_contents& detail::contents_of(const schema& types) noexcept {
    return types.contents_;
}

} // namespace tessera

#if !defined(TESSERA_COMPILED)
#include <tessera/snapshot/detail/schema.ipp>
#endif
