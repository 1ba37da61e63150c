// What a schema knows, with the types erased.
#pragma once

#include <tessera/scene/link.hpp>
#include <tessera/snapshot/bytes.hpp>
#include <tessera/snapshot/detail/stored_function.hpp>
#include <tessera/snapshot/exclude.hpp>
#include <tessera/snapshot/file_format.hpp>
#include <tessera/storage/reflect.hpp>
#include <tessera/storage/runtime_type.hpp>

#include <string>
#include <vector>

namespace tessera::detail {

/// Builds a value at the address.
using value_loader = stored_function<byte_reader&, void*>;
using value_saver = stored_function<const void*, byte_writer&>;

/// Builds a value at the address from the bytes. It leaves a complaint if they are not one.
using field_loader = stored_function<std::span<const std::byte>, void*, std::string&>;

/// What a file says about a type that the schema has by field, and how its values are to be read.
struct field_opening {
    std::uint32_t size;                ///< of a value in the file
    std::span<const std::byte> layout; ///< empty unless it was saved by field
    memory_resource& memory;

    field_loader load{};     ///< empty if the bytes of a value are that value
    std::string complaint{}; ///< set if no value can be read
    file_error error = file_error::bad_value;
    /// If it has any offsets, `load` is needed only for a value with a byte over 1 at one of them.
    std::span<const std::size_t> bools{};
};

[[nodiscard]] inline bool are_bools(const std::byte* value,
                                    std::span<const std::size_t> offsets) noexcept {
    std::byte all{};
    for (const std::size_t each : offsets) { all |= value[each]; }
    return all <= std::byte{1};
}

/// The version of a type that `add_fields` was given none for. It reads files of any version.
inline constexpr std::uint32_t any_version = 0;

/// Has `make(name, version)`, which gives a `saved_type`. The fields layer defines it.
template <class T>
struct saved_by_field;

/// Which peers a replicator sends a type to.
enum class recipients : std::uint8_t { everyone, owner, nobody };

struct field_precision {
    std::string field; ///< a path with dots; empty for the whole value
    double step;
};

struct saved_type {
    struct versioned_loader {
        std::uint32_t version;
        value_loader load;
    };

    std::string name{};
    const component_type* type = nullptr;
    std::uint32_t version = 1;
    std::uint32_t size = save_format::counted_size; ///< of a value in a file
    std::span<const std::byte> value_bits{};        ///< empty if there is no padding
    bool has_unused_bytes = false; ///< equal values may differ in bytes that are saved
    bool is_compared = true;       ///< by `checksum` and `diff`
    value_saver save{};            ///< empty if the bytes will do
    std::vector<versioned_loader> loaders{};
    const field_type* fields = nullptr;            ///< null unless `add_fields` added it
    std::span<const std::byte> layout{};           ///< what a file says about those fields
    stored_function<field_opening&> open_fields{}; ///< it owns the two above
    recipients sent_to = recipients::everyone;
    std::vector<field_precision> precisions{};

    /// Null if there is none.
    [[nodiscard]] const value_loader* loader_for(std::uint32_t wanted) const noexcept {
        for (const versioned_loader& each : loaders) {
            if (each.version == wanted) { return &each.load; }
        }
        return nullptr;
    }
};

/// A type that is saved as its bytes. The members are as in `saved_type`.
struct plain_form {
    const component_type& type;
    std::span<const std::byte> value_bits{};
    bool has_unused_bytes = false;
};

struct shared_definition;
struct relation_type;

struct saved_relation {
    std::string name;
    const relation_type* type;
};

/// A value for files that predate its type.
struct schema_default {
    const component_type* type;
    const component_type* beside; ///< what the entities that get it have; null for a resource
    stored_function<void*> build;
};

template <class T>
[[nodiscard]] schema_default default_of(T value, const component_type* beside) {
    return {&type_of<T>, beside, [held = std::move(value)](void* place) { ::new (place) T(held); }};
}

struct schema_contents {
    /// Has the library's own types.
    schema_contents();
    schema_contents(const schema_contents& other);
    schema_contents(schema_contents&& other) noexcept;
    schema_contents& operator=(const schema_contents& other);
    schema_contents& operator=(schema_contents&& other) noexcept;
    ~schema_contents();

    std::vector<saved_type> types;         ///< in ascending order of name
    std::vector<saved_relation> relations; ///< whose parts are among `types`
    std::vector<excluded_type> excluded;
    std::vector<shared_definition> definitions;
    std::vector<schema_default> defaults;
    std::vector<excluded_type> kept; ///< whose entities and resources belong to the build

    [[nodiscard]] exclusions left_out() const noexcept { return {excluded}; }
    [[nodiscard]] bool keeps(const component_type& type) const noexcept {
        return exclusions{kept}.find(type) != nullptr;
    }
    [[nodiscard]] const saved_type* find(const component_type& type) const noexcept;
    [[nodiscard]] const saved_type* find(std::string_view name) const noexcept;

    /// Refuses a type that has not been added.
    [[nodiscard]] saved_type& entry_for(const component_type& type, const char* call);

    void insert(saved_type added);
    void insert(const std::string& stable_name, std::uint32_t version, const plain_form& form);
    void insert(const std::string& stable_name, std::uint32_t version, const component_type& type,
                value_saver save, value_loader load,
                std::uint32_t size = save_format::counted_size);
    void exclude(const component_type& type);
    void add_relation(const std::string& stable_name, const relation_type& relation);
    void add_migration(const component_type& type, saved_type::versioned_loader loader);
    void add_default(schema_default added);
    void add_kept(const component_type& type);
    /// A description that lasts as long as any copy of the schema.
    const component_type& keep(const component_definition& definition);

private:
    template <class Form>
    void insert_as(const std::string& stable_name, const component_type& type) {
        insert(stable_name, 1, type, Form::save, Form::load, Form::size);
    }
    /// Where a type of this name is, or would go.
    [[nodiscard]] std::size_t place_of(std::string_view name) const noexcept;
    /// Refuses a type that the schema has. Its own entry for `render_id` gives way instead.
    void make_way_for(const component_type& type);
};

/// Refuses a name that users may not give.
[[nodiscard]] std::string checked_name(std::string_view stable_name);

template <class T>
[[nodiscard]] plain_form plain_form_of() {
    require_plain_bytes<T>();
    require_no_link<T>();
    if constexpr (std::is_trivially_copyable_v<T> && !is_tag<T>) {
        return {type_of<T>, value_bits<T>(), has_inside<is_choice, T>()};
    } else {
        return {type_of<T>};
    }
}

template <class T, class Load>
[[nodiscard]] value_loader erase_loader(Load load) {
    static_assert(std::is_invocable_r_v<T, const Load&, byte_reader&>,
                  "tessera: a load function takes (tessera::byte_reader&) and returns a T");
    return [call = std::move(load)](byte_reader& in, void* place) { ::new (place) T(call(in)); };
}

} // namespace tessera::detail

#if !defined(TESSERA_COMPILED)
#include <tessera/snapshot/detail/saved_types.ipp>
#endif
