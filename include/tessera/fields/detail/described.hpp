// The description of each sort of C++ type that can be a field.
#pragma once

#include <tessera/fields/detail/names.hpp>
#include <tessera/fields/detail/numbers.hpp>

#if !defined(TESSERA_DETAIL_SINGLE_HEADER)
#include <tessera/scene/name.hpp>
#include <tessera/storage/detail/handles.hpp>
#endif

#include <algorithm>
#include <array>
#include <memory>

namespace tessera::detail {

template <class T>
[[nodiscard]] const field_type& description_of() noexcept;

/// What every description has.
template <class T, field_kind Kind>
struct described : field_type {
    constexpr described() noexcept
        : field_type{Kind, type_name<T>(), sizeof(T), alignof(T), std::is_trivially_copyable_v<T>} {
    }

    void construct([[maybe_unused]] void* place) const override {
        if constexpr (std::is_default_constructible_v<T>) {
            ::new (place) T();
        } else {
            fail({name, " has no default value"}, "Give it a default constructor.");
        }
    }
    void destroy([[maybe_unused]] void* value) const noexcept override {
        if constexpr (!std::is_trivially_destructible_v<T>) { std::destroy_at(&at(value)); }
    }

    static T& at(void* value) noexcept { return *static_cast<T*>(value); }
    static const T& at(const void* value) noexcept { return *static_cast<const T*>(value); }
};

template <class T>
inline constexpr field_kind number_kind =
    std::is_floating_point_v<T> ? field_kind::floating
    : (std::is_signed_v<T> && sizeof(T) > 1) || is_one_of<T, char, signed char>
        ? field_kind::signed_integer
        : field_kind::unsigned_integer;

template <class T>
struct described_number final : described<T, number_kind<T>> {
    field_value get(const void* value) const override {
        return read_number(number_kind<T>, sizeof(T), value);
    }
    bool set(void* value, const field_value& to) const override {
        return write_number(number_kind<T>, sizeof(T), value, to);
    }
};

/// A type that a `field_value` holds as it is.
template <class T, field_kind Kind>
struct described_as_is final : described<T, Kind> {
    field_value get(const void* value) const override { return this->at(value); }
    bool set(void* value, const field_value& to) const override {
        const T* const given = std::get_if<T>(&to);
        if (given != nullptr) { this->at(value) = *given; }
        return given != nullptr;
    }
};

template <class T>
struct described_string final : described<T, field_kind::string> {
    field_value get(const void* value) const override {
        if constexpr (std::is_same_v<T, tessera::name>) {
            return this->at(value).text();
        } else {
            return std::string_view{this->at(value)};
        }
    }
    bool set(void* value, const field_value& to) const override {
        const auto* const text = std::get_if<std::string_view>(&to);
        if (text == nullptr) { return false; }
        if constexpr (std::is_same_v<T, tessera::name>) {
            if (!T::valid(*text)) { return false; }
            this->at(value) = T{*text};
        } else {
            this->at(value).assign(*text);
        }
        return true;
    }
};

template <class T>
struct described_enum final : described<T, field_kind::enumeration> {
    using underlying = std::underlying_type_t<T>;
    /// A `char` is read as a signed one everywhere, and a `bool` as a number.
    using integer = std::conditional_t<
        std::is_same_v<underlying, char>, signed char,
        std::conditional_t<std::is_same_v<underlying, bool>, unsigned char, underlying>>;

    const field_type* element() const override { return &description_of<integer>(); }
    std::span<const enumerator> enumerators() const override {
        static const std::vector<enumerator> all = list_enumerators();
        return all;
    }
    field_value get(const void* value) const override { return read_enum(*this, value); }
    bool set(void* value, const field_value& to) const override {
        return write_enum(*this, value, to);
    }

private:
    static std::uint64_t bits_of(underlying value) noexcept {
        return read_bits(number_kind<integer>, sizeof value, &value);
    }

