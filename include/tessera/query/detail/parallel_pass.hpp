// One pass of a query, cut into pieces that threads can take.
#pragma once

#include <tessera/query/detail/query_core.hpp>

namespace tessera {
class commands;
} // namespace tessera

namespace tessera::detail {

/// Gives each piece of a loop commands of its own. The command layer defines it.
template <class Commands>
class piece_commands;
/// Lets a world's loops use an executor outside a frame. The schedule layer defines it.
template <class Executor>
struct executor_loan;

/// Tells an executor from the other first arguments of `par_each`.
template <class T>
concept offers_threads = requires(T& threads) { threads.concurrency(); };

template <class Result, class Class, class... Parameters>
void changes_its_object(Result (Class::*)(Parameters...));

/// Refuses a callable that changes itself.
template <class Function>
constexpr bool is_shareable() noexcept {
    constexpr bool is_mutable = requires { changes_its_object(&Function::operator()); };
    static_assert(!is_mutable, "tessera: par_each calls its callable on several threads at once, "
                               "so that cannot be mutable");
    return !is_mutable;
}

/// Calls a function for each piece of a loop, on the threads of a frame or of an executor.
class loop_threads {
public:
    /// Returns when all have ended. Pieces start in order, none starts after an exception, and of
    /// those thrown the earliest piece's is rethrown.
    virtual void run_pieces(std::uint32_t count, function_ref<void(std::uint32_t)> piece) = 0;

    std::size_t concurrency = 1;

protected:
    ~loop_threads() = default;
};

/// Runs pieces that only read the world. `count` is no more than `wanted_pieces`.
inline void run_pieces(const world_state& state, std::uint32_t count,
                       function_ref<void(std::uint32_t)> piece) {
    if (count == 1) { piece(0); }
    if (count > 1) { state.threads->run_pieces(count, piece); }
}

/// Freezes the world, however many threads there are, so that their number cannot show.
class parallel_section : pinned {
public:
    static constexpr std::uint32_t most_pieces = 128;

    explicit parallel_section(world_state& state) noexcept;
    ~parallel_section();

    /// Into how many pieces a loop over this world is best cut now.
    [[nodiscard]] static std::uint32_t wanted_pieces(const world_state& state,
                                                     std::size_t per_thread) noexcept;

    /// `count` is no more than `wanted_pieces`.
    void run(std::uint32_t count, function_ref<void(std::uint32_t)> piece) const {
        run_pieces(state_, count, piece);
    }

private:
    world_state& state_;
    access_scope stand_in_; ///< for refusals, where no system is running
    const named_system* outer_;
    bool freezes_;
};

/// It keeps nothing in the query, so that several threads can each run one over a query that only
/// reads. Pieces follow one another in iteration order.
class parallel_pass : pinned {
public:
    explicit parallel_pass(const query_core& core);

    [[nodiscard]] std::uint32_t pieces() const noexcept { return pieces_; }

    /// The whole pass. `piece` is called on any threads, and calls `visit`.
    void run(function_ref<void(std::uint32_t)> piece);

    /// Visits the matches of one piece, with `bindings` set for each chunk.
    void visit(std::uint32_t piece, binding* bindings, chunk_visitor visitor) const;

private:
    struct cut {
        walk_position at;
        row_index row = 0;
    };

    const query_core& core_;
    stamp when_ = 0;
    std::uint32_t pieces_ = 0;
    cut cuts_[parallel_section::most_pieces + 1];
};

} // namespace tessera::detail

#if !defined(TESSERA_COMPILED)
#include <tessera/query/detail/parallel_pass.ipp>
#endif
