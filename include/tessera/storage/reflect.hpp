// How a user lists the fields of a type, where the compiler cannot or there is more to say.
#pragma once

#include <tessera/base/detail/utility.hpp>
#include <tessera/base/failure.hpp>

namespace tessera {

/// Specialise this for a type that is not a plain aggregate, to rename a field, or to leave one out
/// of saves. Declare it beside the type, so that every file sees it. An enum lists its enumerators.
///
///     template <> struct ts::reflect<turret> {
///         static constexpr auto fields = ts::fields(ts::field("range", &turret::range));
///     };
template <class T>
struct reflect {};

class field_type;

namespace detail {

/// What a field or an enumerator is called, and was called.
struct field_names {
    static constexpr std::size_t most_former_names = 4;

    std::string_view name;
    std::string_view former_names[most_former_names] = {}; ///< the unused ones are empty

    [[nodiscard]] constexpr bool was_called(std::string_view sought) const noexcept {
        for (const std::string_view former : former_names) {
            if (!former.empty() && former == sought) { return true; }
        }
        return false;
    }

    constexpr void add_former_name(std::string_view added) {
        for (std::string_view& former : former_names) {
            if (former.empty()) {
                former = added;
                return;
            }
        }
        fail({"the field ", name, " was given more than 4 former names"}, "Drop the oldest.");
    }
};

/// A pointer to a member, or an enumerator, with its names.
template <class Member>
struct listed_field : field_names {
    Member member;

    /// The same field, which also answers to a name that older files have for it.
    [[nodiscard]] constexpr listed_field was(std::string_view former_name) const {
        listed_field renamed = *this;
        renamed.add_former_name(former_name);
        return renamed;
    }
};

template <class T>
concept lists_fields = requires { reflect<T>::fields; };

} // namespace detail

/// Names a data member, or an enumerator, for `ts::fields`. Follow it with `.was("old")` to read
/// files that have an earlier name.
template <class Member>
    requires std::is_member_object_pointer_v<Member> || std::is_enum_v<Member>
[[nodiscard]] constexpr detail::listed_field<Member> field(std::string_view name, Member member) {
    return {{name}, member};
}

/// The value of `reflect<T>::fields`. A member that it omits is not saved, and loads as its
/// default.
template <class... Members>
[[nodiscard]] constexpr auto fields(detail::listed_field<Members>... listed) {
    return [listed...](auto visit) { return visit(listed...); };
}

/// A pair is a struct of two fields.
template <class First, class Second>
    requires(!std::is_reference_v<First> && !std::is_reference_v<Second>)
struct reflect<std::pair<First, Second>> {
    /// They have the names of its members.
    static constexpr auto fields =
        tessera::fields(field("first", &std::pair<First, Second>::first),
                        field("second", &std::pair<First, Second>::second));
};

/// One field of a struct, with its type erased: its `name`, its `former_names`, and where it is.
struct field_info : detail::field_names {
    std::size_t offset = 0;           ///< in bytes, from the start of the struct
    std::size_t size = 0;             ///< in bytes
    const field_type* type = nullptr; ///< what lies there
    /// Shows the handles in the field at this address. Null if its type holds none.
    void (*references)(void* field, detail::function_ref<void(entity&)>) = nullptr;

    /// The field in the struct at `owner`.
    [[nodiscard]] void* in(void* owner) const noexcept {
        return static_cast<std::byte*>(owner) + offset;
    }
    /// The field in the constant struct at `owner`.
    [[nodiscard]] const void* in(const void* owner) const noexcept {
        return static_cast<const std::byte*>(owner) + offset;
    }
    /// The same field, which also answers to a name that older files have for it.
    [[nodiscard]] constexpr field_info was(std::string_view former_name) const {
        field_info renamed = *this;
        renamed.add_former_name(former_name);
        return renamed;
    }
};

} // namespace tessera
