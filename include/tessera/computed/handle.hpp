// The interface that computeds and groups share, and how they become parameters.
#pragma once

#include <tessera/computed/detail/node.hpp>
#include <tessera/query/access_query.hpp>
#include <tessera/schedule/detail/parameter_list.hpp>

namespace tessera {

template <class T>
class removed;
template <class... Items>
class world_view;
class runtime_view;

namespace detail {
struct handle_access;
} // namespace detail

/// What `computed` and every group have; it is not for deriving from. Each starts dirty and lazy.
/// Copies share one value, which lives for as long as a copy, a system or another computed uses it.
class computed_base {
public:
    /// Whether a change is waiting. It computes nothing.
    [[nodiscard]] bool dirty() const { return node().is_dirty(reader()); }
    /// Makes the next read recompute. In a system, it takes effect when the running systems end.
    void mark_dirty() { node().mark_dirty(); }
    /// Recomputes now, dirty or not.
    void force_refresh() { node().force_refresh(); }
    /// An eager one refreshes now, and after each change, without being read.
    void set_eager(bool eager = true) { node().set_eager(eager); }

    /// A number that grows whenever the value changes. It counts as a read.
    [[nodiscard]] std::uint64_t version() const { return fresh().version(); }

    /// Marks it dirty whenever `source` is published.
    template <class... Args>
    void depends_on(signal<Args...>& source) {
        detail::computed_node& target = node();
        detail::require_unfrozen(target.state(), "gave a computed or group an input");
        target.keep(source.subscribe([&target](const auto&... /*args*/) { target.mark_dirty(); }));
    }

    /// Calls `callback()` once each time that clean turns to dirty.
    template <class Callback>
    subscription on_dirty(Callback callback) {
        return node().on_dirty(std::move(callback));
    }
    /// Calls `callback()` after each refresh that changes the value.
    template <class Callback>
    subscription on_changed(Callback callback) {
        return node().on_changed(std::move(callback));
    }

protected:
    explicit computed_base(detail::node_ref node) noexcept : node_{std::move(node)} {}

    template <class Node = detail::computed_node>
    [[nodiscard]] Node& node() const {
        if (node_.get() == nullptr) [[unlikely]] {
            detail::fail({"a computed or group was used after being moved from"},
                         "Use the one it was moved to.");
        }
        return static_cast<Node&>(*node_.get());
    }
    template <class Node = detail::computed_node>
    [[nodiscard]] Node& fresh() const {
        Node& found = node<Node>(); // a callback may move or destroy this handle
        found.read(reader());
        return found;
    }
    [[nodiscard]] TESSERA_DETAIL_INLINE detail::node_reader reader() const noexcept {
        return {this, is_parameter_};
    }

private:
    friend struct detail::handle_access;
    detail::node_ref node_;
    bool is_parameter_ = false;
};

/// Has eager computeds and `on_dirty` catch up with writes made through `get` or another reference.
/// Any structural change, writing pass or schedule does so too.
inline void notify_computeds(world& changed) { detail::settle(detail::state_of(changed)); }

namespace detail {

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

template <class... Terms>
[[nodiscard]] std::span<const term_entry>
entries_of_query(const query<Terms...>* /*type*/) noexcept {
    return table_of<Terms...>.view();
}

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
                this->inputs().add_query(entries_of_query(static_cast<T*>(nullptr)));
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

} // namespace detail

template <detail::computed_handle Handle>
struct system_parameter<Handle> : detail::held_parameter<Handle> {
    using detail::held_parameter<Handle>::held_parameter;
};

} // namespace tessera
