// A value that is derived from a world, and recomputed only when it has to be.
#pragma once

#include <tessera/computed/detail/formula_node.hpp>

namespace tessera {

/// A value that depends on the parameters of a function: queries, resources and other computeds or
/// groups. A change to one of them only makes it dirty; the next read calls the function once.
template <class T>
class computed : public computed_base {
    static_assert(!std::is_void_v<T>, "tessera: the function of a computed returns its value, or "
                                      "takes it first by reference to refresh it in place");

public:
    /// `function` returns the value. Or it takes `T&` first, to refresh the value in place, and
    /// returns nothing or whether it changed it. `inputs` are the computeds and groups that it
    /// takes, in order.
    template <class Function, class... Inputs>
    computed(world& source, Function function, Inputs&&... inputs)
        : computed_base{detail::computed_node::create<detail::formula_node<T, Function>>(
              detail::state_of(source), std::move(function), inputs...)} {
        detail::check_arguments<typename detail::formula_of<Function>::parameters, Inputs...>();
    }

    /// Refreshes it if it is dirty. The reference shows later refreshes too.
    [[nodiscard]] const T& value() const { return *fresh<node_type>().value; }

    /// Calls `callback(value)` or `callback()` after each refresh that changes the value, or that
    /// may have, where `T` has no `==`.
    template <class Callback>
    subscription on_changed(Callback callback) {
        if constexpr (std::is_invocable_v<Callback&>) {
            return computed_base::on_changed(std::move(callback));
        } else {
            return computed_base::on_changed(
                [&now = std::as_const(node<node_type>().value),
                 call = std::move(callback)]() mutable { call(*now); });
        }
    }

private:
    friend struct detail::handle_access;
    using node_type = detail::value_node<T>;
    explicit computed(detail::node_ref node) noexcept : computed_base{std::move(node)} {}
};

/// The value's type is what the function returns.
template <detail::has_signature Function, class... Inputs>
computed(world&, Function, Inputs&&...) -> computed<typename detail::formula_of<Function>::value>;

} // namespace tessera
