// A cached query.
#pragma once

#include <tessera/query/detail/mismatch.hpp>
#include <tessera/query/detail/parallel_pass.hpp>
#include <tessera/query/detail/query_iterator.hpp>

namespace tessera {

namespace detail {

struct query_access {
    template <class Query>
    static auto& core(Query& of) noexcept {
        return of.core_;
    }
};

} // namespace detail

/// The entities that match all its terms. It borrows the world, and remembers which archetypes
/// match. Structural changes are refused while it iterates.
///
/// A pass counts as a write of every term that is not const, for all the matches in each chunk
/// that it enters. A `mut` term counts only where its `write` is called.
template <class... Terms>
class query {
    using loops = detail::row_loops<detail::data_terms<Terms...>>;

public:
    /// What range-for yields: a `std::tuple` of the entity and then what `each` hands out.
    using value_type = typename loops::row;

    /// Make it once and keep it: it looks at each archetype only once.
    explicit query(world& over, query_options options = {})
        : core_{detail::state_of(over), detail::table_of<Terms...>.view(), options} {}

    /// Calls `function` for each match, with a reference for each component term and a pointer
    /// for each `maybe`. It may take the entity first.
    template <class Function>
    void each(Function&& function) const {
        detail::binding bound[loops::width + 1];
        core_.pass(bound, detail::pass_unit::rows,
                   [&](detail::chunk_ref home, const detail::matched_rows& chosen) {
                       loops::each(home, chosen, bound, function);
                   });
    }

    /// Calls `function` for each run of neighbouring matches, with a span for each component term.
    /// It may take a span of the entities first. The span of a `maybe` is full or empty, and a
    /// sparse value makes a batch of one.
    template <class Function>
    void each_batch(Function&& function) const {
        detail::binding bound[loops::width + 1];
        core_.pass(bound, detail::pass_unit::batches,
                   [&](detail::chunk_ref home, const detail::matched_rows& chosen) {
                       loops::each_batch(home, chosen, bound, function);
                   });
    }

    /// Calls `function` as `each` does, but on several threads at once and in no stated order. In a
    /// system it uses the frame's executor, and elsewhere the calling thread alone. The world is
    /// frozen meanwhile, as it is for parallel systems.
    template <class Function>
    void par_each(const Function& function) const {
        detail::parallel_pass pass{core_};
        pass.run([&](std::uint32_t piece) { visit_piece(pass, piece, function); });
    }

    /// Calls `function(mine, ...)` for each match, on several threads at once. What it records in
    /// the commands `mine` joins `later` in row order, or is dropped if the loop throws.
    template <std::same_as<commands> Commands, class Function>
    void par_each(Commands& later, const Function& function) const {
        detail::parallel_pass pass{core_};
        detail::piece_commands<Commands> recorded{later, pass.pieces()};
        pass.run([&](std::uint32_t piece) {
            recorded.record(piece,
                            [&](Commands& mine) { visit_piece(pass, piece, function, mine); });
        });
        recorded.join();
    }

    /// Runs either form of `par_each` on this executor, for use outside a schedule. Among parallel
    /// systems, and inside another `par_each`, it uses the threads that those have.
    template <detail::offers_threads Executor, class... Arguments>
    void par_each(Executor& threads, Arguments&&... arguments) const {
        detail::executor_loan<Executor>::during(core_.state(), threads,
                                                [&] { par_each(arguments...); });
    }

    /// An iterator locks the world until it reaches the end or is destroyed.
    [[nodiscard]] TESSERA_DETAIL_INLINE detail::query_iterator<loops> begin() const {
        return detail::query_iterator<loops>{core_};
    }
    /// The sentinel for `begin`.
    [[nodiscard]] detail::range_end end() const noexcept { return {}; }

    /// The matches that have a link of `Relation` to `target`, oldest link first. The result
    /// borrows the query, can be the source of a group, and has `each`, `par_each`, range-for,
    /// `count`, `empty` and `contains`. It costs what the target's links do, and a pass over it
    /// leaves `changed` and `added` terms as they are.
    template <class Relation>
    [[nodiscard]] auto where(entity target) const {
        return detail::sources_by<Relation>::template of_typed<loops>(core_, target);
    }

    /// How many entities match. One that is visited for each of several links counts that often.
    [[nodiscard]] std::size_t count() const {
        if constexpr (requires { requires loops::has_several; }) {
            return loops::count(core_);
        } else {
            return core_.walk().count();
        }
    }
    /// Whether no entity matches.
    [[nodiscard]] bool empty() const { return core_.walk().empty(); }

    /// The one match. It is refused if there are more, or none.
    [[nodiscard]] value_type single() const {
        if (const std::size_t found = count(); found != 1) {
            detail::fail({"single was called on a query with ", found, " matches"},
                         "Check count first, or iterate.");
        }
        auto at = begin();
        const value_type only = *at;
        ++at;
        return only;
    }

    /// Whether the entity is alive and matches.
    [[nodiscard]] bool contains(entity handle) const { return core_.find(handle).home != nullptr; }