    /// Those that `reflect` lists, and then those that the compiler can name.
    static std::vector<enumerator> list_enumerators() {
        std::vector<enumerator> all;
        if constexpr (lists_fields<T>) {
            reflect<T>::fields([&](const auto&... listed) {
                (all.push_back({listed, bits_of(static_cast<underlying>(listed.member))}), ...);
            });
        }
        probe_enum<T>(std::make_index_sequence<probed_enumerators>{},
                      [&](underlying value, std::string_view word) {
                          add_enumerator(all, word, bits_of(value));
                      });
        return all;
    }
};

template <class T>
[[nodiscard]] field_info describe_field(const field_names& names, std::size_t offset) noexcept {
    field_info made{names, offset, sizeof(T), &description_of<T>()};
    if constexpr (has_handles<T>) {
        made.references = [](void* value, handle_visitor visit) {
            detail::for_each_handle(*static_cast<T*>(value), visit);
        };
    }
    return made;
}

template <class T>
struct described_struct final : described<T, field_kind::structure> {
    std::span<const field_info> fields() const override {
        static const auto all = list_fields();
        return all;
    }
    bool has_only_fields() const override {
        if constexpr (has_writable_members<T>) {
            if (member_list_of<T>.count == fields().size()) { return true; }
        }
        return field_type::has_only_fields();
    }

private:
    template <class Member>
    static field_info describe(const field_names& names, const Member* in_specimen) noexcept {
        return describe_field<Member>(names, reinterpret_cast<std::uintptr_t>(in_specimen) -
                                                 reinterpret_cast<std::uintptr_t>(&specimen<T>));
    }

    template <std::size_t... Indices>
    static auto list_members(std::index_sequence<Indices...> /*each*/) {
        [[maybe_unused]] constexpr auto members = addresses_in_specimen<T>();
        return std::array<field_info, sizeof...(Indices)>{
            describe({member_name<nth_address<Indices>(members)>},
                     nth_address<Indices>(members).address)...};
    }

    static auto list_fields() {
        if constexpr (lists_fields<T>) {
            return reflect<T>::fields([]<class... Listed>(const Listed&... listed) {
                static_assert((!std::is_const_v<listed_type<Listed>> && ...),
                              "tessera: a const member cannot be a field; leave it out of "
                              "ts::reflect");
                return std::array<field_info, sizeof...(Listed)>{
                    describe(listed, __builtin_addressof(specimen<T>.value.*listed.member))...};
            });
        } else {
            return list_members(std::make_index_sequence<member_list_of<T>.count>{});
        }
    }
};

template <class T, class Element, field_kind Kind>
struct described_container : described<T, Kind> {
    static_assert(Kind == field_kind::array || std::is_default_constructible_v<Element>,
                  "tessera: an element of a vector, an optional or a map in a field needs a "
                  "default constructor");

    const field_type* element() const override { return &description_of<Element>(); }
};

/// An array or a vector.
template <class T, class Element, field_kind Kind>
struct described_sequence final : described_container<T, Element, Kind> {
    static constexpr bool is_array = Kind == field_kind::array;

    std::size_t count([[maybe_unused]] const void* value) const override {
        if constexpr (is_array) {
            return sizeof(T) / sizeof(Element);
        } else {
            return this->at(value).size();
        }
    }
    const void* data([[maybe_unused]] const void* value) const override {
        if constexpr (requires(const T& all) { std::data(all); }) {
            return std::data(this->at(value));
        } else {
            return nullptr;
        }
    }
    void read_each(const void* value, field_type::element_reader visit) const override {
        for (const auto& each : this->at(value)) {
            const Element& shown = each;
            visit(nullptr, __builtin_addressof(shown));
        }
    }
    void write_each(void* value, field_type::element_writer visit) const override {
        for (auto&& each : this->at(value)) {
            edit(each, [&](void* shown) { visit(nullptr, shown); });
        }
    }
    void clear([[maybe_unused]] void* value) const override {
        if constexpr (!is_array) { this->at(value).clear(); }
    }
    bool append([[maybe_unused]] void* value,
                [[maybe_unused]] field_type::filler fill) const override {
        bool filled = false;
        if constexpr (!is_array && std::is_default_constructible_v<Element>) {
            this->at(value).emplace_back();
            auto&& added = this->at(value).back();
            edit(added, [&](void* shown) { filled = fill(shown); });
        }
        return filled;
    }

private:
    /// The elements of a `std::vector<bool>` have no addresses, so a copy is edited.
    template <class Reference>
    static void edit(Reference& element, function_ref<void(void*)> change) {
        if constexpr (std::is_same_v<Reference, Element>) {
            change(__builtin_addressof(element));
        } else {
            Element copy = element;
            change(&copy);
            element = copy;
        }
    }
};

template <class T>
struct described_optional final
    : described_container<T, typename T::value_type, field_kind::optional> {
    std::size_t count(const void* value) const override { return this->at(value) ? 1 : 0; }
    void read_each(const void* value, field_type::element_reader visit) const override {
        if (this->at(value)) { visit(nullptr, __builtin_addressof(*this->at(value))); }
    }
    void write_each(void* value, field_type::element_writer visit) const override {
        if (this->at(value)) { visit(nullptr, __builtin_addressof(*this->at(value))); }
    }
    void clear(void* value) const override { this->at(value).reset(); }
    bool append(void* value, field_type::filler fill) const override {
        if constexpr (std::is_default_constructible_v<typename T::value_type>) {
            if (!this->at(value)) { this->at(value).emplace(typename T::value_type()); }
        }
        return fill(__builtin_addressof(*this->at(value)));
    }
};

template <class T>
concept is_string = std::is_same_v<T, tessera::name> ||
                    (is_container<T> && requires(T& text, std::string_view other) {
                        { text.c_str() } -> std::same_as<const char*>;
                        text.assign(other);
                    });

template <class T>
struct described_map final : described_container<T, typename T::mapped_type, field_kind::map> {
    using key_type = typename T::key_type;
    static_assert(std::is_integral_v<key_type> || std::is_enum_v<key_type> ||
                      std::is_same_v<key_type, entity> || is_string<key_type>,
                  "tessera: the keys of a map in a field are integers, enums, entities or strings");

