// A node of the frame's graph: one system, or several that share a pass.
#pragma once

#include <tessera/schedule/detail/dispatcher.hpp>
#include <tessera/schedule/detail/steady_cost.hpp>
#include <tessera/schedule/detail/system.hpp>
#include <tessera/schedule/profiler.hpp>

namespace tessera::detail {

[[nodiscard]] inline nanoseconds clock_now() noexcept {
    return std::chrono::steady_clock::now().time_since_epoch();
}

class step final : public work_node {
public:
    /// Work below this is not timed in every frame, since the clock would cost as much.
    static constexpr nanoseconds light{2'000};
    /// What a step is taken to cost until it has shown otherwise.
    static constexpr nanoseconds unknown{2'000'000};

    /// `listener` is the schedule's, and may change between frames.
    step(world_state& state, system_record& first, std::size_t place, profiler* const& listener)
        : work_node{state.memory}, position{place}, first_{first}, listener_{listener},
          members_{state.memory}, title_{&state.memory}, walk_{state}, columns_{state} {
        on_caller = first.is_pinned;
        splits_ = first.obstacle_to_splitting() == nullptr;
        include(first);
    }

    void include(system_record& member) {
        title_.append(members_.empty() ? "" : " + ").append(member.name);
        members_.push_back(&member);
        refreshes |= refresh_bits(member.access);
        for (const job* each : member.jobs) { merges_ = merges_ || each->merges; }
        if (member.rows != nullptr) {
            walk_.include(member.rows->query().wanted());
            columns_.include(member.rows->query());
        }
        expect(larger(estimate_, member.time != nanoseconds{0} ? member.time : unknown));
    }

    [[nodiscard]] slice<system_record* const> members() const noexcept { return members_.view(); }
    [[nodiscard]] bool splits() const noexcept { return splits_; }
    [[nodiscard]] bool is_light() const noexcept { return expected == nanoseconds{0}; }

    void forget_cost() noexcept {
        steady_ = steady_cost{larger(steady_.get(), unknown)};
        expect(larger(estimate_, unknown));
    }

    /// Chooses the pieces for one run. The world is not frozen yet. Pieces that gather something
    /// would have to grow their buffers after a new cut, so they go by the steady cost alone.
    void divide(std::size_t threads, nanoseconds worth_waking) {
        pieces = 1;
        if (!splits_ || (merges_ ? steady_.get() : expected) < worth_waking) { return; }
        std::size_t wanted = threads * pieces_per_thread;
        if (worth_waking > nanoseconds{0}) {
            const auto wakes =
                static_cast<std::size_t>(larger(steady_.get(), worth_waking) / worth_waking);
            wanted = smaller(wanted, std::bit_floor(wakes * pieces_per_thread / 2));
        }
        const std::uint32_t count = walk_.divide(wanted);
        for (system_record* member : members_) { member->rows->make_pieces(count); }
        pieces = count;
    }

    TESSERA_DETAIL_INLINE void run_untimed() {
        if (members_.size() != 1) [[unlikely]] { return run_fused(); }
        const running_system running{first_};
        if (!first_.takes_turn()) { return; }
        const profiled_scope profiled{listener_, first_.name};
        for (routine* each : first_.openers) { each->run(); }
        if (first_.rows != nullptr) { first_.rows->run_whole(); }
        for (routine* each : first_.closers) { each->run(); }
    }

    TESSERA_DETAIL_NOINLINE void run_timed() {
        const nanoseconds start = clock_now();
        run_untimed();
        record(clock_now() - start);
    }

    void run_whole() override {
        set_in_parallel(true);
        is_light() && !is_sampled ? run_untimed() : run_timed();
        set_in_parallel(false);
    }

    bool open() override {
        const nanoseconds start = clock_now();
        set_in_parallel(true);
        const bool any = open_members(pieces);
        set_in_parallel(any);
        spent_ = (clock_now() - start).count();
        if (!any) { record(nanoseconds{spent_}); }
        return any;
    }
    void run_piece(std::uint32_t piece) override {
        const nanoseconds start = clock_now();
        visit_piece(piece);
        spent_ += (clock_now() - start).count();
    }
    void close() override {
        const nanoseconds start = clock_now();
        close_members(pieces);
        set_in_parallel(false);
        record(nanoseconds{spent_} + (clock_now() - start));
    }

    const std::size_t position; ///< among all the schedule's steps
    bool is_sampled = false;    ///< `run_whole` times it even if it is light

private:
    static constexpr std::uint32_t pieces_per_thread = 16;

    void set_in_parallel(bool running) const noexcept {
        for (system_record* member : members_) {
            member->runs_in_parallel.store(running, std::memory_order_relaxed);
        }
    }

    void expect(nanoseconds cost) noexcept {
        estimate_ = cost;
        // While its steady cost has it split, its stage must go on running in parallel.
        if (merges_) { cost = larger(cost, steady_.get()); }
        expected = cost < light ? nanoseconds{0} : cost;
    }

    /// The estimate rises at once and falls by halves: a needless wake costs less than a missed
    /// one.
    void record(nanoseconds took) noexcept {
        for (system_record* member : members_) { member->time = larger(took, nanoseconds{1}); }
        steady_.record(took);
        expect(larger(took, estimate_ / 2));
    }

    TESSERA_DETAIL_NOINLINE void run_fused() {
        walk_.divide(1);
        if (!open_members(1)) { return; }
        visit_piece(0);
        close_members(1);
    }

    /// Only a step of one system has hooks.
    bool open_members(std::uint32_t count) {
        active_ = 0;
        for (std::size_t at = 0; at < members_.size(); ++at) {
            const system_record& member = *members_[at];
            const running_system running{member};
            if (!member.takes_turn()) { continue; }
            run_hooks(member.openers);
            member.rows->open(count);
            active_ |= member_set{1} << at;
        }
        return active_ != 0;
    }

    void close_members(std::uint32_t count) {
        for (member_set left = active_; left != 0; left &= left - 1) {
            const running_system running{first_of(left)};
            first_of(left).rows->close(count);
            run_hooks(first_of(left).closers);
        }
    }

    void run_hooks(const buffer<routine*>& hooks) const {
        const profiled_scope profiled{hooks.empty() ? nullptr : listener_, title_};
        for (routine* each : hooks) { each->run(); }
    }

    void visit_piece(std::uint32_t piece) const {
        const profiled_scope profiled{listener_, title_};
        // Members seldom share all their columns, so reading ahead costs more here than it saves.
        const row_index most = members_.size() == 1 ? most_rows : columns_.long_batch_rows();
        walk_.for_each_batch(
            piece, most, [&](chunk_ref home, chunk_ref next, row_range rows, member_set visitors) {
                for (member_set left = visitors & active_; left != 0; left &= left - 1) {
                    const running_system running{first_of(left)};
                    first_of(left).rows->run(piece, home, next, rows);
                }
            });
    }

    [[nodiscard]] system_record& first_of(member_set some) const noexcept {
        return *members_[static_cast<std::size_t>(std::countr_zero(some))];
    }

    system_record& first_;
    profiler* const& listener_;
    buffer<system_record*> members_;
    std::pmr::string title_;
    shared_walk walk_;
    working_set columns_;
    member_set active_ = 0;
    nanoseconds estimate_{0};
    steady_cost steady_{unknown};
    std::atomic<nanoseconds::rep> spent_{0};
    bool splits_ = false;
    bool merges_ = false;
};

} // namespace tessera::detail
