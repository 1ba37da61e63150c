// The typed half of a job: its parameters, and the loop that calls it.
#pragma once

#include <tessera/schedule/detail/job_signature.hpp>
#include <tessera/schedule/detail/system_parts.hpp>

namespace tessera::detail {

template <class State>
concept fetched_by_slice = State::fetched_by_slice;
template <class State>
concept narrowing = requires(const State& state) { state.admits(entity{}); };

/// What a parameter's `get` returned, kept for a whole pass. A `std::optional` would be a quarter
/// of the functions that a job compiles.
template <std::size_t Index, class Declared>
struct held_value : pinned {
    using fetched = decltype(std::declval<state_of_parameter<Declared>&>().get());
    struct box {
        fetched value;
    };

    TESSERA_DETAIL_INLINE held_value() noexcept {} // NOLINT(*-equals-default): it has a union
    TESSERA_DETAIL_INLINE ~held_value() { let_go(); }

    template <bool BySlice, class Slot>
    TESSERA_DETAIL_INLINE void fetch_if([[maybe_unused]] Slot& slot) {
        if constexpr (fetched_by_slice<state_of_parameter<Declared>> == BySlice) {
            box fresh{slot.get()};
            let_go();
            ::new (static_cast<void*>(detail::address_of(kept))) box(static_cast<box&&>(fresh));
            is_held = true;
        }
    }
    TESSERA_DETAIL_INLINE void let_go() noexcept {
        if (is_held) { kept.~box(); }
        is_held = false;
    }

    union {
        box kept;
    };
    bool is_held = false;
};

template <std::size_t Index, class Declared>
TESSERA_DETAIL_INLINE auto& held_at(held_value<Index, Declared>& values) noexcept {
    return values;
}

template <class Indexes, class... Shared>
struct indexed_piece;

/// The parameters of one piece of a job.
template <std::size_t... Is, class... Shared>
struct indexed_piece<std::index_sequence<Is...>, Shared...> {
    using list = parameter_list<Shared...>;
    static constexpr bool has_slices = (fetched_by_slice<state_of_parameter<Shared>> || ...);
    static constexpr bool narrows = (narrowing<state_of_parameter<Shared>> || ...);

    template <class... Arguments>
    explicit indexed_piece(world& source, Arguments&... arguments)
        : parameters{source, arguments...} {}

    template <bool BySlice>
    TESSERA_DETAIL_INLINE void fetch() {
        (detail::held_at<Is>(values).template fetch_if<BySlice>(
             parameters.template at<Is, Shared>()),
         ...);
    }

    [[nodiscard]] bool admits(entity handle) {
        bool admitted = true;
        parameters.for_each([&]<class State>([[maybe_unused]] State& state) {
            if constexpr (narrowing<State>) { admitted = admitted && state.admits(handle); }
        });
        return admitted;
    }

    list parameters;
    /// They end before the parameters that they came from.
    struct held_values : held_value<Is, Shared>... {
    } values;
};

template <class... Shared>
using job_piece = indexed_piece<std::index_sequence_for<Shared...>, Shared...>;

/// Takes a row or a batch as a query hands it out, and calls a job with it in the job's order.
template <class Function, class Piece, class Indexes, class... Declared>
struct job_call;

template <class Function, class Piece, std::size_t... Is, class... Declared>
struct job_call<Function, Piece, std::index_sequence<Is...>, Declared...> {
    using shape = job_signature<type_list<Declared...>>;
    using handles = std::conditional_t<shape::takes_batches, entity_span, const entity&>;
    static constexpr std::size_t data_count =
        (std::size_t{job_argument<Declared>::kind == argument_kind::data} + ... + 0);

    /// The count keeps a first value that is an entity, such as a target, from passing as `handle`.
    template <class... Data>
        requires(sizeof...(Data) >= data_count)
    TESSERA_DETAIL_INLINE void operator()([[maybe_unused]] handles handle,
                                          [[maybe_unused]] Data&&... data) const {
        static_cast<void>(function(pick<Declared, shape::rank(Is)>(handle, data...)...));
    }

