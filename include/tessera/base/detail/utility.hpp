// Small tools that would otherwise cost every user <algorithm>, <functional> or <memory>.
#pragma once

#include <tessera/base/detail/config.hpp>

#include <cstdint>
#include <string_view>
#include <type_traits>
#include <utility>

namespace tessera::detail {

template <class T>
[[nodiscard]] TESSERA_DETAIL_INLINE constexpr T smaller(T a, T b) noexcept {
    return b < a ? b : a;
}

template <class T>
[[nodiscard]] TESSERA_DETAIL_INLINE constexpr T larger(T a, T b) noexcept {
    return a < b ? b : a;
}

[[nodiscard]] constexpr std::uint64_t hash_mix(std::uint64_t seed, std::uint64_t value) noexcept {
    const std::uint64_t mixed = (seed ^ value) * 0x9E3779B97F4A7C15U;
    return mixed ^ (mixed >> 29U);
}

[[nodiscard]] constexpr std::uint64_t hash_text(std::string_view text) noexcept {
    std::uint64_t hash = text.size();
    for (const char letter : text) { hash = hash_mix(hash, static_cast<unsigned char>(letter)); }
    return hash;
}

template <class Range, class T>
[[nodiscard]] constexpr bool contains(const Range& range, const T& wanted) noexcept {
    for (const auto& each : range) {
        if (each == wanted) { return true; }
    }
    return false;
}

/// A Shell sort, which needs no memory and compiles in a fraction of the time of `std::sort`.
template <class T, class Less>
void shell_sort(T* first, std::size_t count, Less less) {
    for (std::size_t gap = count; gap > 1;) {
        gap = gap / 3 + 1;
        for (std::size_t next = gap; next < count; ++next) {
            for (std::size_t at = next; at >= gap && less(first[at], first[at - gap]); at -= gap) {
                std::swap(first[at], first[at - gap]);
            }
        }
    }
}

/// `std::addressof`, without <memory>. A user's type may overload `&`.
template <class T>
[[nodiscard]] TESSERA_DETAIL_INLINE constexpr T* address_of(T& value) noexcept {
    return __builtin_addressof(value);
}

template <class... Ts>
struct type_list {
    template <class... Us>
    type_list<Ts..., Us...> operator+(type_list<Us...>) const;
};

template <class T, class... Ts>
inline constexpr bool is_one_of = (std::is_same_v<T, Ts> || ...); // NOLINT(misc-redundant-*)

template <class... Ts>
inline constexpr bool are_distinct = true;
template <class T, class... Ts>
inline constexpr bool are_distinct<T, Ts...> = !is_one_of<T, Ts...> && are_distinct<Ts...>;

/// Base of the types that others point at.
struct pinned {
    pinned() = default;
    pinned(const pinned&) = delete;
    pinned& operator=(const pinned&) = delete;
    ~pinned() = default;
};

/// Runs an action when its scope ends, unless dismissed. It stands in for `catch`, which a build
/// without exceptions lacks.
template <class Action>
class scope_guard : pinned {
public:
    TESSERA_DETAIL_INLINE explicit scope_guard(Action action)
        : action_{static_cast<Action&&>(action)} {}
    ~scope_guard() {
        if (armed_) { action_(); }
    }
    TESSERA_DETAIL_INLINE void dismiss() noexcept { armed_ = false; }

private:
    Action action_;
    bool armed_ = true;
};

/// Runs `work`. If that throws, `recover` runs before the exception goes on, and may throw another.
template <class Work, class Recover>
void with_recovery(Work work, [[maybe_unused]] Recover recover) {
#if defined(__cpp_exceptions)
    try {
        work();
    } catch (...) {
        recover();
        throw;
    }
#else
    work();
#endif
}

/// Counts how many scopes of one kind are open.
class scoped_count : pinned {
public:
    TESSERA_DETAIL_INLINE explicit scoped_count(std::uint32_t& count) noexcept : count_{count} {
        ++count_;
    }
    TESSERA_DETAIL_INLINE ~scoped_count() { --count_; }

private:
    std::uint32_t& count_;
};

template <class Signature>
class function_ref;

/// A borrowed callable, for handing typed work to type-erased code.
template <class Result, class... Args>
class function_ref<Result(Args...)> {
public:
    function_ref() = default;

    template <class Function>
        requires(!std::is_same_v<Function, function_ref>)
    TESSERA_DETAIL_INLINE function_ref(const Function& function) noexcept
        : function_{detail::address_of(function)}, call_{call_as<Function>} {}

    explicit operator bool() const noexcept { return call_ != nullptr; }
    Result operator()(Args... args) const { return call_(function_, static_cast<Args>(args)...); }

private:
    template <class Function>
    static Result call_as(const void* erased, Args... args) {
        return (*static_cast<const Function*>(erased))(static_cast<Args>(args)...);
    }

    const void* function_ = nullptr;
    Result (*call_)(const void*, Args...) = nullptr;
};

} // namespace tessera::detail