    /// One of the query's components, or null if the entity does not match or lacks a `maybe`.
    /// Unless `T` is const, this counts as a write.
    template <class T>
        requires(!detail::is_far_term<T> && !detail::any_mut<T>)
    [[nodiscard]] T* try_get(entity handle) const {
        static_assert(loops::template offers<const T>,
                      "tessera: this query does not hand out that component");
        static_assert(loops::template offers<T> || !loops::template offers<const T>,
                      "tessera: this query's term is const, so ask for const T");
        using plain = std::remove_const_t<T>;
        const detail::location at = core_.find(handle);
        TESSERA_DETAIL_DEBUG_CHECK(detail::check_access(core_.state(), detail::type_of<plain>,
                                                        !std::is_const_v<T>, detail::route::query));
        const detail::column* const values = at.home != nullptr ? at.find<plain>() : nullptr;
        if (values == nullptr ||
            (values->is_disabled(at.row) && !core_.wanted().options.ignore_enable_bits)) {
            return nullptr;
        }
        return detail::reach<T>(core_.state(), *values, at.row);
    }

    /// One of the query's components. It is refused if the entity does not match, or lacks a
    /// `maybe`. Unless `T` is const, this counts as a write.
    template <class T>
        requires(!detail::is_far_term<T> && !detail::any_mut<T>)
    [[nodiscard]] T& get(entity handle) const {
        T* const found = try_get<T>(handle);
        if (found == nullptr) {
            detail::refuse_mismatch(core_.state(), core_.wanted(), handle,
                                    detail::type_of<std::remove_const_t<T>>);
        }
        return *found;
    }

    /// A component that the query may write, as a `mut`. That is false if the entity does not match
    /// or lacks a `maybe`.
    template <detail::any_mut T>
    [[nodiscard]] T try_get(entity handle) const {
        return try_get<const detail::mut_component<T>>(handle) != nullptr ? mut_of<T>(handle) : T{};
    }

    /// A component that the query may write, as a `mut`. It is refused if the entity does not
    /// match, or lacks a `maybe`.
    template <detail::any_mut T>
    [[nodiscard]] T get(entity handle) const {
        static_cast<void>(get<const detail::mut_component<T>>(handle));
        return mut_of<T>(handle);
    }

    /// Several of the query's components, as a `std::tuple` of what `get` returns for each.
    template <class A, class B, class... Rest>
    [[nodiscard]] auto get(entity handle) const {
        return detail::get_each<A, B, Rest...>(*this, handle);
    }

    /// What a relation term of the query hands out for an entity, by its oldest link that matches.
    /// Null if the entity does not match, or a `maybe` finds nothing.
    template <class Term>
        requires detail::is_far_term<Term>
    [[nodiscard]] auto* try_get(entity handle) const {
        return loops::template first_value<Term>(core_, handle);
    }

    /// What a relation term of the query hands out for an entity, by its oldest link that matches.
    /// It is refused if the entity does not match, or a `maybe` finds nothing.
    template <class Term>
        requires detail::is_far_term<Term>
    [[nodiscard]] auto& get(entity handle) const {
        auto* const found = try_get<Term>(handle);
        if (found == nullptr) { loops::template refuse_absent<Term>(core_, handle); }
        return *found;
    }

    /// Makes the `changed` and `added` terms forget all that has happened so far.
    void mark_seen() { core_.mark_seen(); }

    /// Adds copies of `values` to every match, by whole chunks where it can. Returns how many
    /// matched.
    template <class... Ts>
    std::size_t add_all(const Ts&... values) const {
        static_assert(sizeof...(Ts) != 0, "tessera: add_all takes values, as in add_all(frozen{})");
        return change_all([&](detail::world_state& state, detail::bulk_targets& chosen) {
            detail::warn_of_tuples<Ts...>(state);
            detail::add_copies(state, chosen, detail::staged<Ts>{state.memory, values}.get()...);
        });
    }
    /// Adds tags, or other components with their default values, to every match. Returns how many
    /// matched.
    template <class T, class... Ts>
    std::size_t add_all() const {
        return add_all(T(), Ts()...);
    }

    /// Removes components from every match, by whole chunks where it can. Returns how many matched.
    template <class T, class... Ts>
    std::size_t remove_all() const {
        return change_all([](detail::world_state& state, detail::bulk_targets& chosen) {
            detail::remove_from_targets(state, chosen,
                                        detail::removal_key(detail::flattened<T, Ts...>{}));
        });
    }

    /// Destroys every match, and returns how many there were.
    std::size_t destroy_all() const {
        return change_all([](detail::world_state& state, detail::bulk_targets& chosen) {
            detail::destroy_targets(state, chosen);
        });
    }

private:
    friend struct detail::query_access;

    template <class Function, class... Leading>
    static void visit_piece(const detail::parallel_pass& pass, std::uint32_t piece,
                            const Function& function, Leading&... leading) {
        detail::binding bound[loops::width + 1];
        pass.visit(piece, bound, [&](detail::chunk_ref home, const detail::matched_rows& chosen) {
            if constexpr (detail::is_shareable<Function>()) {
                loops::each(home, chosen, bound, function, leading...);
            }
        });
    }

    template <class Mut, class T = detail::mut_component<Mut>>
    [[nodiscard]] Mut mut_of(entity match) const {
        static_assert(loops::template offers<T> || !loops::template offers<const T>,
                      "tessera: this query's term is const, so ask for const T");
        return detail::mut_at<T>(core_.state(), core_.state().locate(match), detail::route::query);
    }

    std::size_t change_all(
        detail::function_ref<void(detail::world_state&, detail::bulk_targets&)> change) const {
        detail::bulk_targets chosen{core_.state()};
        detail::require_unlocked(core_.state(), "changed all the matches of a query");
        core_.walk().select_all(chosen);
        const std::size_t found = chosen.size();
        change(core_.state(), chosen);
        return found;
    }

    detail::query_core core_;
};

} // namespace tessera