    template <class Wanted, std::size_t Rank, class... Data>
    TESSERA_DETAIL_INLINE decltype(auto) pick([[maybe_unused]] handles handle,
                                              [[maybe_unused]] Data&... data) const {
        constexpr argument_kind kind = job_argument<Wanted>::kind;
        if constexpr (kind == argument_kind::data) {
            return nth<Rank>(data...);
        } else if constexpr (kind == argument_kind::shared) {
            return (detail::held_at<Rank>(piece.values).kept.value);
        } else if constexpr (kind == argument_kind::handle) {
            return handle;
        } else {
            return std::remove_cvref_t<Wanted>{};
        }
    }

    Function function;
    Piece& piece;
};

template <class... Terms>
data_terms<Terms...> data_terms_in(type_list<Terms...>);

/// `Bound` has the callable and its arguments, and outlives the job.
template <class Bound, class List>
class job_of;

template <class Bound, class... Declared>
class job_of<Bound, type_list<Declared...>> final : public job {
    using callable = typename Bound::callable;
    using shape = job_signature<type_list<Declared...>>;
    using piece_type = unpacked<job_piece, typename shape::shared>;
    using loops = row_loops<decltype(data_terms_in(typename shape::terms{}))>;

    static_assert(require_no_alias_of_rows<access_set<unpacked<matching, typename shape::terms>>,
                                           typename piece_type::list::access>());

public:
    job_of(world& source, Bound& bound) : job{source}, bound_{bound} {
        terms = detail::entries_of_list(static_cast<typename shape::terms*>(nullptr));
        width = loops::width;
        defers = piece_type::list::defers;
        merges = piece_type::list::merges;
        narrows = piece_type::narrows;
        takes_batches = shape::takes_batches;
        is_const = signature<callable>::is_const;
        may_have_mutable_member = !lacks_mutable_members<callable>;
        // Two systems can borrow one object.
        is_self_contained =
            self_contained<callable> && (!std::is_reference_v<typename Bound::stored> ||
                                         (is_const && !may_have_mutable_member));
        parameters_split = piece_type::list::splits;
        make_pieces(1);
    }

    void open(std::uint32_t pieces) override {
        for (std::uint32_t at = 0; at < pieces; ++at) { own(at).template fetch<false>(); }
    }

    void narrow([[maybe_unused]] std::uint32_t piece, [[maybe_unused]] chunk_ref home,
                [[maybe_unused]] matched_rows& chosen) override {
        if constexpr (piece_type::narrows) {
            chosen.keep_if([&](row_index row) { return own(piece).admits(home.entities()[row]); });
        }
    }

    void run(std::uint32_t piece, chunk_ref home, const matched_rows& chosen,
             const binding* bound) override {
        if constexpr (piece_type::has_slices) {
            matched_rows slice = chosen;
            for (row_index first = chosen.rows.first; first < chosen.rows.last;
                 first += block_rows) {
                slice.rows = {first, smaller(first + block_rows, chosen.rows.last)};
                if (slice.empty()) { continue; }
                own(piece).template fetch<true>();
                visit(own(piece), home, slice, bound);
            }
        } else {
            visit(own(piece), home, chosen, bound);
        }
    }

    void close(std::uint32_t pieces) override {
        for (std::uint32_t at = 1; at < pieces; ++at) {
            own(0).parameters.merge(own(at).parameters);
        }
        own(0).parameters.notify(parameter_event::finish);
    }

    void notify(parameter_event event) override {
        const std::size_t count = event == parameter_event::skip ? 1 : piece_count();
        for (std::size_t at = 0; at < count; ++at) { own(at).parameters.notify(event); }
    }
    void declare(runtime_access& out) const override { own(0).parameters.declare(out); }

private:
    void* make_piece(world& source, keeper& objects) override {
        return bound_.with_arguments(
            [&](auto&... arguments) { return &objects.keep<piece_type>(source, arguments...); });
    }
    [[nodiscard]] TESSERA_DETAIL_INLINE piece_type& own(std::size_t piece) const noexcept {
        return *static_cast<piece_type*>(piece_at(piece));
    }

    TESSERA_DETAIL_INLINE void visit(piece_type& piece, chunk_ref home, const matched_rows& chosen,
                                     const binding* bound) {
        const job_call<typename Bound::stored&, piece_type, std::index_sequence_for<Declared...>,
                       Declared...>
            call{bound_.function, piece};
        if constexpr (shape::takes_batches) {
            loops::each_batch(home, chosen, bound, call);
        } else {
            loops::each(home, chosen, bound, call);
        }
    }

    Bound& bound_;
};

} // namespace tessera::detail
