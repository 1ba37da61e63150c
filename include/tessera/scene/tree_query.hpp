// A query that visits parents before their children.
#pragma once

#include <tessera/scene/detail/tree_loop.hpp>

namespace tessera {

/// Matches as `query<Inherited, Terms...>` does, and visits each match after its *parent*: here,
/// the nearest ancestor that matches too. It borrows the world, keeps its order until the matches
/// or the hierarchy change, and can be a parameter of a system.
template <class Inherited, class... Terms>
class tree_query {
    static_assert(detail::term<Inherited>::kind == detail::role::data,
                  "tessera: a tree_query's first term is the component that children inherit");
    static_assert(((detail::term<Terms>::kind != detail::role::changed &&
                    detail::term<Terms>::kind != detail::role::added) &&
                   ...),
                  "tessera: a tree_query takes no changed or added term; call each_changed");
    static_assert(((detail::term<Terms>::kind < detail::role::far_data) && ...),
                  "tessera: of the relation terms, a tree_query takes only related and unrelated");

public:
    /// Make it once and keep it, since it keeps its order between passes.
    explicit tree_query(world& over, query_options options = {})
        : world_{detail::state_of(over)},
          core_{detail::make<detail::tree_core>(
              detail::state_of(over).memory, detail::state_of(over),
              detail::table_of<Inherited, Terms...>.view(), options)} {}
    /// Takes over the other's cache. The other must not be used again.
    tree_query(tree_query&& other) noexcept
        : world_{std::move(other.world_)}, core_{std::exchange(other.core_, nullptr)} {}
    /// Takes over the other's world and cache in place of its own.
    tree_query& operator=(tree_query&& other) noexcept {
        std::swap(world_, other.world_);
        std::swap(core_, other.core_);
        return *this;
    }
    ~tree_query() {
        if (core_ != nullptr) { detail::unmake(world_.unchecked()->memory, core_); }
    }

    /// Calls `function(parent, inherited, terms...)` for each match. `parent` points to the
    /// parent's `Inherited`, or is null. It may take the entity first. Siblings come in no stated
    /// order.
    template <class Function>
    void each(Function&& function) const {
        pass({}, function);
    }

    /// Calls `function` as `each` does, but only for the subtrees at whose top something has
    /// changed since the last complete pass: the entity began to match, has another parent, or had
    /// a term's value written, added or removed by other code. From the first call on, writes to
    /// the terms are stamped row by row, for 8 bytes a row. After a restore it visits everything.
    template <class Function>
    void each_changed(Function&& function) const {
        pass({.only_changed = true}, function);
    }

    /// Calls `function` for each match after its parent, as `each` does, but for different subtrees
    /// on several threads at once. In a system it uses the frame's executor, and elsewhere the
    /// calling thread alone. The world is frozen meanwhile.
    template <class Function>
    void par_each(const Function& function) const {
        if constexpr (detail::is_shareable<Function>()) { pass({.parallel = true}, function); }
    }
    /// Runs `par_each` on this executor, for use outside a schedule.
    template <class Executor, class Function>
    void par_each(Executor& threads, const Function& function) const {
        detail::executor_loan<Executor>::during(state(), threads, [&] { par_each(function); });
    }

    /// Visits the subtrees that `each_changed` would, on several threads as `par_each` does.
    template <class Function>
    void par_each_changed(const Function& function) const {
        if constexpr (detail::is_shareable<Function>()) {
            pass({.only_changed = true, .parallel = true}, function);
        }
    }
    /// Runs `par_each_changed` on this executor, for use outside a schedule.
    template <class Executor, class Function>
    void par_each_changed(Executor& threads, const Function& function) const {
        detail::executor_loan<Executor>::during(state(), threads,
                                                [&] { par_each_changed(function); });
    }

private:
    [[nodiscard]] detail::world_state& state() const { return world_.state("a tree_query"); }

    template <class Function>
    void pass(detail::tree_pass_options how, Function& function) const {
        using loop = detail::tree_loop_of<Inherited, Terms...>;
        static_cast<void>(state());
        core_->pass(how, [&](const detail::tree_pass& planned) {
            loop::template run<std::remove_const_t<detail::component_of<Inherited>>>(planned,
                                                                                     function);
        });
    }

    detail::world_link world_;
    detail::tree_core* core_;
};

template <class... Terms>
struct system_parameter<tree_query<Terms...>> {
    using access = typename detail::tree_loop_of<Terms...>::access;

    explicit system_parameter(world& over) : matches_{over} {}
    tree_query<Terms...>& get() noexcept { return matches_; }

private:
    tree_query<Terms...> matches_;
};

} // namespace tessera