    const field_type* key() const override { return &description_of<key_type>(); }
    std::size_t count(const void* value) const override { return this->at(value).size(); }
    void read_each(const void* value, field_type::element_reader visit) const override {
        in_order(this->at(value), visit);
    }
    void write_each(void* value, field_type::element_writer visit) const override {
        in_order(this->at(value), visit);
    }
    void clear(void* value) const override { this->at(value).clear(); }
    bool insert(void* value, field_type::filler fill_key, field_type::filler fill) const override {
        key_type made{};
        return fill_key(&made) &&
               fill(__builtin_addressof(this->at(value).try_emplace(made).first->second));
    }

private:
    /// The order of a hash table depends on its past, so it is sorted.
    template <class Map, class Visit>
    static void in_order(Map& map, Visit visit) {
        if constexpr (requires { typename T::key_compare; }) {
            for (auto& entry : map) { visit(&entry.first, __builtin_addressof(entry.second)); }
        } else {
            std::vector<decltype(&*map.begin())> entries;
            entries.reserve(map.size());
            for (auto& entry : map) { entries.push_back(&entry); }
            std::sort(entries.begin(), entries.end(),
                      [](const auto* a, const auto* b) { return a->first < b->first; });
            for (auto* entry : entries) {
                visit(&entry->first, __builtin_addressof(entry->second));
            }
        }
    }
};

template <class T>
concept is_number = is_one_of<T, float, double> || (std::is_integral_v<T> && sizeof(T) <= 8);

template <class T>
concept is_vector = is_container<T> && requires(T& all) {
    all.emplace_back();
    all.clear();
};

template <class T>
constexpr auto choose_description() noexcept {
    if constexpr (std::is_same_v<T, bool>) {
        return described_as_is<T, field_kind::boolean>{};
    } else if constexpr (std::is_same_v<T, entity>) {
        return described_as_is<T, field_kind::entity>{};
    } else if constexpr (is_number<T>) {
        return described_number<T>{};
    } else if constexpr (std::is_enum_v<T>) {
        return described_enum<T>{};
    } else if constexpr (lists_fields<T>) { // NOLINT(bugprone-branch-clone): in this order
        return described_struct<T>{};
    } else if constexpr (is_string<T>) {
        return described_string<T>{};
    } else if constexpr (std::is_array_v<T>) {
        return described_sequence<T, std::remove_extent_t<T>, field_kind::array>{};
    } else if constexpr (is_std_array<T> && is_sequence<T> && std::is_aggregate_v<T>) {
        return described_sequence<T, typename T::value_type, field_kind::array>{};
    } else if constexpr (is_vector<T>) {
        return described_sequence<T, typename T::value_type, field_kind::vector>{};
    } else if constexpr (is_optional_value<T>) {
        return described_optional<T>{};
    } else if constexpr (is_map<T>) {
        return described_map<T>{};
    } else if constexpr (has_named_members<T>) {
        return described_struct<T>{};
    } else {
        static_assert(sizeof(T) == 0,
                      "tessera: the fields of this type cannot be found; list them in a "
                      "specialisation of ts::reflect, for it or for the struct that holds it");
        return described<T, field_kind::structure>{};
    }
}

template <class T>
const field_type& description_of() noexcept {
    static constexpr auto description = choose_description<T>();
    return description;
}

} // namespace tessera::detail
