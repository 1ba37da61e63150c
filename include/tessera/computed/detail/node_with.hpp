// How computeds and groups take parameters, and become parameters.
#pragma once

#include <tessera/computed/computed_base.hpp>
#include <tessera/query/access_query.hpp>
#include <tessera/schedule/detail/parameter_list.hpp>

namespace tessera {
template <class T>
class removed;
template <class... Items>
class world_view;
class runtime_view;
} // namespace tessera

namespace tessera::detail {

template <class T>
concept computed_handle = std::is_base_of_v<computed_base, T>;

template <class T>
    requires std::is_convertible_v<T*, const computed_base*>
inline constexpr bool is_shared_handle<T> = true;

struct handle_access {
    template <class Node = computed_node>
    static Node& node(const computed_base& of) {
        return of.node<Node>();
    }
    static void mark_as_parameter(computed_base& handle) noexcept { handle.is_parameter_ = true; }
    template <class Group>
    static auto source(const Group& of) -> decltype(of.as_source()) {
        return of.as_source();
    }
    template <class Handle>
    static Handle adopt(node_ref node) {
        return Handle{std::move(node)};
    }
};

/// Refreshes its computed before a run, and keeps it as it is until the run ends.
template <class Handle>
class held_parameter {
public:
    static constexpr bool takes_argument = true;
    static constexpr bool splittable = true;

    held_parameter(world& source, Handle given) : handle_{std::move(given)} {
        if (&node().state() != &state_of(source)) {
            fail({"a system or computed was given a computed or group of another world"},
                 "Make both in the same world.");
        }
        handle_access::mark_as_parameter(handle_);
    }
    held_parameter(held_parameter&&) = delete;
    ~held_parameter() { finish(); }

    Handle& get() {
        if (!holding_) { node().hold(&hold_); }
        holding_ = true;
        return handle_;
    }
    void finish() noexcept {
        if (std::exchange(holding_, false)) { node().release(&hold_); }
    }
    void merge(held_parameter& later) noexcept { later.finish(); }
    void discard() noexcept { finish(); }
    void declare(runtime_access& out) const { out.add(node().reads()); }

    [[nodiscard]] computed_node& node() const noexcept { return *node_.get(); }

protected:
    Handle handle_;

private:
    node_ref node_{&handle_access::node(handle_)};
    node_hold hold_;
    bool holding_ = false;
};

template <class T>
inline constexpr bool is_query = false;
template <class... Terms>
inline constexpr bool is_query<query<Terms...>> = true;

/// A view can ask about the structure of any entity, whatever it has declared.
template <class T>
inline constexpr bool is_view = std::is_same_v<T, runtime_view>;
template <class... Items>
inline constexpr bool is_view<world_view<Items...>> = true;

template <class T>
inline constexpr bool is_removal_reader = false;
template <class T>
inline constexpr bool is_removal_reader<removed<T>> = true;

[[nodiscard]] constexpr bool suits_a_computed(access_span entries) noexcept {
    for (const access_entry& each : entries) {
        if (each.writes() || each.kind >= access_kind::events) { return false; }
    }
    return true;
}

/// A node whose inputs are the parameters of a function.
template <class Base, class Parameters>
class node_with : public Base {
    static_assert(suits_a_computed(entries_of<typename Parameters::access>()) &&
                      !Parameters::defers,
                  "tessera: the function of a computed or group only reads; make its terms and "
                  "resources const, and take no commands, events or world");

protected:
    template <class... BaseArguments, class... Arguments>
    node_with(world_state& state, [[maybe_unused]] std::tuple<BaseArguments...> for_base,
              Arguments&... arguments)
        : Base{state, std::move(std::get<BaseArguments>(for_base))...},
          parameters_{*state.owner, arguments...} {
        parameters_.for_each([&]<class T>(system_parameter<T>& each) {
            static_assert(!is_removal_reader<T>,
                          "tessera: a removed<T> cannot make a computed dirty; take a query of T");
            runtime_access reached{*state.owner};
            reached.add(typename declared_access<system_parameter<T>>::type{});
            declare_extra(each, reached);
            if (!suits_a_computed(entries_of(reached))) {
                fail({"a computed or group takes ", type_name<T>(), ", which writes"},
                     "Give its function only parameters that read.");
            }
            this->add_reads(entries_of(reached));
            if constexpr (computed_handle<T>) {
                this->depend_on(each.node(), dependency::parameter);
            } else if constexpr (is_query<T>) {
                this->inputs().add_query(detail::entries_of_list(static_cast<T*>(nullptr)));
            } else {
                this->inputs().add_reads(entries_of(reached));
                if constexpr (is_view<T>) { this->inputs().add_structure(); }
            }
        });
    }
    ~node_with() = default;

    /// Returns `use(parameters...)`.
    template <class Use>
    bool call(Use use) {
        scope_guard on_throw{[this] { parameters_.notify(parameter_event::discard); }};
        const bool result = parameters_.call(use);
        parameters_.notify(parameter_event::finish);
        on_throw.dismiss();
        return result;
    }

private:
    Parameters parameters_;
};

template <class Parameters, class... Arguments>
constexpr void check_arguments() noexcept {
    static_assert(
        Parameters::argument_count == sizeof...(Arguments),
        "tessera: after the function, pass each computed or group that it takes, in order");
}

} // namespace tessera::detail

namespace tessera {

template <detail::computed_handle Handle>
struct system_parameter<Handle> : detail::held_parameter<Handle> {
    using detail::held_parameter<Handle>::held_parameter;
};

} // namespace tessera
