// The routines and jobs of a system, with their types erased.
#pragma once

#include <tessera/schedule/detail/routine.hpp>

namespace tessera::detail {

/// A callable for entities or batches, with its types erased. Each piece of a pass has its own
/// parameters; `open`, `close` and `notify` concern them all.
class job : public parameter_holder {
public:
    void make_pieces(std::uint32_t count);
    virtual void open(std::uint32_t pieces) = 0;
    /// Drops the rows that a parameter does not admit.
    virtual void narrow(std::uint32_t piece, chunk_ref home, matched_rows& chosen) = 0;
    /// `bound` has a binding for each data term.
    virtual void run(std::uint32_t piece, chunk_ref home, const matched_rows& chosen,
                     const binding* bound) = 0;
    virtual void close(std::uint32_t pieces) = 0;

    slice<const term_entry> terms;
    std::size_t width = 0; ///< how many of them are data terms
    bool narrows = false;
    bool takes_batches = false;
    bool merges = false; ///< each piece gathers something, such as commands, in buffers of its own
    bool is_const = false;
    bool is_self_contained = false; ///< the callable holds no pointer or reference
    bool may_have_mutable_member = false;
    bool parameters_split = false;

protected:
    explicit job(world& source);
    ~job() = default;

    /// Makes the parameters of one more piece, and has `objects` own them.
    virtual void* make_piece(world& source, keeper& objects) = 0;

    [[nodiscard]] std::size_t piece_count() const noexcept { return pieces_.size(); }
    [[nodiscard]] TESSERA_DETAIL_INLINE void* piece_at(std::size_t at) const noexcept {
        return pieces_[at];
    }

private:
    world_link link_;
    buffer<void*> pieces_;
    keeper objects_;
};

/// A run is its conditions, its `openers`, its pass if it has jobs, and its `closers`. A plain
/// function is a lone opener.
struct system_parts : pinned {
    explicit system_parts(world& source) : system_parts{source, state_of(source).memory} {}

    /// Takes over all of `other`'s routines and jobs or, if memory runs out, none.
    void adopt(system_parts& other);

    /// Exchanges everything but the conditions.
    void swap_function(system_parts& other) noexcept;

    /// Visits what takes part in a run, in the order that it does.
    template <class Visitor>
    void for_each_holder(Visitor visit) const {
        for (routine* each : conditions) { visit(*each); }
        for (routine* each : openers) { visit(*each); }
        for (job* each : jobs) { visit(*each); }
        for (routine* each : closers) { visit(*each); }
    }

    buffer<routine*> conditions;
    buffer<routine*> openers;
    buffer<job*> jobs;
    buffer<routine*> closers;
    buffer<routine*> starters;
    buffer<routine*> stoppers;
    runtime_access declared; ///< apart from that of the parameters
    keeper objects;

private:
    system_parts(world& source, memory_resource& memory)
        : conditions{memory}, openers{memory}, jobs{memory}, closers{memory}, starters{memory},
          stoppers{memory}, declared{source}, objects{memory} {}
};

} // namespace tessera::detail

#if !defined(TESSERA_COMPILED)
#include <tessera/schedule/detail/system_parts.ipp>
#endif
