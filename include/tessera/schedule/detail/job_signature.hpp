// What each parameter of a per-entity callable means.
#pragma once

#include <tessera/schedule/detail/parameter_list.hpp>

#include <bit>

namespace tessera {
class temp_query;
class runtime_query;
} // namespace tessera

namespace tessera::detail {

enum class argument_kind : std::uint8_t { shared, handle, data, filter };
enum class argument_form : std::uint8_t { either, single, batch };

template <argument_kind Kind, argument_form Form, class... Terms>
struct argument_of {
    static constexpr argument_kind kind = Kind;
    static constexpr argument_form form = Form;
    using terms = type_list<Terms...>;
};

template <class T>
concept filter_term = std::is_empty_v<T> && !parameter<T> && !term<T>::has_data;

/// `T&` writes; `const T&` and `T` read.
template <class Declared, class Plain = std::remove_cvref_t<Declared>>
struct job_argument
    : argument_of<argument_kind::data, argument_form::single,
                  std::conditional_t<std::is_same_v<Declared, Plain&>, Plain, const Plain>> {
    static_assert(!is_one_of<Plain, temp_query, runtime_query>,
                  "tessera: this query is not a system parameter; take a world_view or a "
                  "runtime_view, and call its query");
};
template <class Declared, parameter Plain>
struct job_argument<Declared, Plain> : argument_of<argument_kind::shared, argument_form::either> {};
template <class Declared, filter_term Plain>
struct job_argument<Declared, Plain>
    : argument_of<argument_kind::filter, argument_form::either, Plain> {};
template <class Declared, fetches_itself Plain>
struct job_argument<Declared, Plain>
    : argument_of<argument_kind::data, argument_form::single, Plain> {};

template <class Declared, class T>
    requires(!fetches_itself<maybe<T>>)
struct job_argument<Declared, maybe<T>>
    : argument_of<argument_kind::filter, argument_form::either> {
    static_assert(!std::is_empty_v<maybe<T>>,
                  "tessera: maybe<T> is a query's term; as a parameter, take T* or const T*");
};

template <class Declared, class T>
struct job_argument<Declared, T*>
    : argument_of<argument_kind::data, argument_form::single, maybe<T>> {};
template <class Declared, class T>
struct job_argument<Declared, std::span<T>>
    : argument_of<argument_kind::data, argument_form::batch, T> {};
template <class Declared>
struct job_argument<Declared, entity> : argument_of<argument_kind::handle, argument_form::single> {
};
template <class Declared>
struct job_argument<Declared, std::span<const entity>>
    : argument_of<argument_kind::handle, argument_form::batch> {};

template <class List>
struct job_signature;

template <class... Declared>
struct job_signature<type_list<Declared...>> {
    template <argument_form Form>
    static constexpr bool has = ((job_argument<Declared>::form == Form) || ...);
    static_assert(!has<argument_form::single> || !has<argument_form::batch>,
                  "tessera: take one entity's components or spans of them, but not both");

    static constexpr bool is_per_entity = !(parameter<Declared> && ...);
    static constexpr bool takes_batches = has<argument_form::batch>;

    using terms = unpacked<type_list, typename job_argument<Declared>::terms...>;
    using shared =
        unpacked<type_list,
                 std::conditional_t<parameter<Declared>, type_list<Declared>, type_list<>>...>;

    /// How many of the parameters before one are of its kind.
    static constexpr std::size_t rank(std::size_t index) noexcept {
        constexpr argument_kind kinds[] = {job_argument<Declared>::kind..., argument_kind::shared};
        std::size_t count = 0;
        for (std::size_t at = 0; at < index; ++at) { count += kinds[at] == kinds[index] ? 1 : 0; }
        return count;
    }
};

template <std::size_t Size>
struct zero_bytes {
    unsigned char bytes[Size];
};

/// Whether a callable is sure to hold no pointer or reference, through which threads could meet.
/// A `bit_cast` is a constant expression only for such types.
template <class Function>
concept self_contained =
    std::is_empty_v<Function> || std::is_pointer_v<Function> ||
    (std::is_trivially_copyable_v<Function> && requires {
        typename std::bool_constant<(
            static_cast<void>(std::bit_cast<Function>(zero_bytes<sizeof(Function)>{})), true)>;
    });

template <class Function>
inline constexpr Function blank = std::bit_cast<Function>(zero_bytes<sizeof(Function)>{});

/// A constant expression may not read a `mutable` member.
template <class Function>
concept readable_as_constant = requires {
    typename std::bool_constant<(static_cast<void>(std::bit_cast<Function>(blank<Function>)),
                                 true)>;
};

struct mutable_probe {
    mutable int member;
};

template <auto Value>
struct constant {};

/// g++ 12 lets that read pass. There, a class has to be fit for a template argument, whose members
/// are all public and none `mutable`. A lambda, which cannot be assigned, declares no such member.
template <class Function>
concept lacks_mutable_members =
    std::is_empty_v<Function> || std::is_pointer_v<Function> ||
    (self_contained<Function> && readable_as_constant<Function> &&
     (!readable_as_constant<mutable_probe> || !std::is_copy_assignable_v<Function> ||
      requires { typename constant<blank<Function>>; }));

} // namespace tessera::detail
