// Calls the function of a computed, and keeps its value.
#pragma once

#include <tessera/computed/detail/kept_views.hpp>
#include <tessera/computed/detail/node_with.hpp>

#include <optional>

namespace tessera::detail {

template <class T>
class value_node : public computed_node {
public:
    std::optional<T> value;

protected:
    explicit value_node(world_state& source) : computed_node{source} {
        if constexpr (has_views<T>) { refresh_after_restores(); }
    }
    ~value_node() = default;

    /// Returns whether that changed it.
    bool assign(T&& next) {
        if constexpr (has_views<T>) {
            return views.keep(value.emplace(std::move(next)));
        } else {
            if (value && known_equal(*value, next)) { return false; }
            value.emplace(std::move(next));
            return true;
        }
    }

    [[no_unique_address]] kept_views<T> views{state()};
};

template <class Result, class List>
struct formula_shape {
    static constexpr bool in_place = false;
    using value = std::remove_cvref_t<Result>;
    using parameters = unpacked<parameter_list, List>;
};
template <class Result, class T, class... Rest>
    requires(!std::is_const_v<T> && !parameter<T>)
struct formula_shape<Result, type_list<T&, Rest...>> {
    static constexpr bool in_place = true;
    using value = T;
    using parameters = parameter_list<Rest...>;
};

template <class Function>
using formula_of =
    formula_shape<typename signature<Function>::result, typename signature<Function>::parameters>;

template <class T, class Function>
class formula_node final
    : public node_with<value_node<T>, typename formula_of<Function>::parameters> {
public:
    template <class... Arguments>
    formula_node(world_state& state, Function function, Arguments&... arguments)
        : formula_node::node_with{state, std::tuple{}, arguments...},
          function_{std::move(function)} {
        this->set_function(function_);
    }

private:
    static constexpr bool in_place = formula_of<Function>::in_place;
    static constexpr bool reports = !std::is_void_v<typename signature<Function>::result>;

    bool recompute(refresh_request /*request*/) override {
        return this->call([this](auto&&... given) {
            if constexpr (!in_place) {
                T next = function_(decltype(given)(given)...);
                return this->assign(std::move(next));
            } else {
                if (!this->value) { this->value.emplace(T()); }
                if constexpr (reports) {
                    const bool changed = function_(*this->value, decltype(given)(given)...);
                    if constexpr (has_views<T>) { this->views.keep(*this->value); }
                    return changed;
                } else {
                    function_(*this->value, decltype(given)(given)...);
                    return differs_from_previous();
                }
            }
        });
    }

    bool differs_from_previous() {
        if constexpr (has_views<T>) {
            return this->views.keep(*this->value);
        } else if constexpr (is_comparable<T>() && is_copyable<T>() &&
                             std::is_copy_assignable_v<T>) {
            if (previous_ && known_equal(*previous_, *this->value)) { return false; }
            previous_ = this->value;
        }
        return true;
    }

    Function function_;
    std::optional<T> previous_;
};

} // namespace tessera::detail
