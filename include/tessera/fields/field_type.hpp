// A type that is known field by field, with the type erased: what saves, files and tools work on.
#pragma once

#if !defined(TESSERA_DETAIL_SINGLE_HEADER)
#include <tessera/storage/reflect.hpp>
#endif

#include <span>
#include <variant>

namespace tessera {

/// What sort of value a `field_type` describes. Saves hold these numbers.
enum class field_kind : std::uint8_t {
    boolean,          ///< `bool`
    signed_integer,   ///< of 1, 2, 4 or 8 bytes; `char` is one on every platform
    unsigned_integer, ///< of 1, 2, 4 or 8 bytes
    floating,         ///< `float` or `double`
    enumeration,      ///< has `enumerators()`, and an integer as its `element()`
    entity,           ///< a handle
    string,           ///< `std::string`, with any allocator, or `ts::name`
    structure,        ///< has `fields()`
    array,            ///< `T[N]` or `std::array`
    vector,           ///< `std::vector`, `std::deque` or `std::list`
    optional,         ///< `std::optional`: a container of at most one element
    map,              ///< `std::map` or `std::unordered_map`, which has a `key()`
};

/// The value of a field that has no parts. Text is borrowed. An enum is the name of its enumerator,
/// or a number if it has none. `std::monostate` stands for no value.
using field_value = std::variant<std::monostate, bool, std::int64_t, std::uint64_t, double, entity,
                                 std::string_view>;

/// One enumerator of an enum: its `name`, its `former_names`, and its number.
struct enumerator : detail::field_names {
    std::uint64_t bits = 0; ///< the number, converted as by a cast
};

/// Describes a type. `ts::field_type_of<T>()` gives the one for a C++ type. Each `value` is the
/// address of a value of that type. A call that does not apply to the kind does nothing, or gives
/// nothing.
class field_type {
public:
    /// Is shown an element of a container. `key` is null unless that is a map.
    using element_reader = detail::function_ref<void(const void* key, const void* element)>;
    /// Is shown an element of a container, which it may change.
    using element_writer = detail::function_ref<void(const void* key, void* element)>;
    /// Is given a default value to fill in, and returns whether it could.
    using filler = detail::function_ref<bool(void* value)>;

    field_kind kind;       ///< which of the calls below apply
    std::string_view name; ///< the compiler's spelling, for people
    std::size_t size;      ///< of a value in memory
    std::size_t alignment; ///< of a value in memory
    /// Whether its bytes alone make a value: it is trivially copyable.
    bool is_trivial;

    /// A struct's fields, in the order in which they were declared or listed.
    [[nodiscard]] virtual std::span<const field_info> fields() const { return {}; }
    /// Whether a struct is known to have no member besides its fields.
    [[nodiscard]] virtual bool has_only_fields() const {
        std::size_t covered = 0;
        for (const field_info& each : fields()) { covered += each.size; }
        return covered == size;
    }
    /// The enumerators of an enum that have known names.
    [[nodiscard]] virtual std::span<const enumerator> enumerators() const { return {}; }
    /// What a container holds, or the integer under an enum.
    [[nodiscard]] virtual const field_type* element() const { return nullptr; }
    /// The keys of a map: integers, enums, entities or strings.
    [[nodiscard]] virtual const field_type* key() const { return nullptr; }

    /// The field of this name or, failing that, of this former name. Null if there is none.
    [[nodiscard]] const field_info* find_field(std::string_view sought) const {
        return find_in(fields(), sought);
    }
    /// The enumerator of this name or, failing that, of this former name. Null if there is none.
    [[nodiscard]] const enumerator* find_enumerator(std::string_view sought) const {
        return find_in(enumerators(), sought);
    }

    /// Builds the default value in raw memory. A type that has no default constructor is refused;
    /// no component and no element of a vector, optional or map is of such a type.
    virtual void construct(void* place) const = 0;
    /// Ends a value, and leaves raw memory.
    virtual void destroy(void* value) const noexcept = 0;

    /// Reads a bool, a number, an enum, an entity or a string.
    [[nodiscard]] virtual field_value get(const void* /*value*/) const { return {}; }
    /// Writes a bool, a number, an enum, an entity or a string. Any number that fits will do, such
    /// as 4.0 for an integer, and a `float` is rounded. Returns false, having changed nothing, for
    /// one that is out of range, an unknown enumerator, or a value of another sort.
    virtual bool set(void* /*value*/, const field_value& /*to*/) const { return false; }

    /// How many elements a container has. An array does not read `value`, which may be null.
    [[nodiscard]] virtual std::size_t count(const void* /*value*/) const { return 0; }
    /// The first element of an array or a `std::vector`, which the others follow. Otherwise null.
    [[nodiscard]] virtual const void* data(const void* /*value*/) const { return nullptr; }
    /// Shows each element of a container in order: for any map, in the order of its keys.
    virtual void read_each(const void* /*value*/, element_reader /*visit*/) const {}
    /// Shows each element of a container for writing, in the same order as `read_each`.
    virtual void write_each(void* /*value*/, element_writer /*visit*/) const {}
    /// Empties a vector, an optional or a map.
    virtual void clear(void* /*value*/) const {}
    /// Appends a default element to a vector, or gives an optional one unless it has one, and has
    /// `fill` complete it. Returns what `fill` did. The element stays in either case.
    virtual bool append(void* /*value*/, filler /*fill*/) const { return false; }
    /// Has `fill_key` make a key for a map, and `fill` complete that key's element, which is a
    /// default one if the key is new. Returns whether both succeeded.
    virtual bool insert(void* /*value*/, filler /*fill_key*/, filler /*fill*/) const {
        return false;
    }

protected:
    constexpr field_type(field_kind its_kind, std::string_view its_name, std::size_t its_size,
                         std::size_t its_alignment, bool trivial) noexcept
        : kind{its_kind}, name{its_name}, size{its_size}, alignment{its_alignment},
          is_trivial{trivial} {}
    ~field_type() = default;

private:
    template <class Named>
    static const Named* find_in(std::span<const Named> all, std::string_view sought) noexcept {
        const Named* renamed = nullptr;
        for (const Named& each : all) {
            if (each.name == sought) { return &each; }
            if (renamed == nullptr && each.was_called(sought)) { renamed = &each; }
        }
        return renamed;
    }
};

} // namespace tessera
