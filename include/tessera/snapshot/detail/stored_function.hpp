// An owned callable, as `std::function` is, without the cost of compiling <functional>.
#pragma once

#include <concepts>
#include <cstddef>
#include <type_traits>
#include <utility>

namespace tessera::detail {

/// Returns nothing. It is empty if it was given a null pointer or an empty `std::function`.
template <class... Args>
class stored_function {
public:
    stored_function() = default;
    stored_function(std::nullptr_t /*none*/) noexcept {}
    template <class Callable>
        requires(!std::same_as<Callable, stored_function> && std::invocable<Callable&, Args...>)
    stored_function(Callable callable) {
        if constexpr (std::is_pointer_v<Callable> || requires { callable.operator bool(); }) {
            if (!callable) { return; }
        }
        held_ = new holder<Callable>{std::move(callable)};
    }
    stored_function(const stored_function& other) : held_{other ? other.held_->copy() : nullptr} {}
    stored_function(stored_function&& other) noexcept
        : held_{std::exchange(other.held_, nullptr)} {}
    stored_function& operator=(stored_function other) noexcept {
        std::swap(held_, other.held_);
        return *this;
    }
    ~stored_function() { delete held_; }

    explicit operator bool() const noexcept { return held_ != nullptr; }
    void operator()(Args... args) const { held_->call(args...); }

private:
    struct any_holder {
        virtual ~any_holder() = default;
        [[nodiscard]] virtual any_holder* copy() const = 0;
        virtual void call(Args... args) = 0;
    };
    template <class Callable>
    struct holder final : any_holder {
        explicit holder(Callable given) : callable(std::move(given)) {}
        [[nodiscard]] any_holder* copy() const override { return new holder{callable}; }
        void call(Args... args) override {
            static_cast<void>(callable(std::forward<Args>(args)...));
        }

        Callable callable;
    };

    any_holder* held_ = nullptr;
};

} // namespace tessera::detail
