// Runs a graph of work, and the parallel loops inside it, on an executor's threads.
#pragma once

#include <tessera/base/detail/buffer.hpp>
#include <tessera/query/detail/parallel_pass.hpp>
#include <tessera/schedule/detail/open_loop.hpp>
#include <tessera/schedule/detail/refresh_board.hpp>
#include <tessera/schedule/detail/task_queue.hpp>
#include <tessera/schedule/detail/wakeup.hpp>

namespace tessera::detail {

using nanoseconds = std::chrono::nanoseconds;

/// A node of the graph. With one piece it gets `run_whole`. With more it gets `open`, then, unless
/// that returns false, every `run_piece` on any threads, then `close`.
class work_node : pinned {
public:
    explicit work_node(memory_resource& memory) noexcept : successors{memory} {}

    virtual void run_whole() = 0;
    virtual bool open() = 0;
    virtual void run_piece(std::uint32_t piece) = 0;
    virtual void close() = 0;

    buffer<work_node*> successors;
    std::uint32_t predecessors = 0;
    std::uint32_t pieces = 1;
    nanoseconds expected{0};     ///< for all its pieces
    std::uint64_t refreshes = 0; ///< the places on the `refresh_board` that it may wait for
    bool on_caller = false;      ///< then it has one piece

protected:
    ~work_node() = default;

private:
    friend class dispatcher;

    work_node* next_ready_ = nullptr;
    std::uint32_t position_ = 0;
    std::uint32_t awaited_ = 0;
    std::uint32_t claimed_ = 0;
    std::uint32_t finished_ = 0;
    bool opened_ = false;
};

/// The calling thread works too. Helpers are asked for only when there is work worth their waking,
/// and return to the executor as soon as nothing is ready.
class dispatcher final : pinned, frame_helper, loop_threads {
public:
    explicit dispatcher(refresh_board& board) noexcept : board_{board} {}

    /// After an exception nothing more starts, and of those thrown the earliest node's is rethrown.
    void run(slice<work_node* const> nodes, const executor_ref& threads, nanoseconds worth_waking) {
        const auto refresh_ended = [this] { reconsider(); };
        board_.on_end = refresh_ended;
        const scope_guard done{[this] { board_.on_end = {}; }};

        std::unique_lock lock{mutex_};
        modes_ = {};
        threads_ = &threads;
        worth_waking_ = worth_waking;
        passed_over_ = false;
        std::uint32_t position = 0;
        for (work_node* node : nodes) {
            node->position_ = position++;
            node->awaited_ = node->predecessors;
            node->claimed_ = node->finished_ = 0;
            node->opened_ = false;
            if (node->predecessors == 0) { make_ready(*node); }
        }

        for (work(lock, true); running_ != 0; work(lock, true)) {
            caller_idle_ = true;
            caller_.wait(lock);
            caller_idle_ = false;
        }
        shared_ = callers_ = {};
        dismiss_helpers(lock);
        error_.rethrow();
    }

    /// Calls `action`, during which the world's parallel loops use these threads. It may call
    /// `run`.
    template <class Action>
    void serve_loops(world_state& state, const executor_ref& threads, const Action& action) {
        threads_ = &threads;
        concurrency = threads.concurrency;
        error_ = {};
        {
            loop_threads* const own = this;
            const scope_guard done{
                [&, outer = std::exchange(state.threads, concurrency > 1 ? own : nullptr)] {
                    state.threads = outer;
                    if (concurrency <= 1) { return; }
                    std::unique_lock lock{mutex_};
                    dismiss_helpers(lock);
                }};
            action();
        }
        error_.rethrow();
    }

private:
    using lock_type = std::unique_lock<std::mutex>;

    struct ready_queue {
        work_node* first = nullptr;
        work_node* last = nullptr;
        nanoseconds expected{0};
    };

    [[nodiscard]] static nanoseconds share_of(const work_node& node) noexcept {
        return node.expected / node.pieces;
    }

    void make_ready(work_node& node) noexcept {
        ready_queue& queue = node.on_caller ? callers_ : shared_;
        node.next_ready_ = nullptr;
        (queue.first != nullptr ? queue.last->next_ready_ : queue.first) = &node;
        queue.last = &node;
        queue.expected += node.expected;
        if (node.on_caller) { caller_.ring_one(); }
    }

    /// The first node that a helper can start without waiting for a refresh, or null. `before` is
    /// set to the one ahead of it.
    [[nodiscard]] work_node* first_for_helper(work_node*& before) noexcept {
        work_node* node = shared_.first;
        while (node != nullptr && !node->opened_ && board_.is_any_busy(node->refreshes)) {
            passed_over_ = true;
            before = std::exchange(node, node->next_ready_);
        }
        return node;
    }

    /// Takes what is ready until nothing is.
    void work(lock_type& lock, bool is_caller) noexcept {
        while (!error_) {
            ready_queue& queue = is_caller && callers_.first != nullptr ? callers_ : shared_;
            work_node* before = nullptr;
            work_node* const found = is_caller ? queue.first : first_for_helper(before);
            if (found == nullptr) {
                if (!help_with_a_loop(lock)) { break; }
                continue;
            }
            work_node& node = *found;
            const bool is_piece = node.opened_;
            const std::uint32_t piece = is_piece ? node.claimed_++ : 0;
            queue.expected -= is_piece ? share_of(node) : node.expected;
            if (!is_piece || node.claimed_ == node.pieces) {
                (before != nullptr ? before->next_ready_ : queue.first) = node.next_ready_;
                if (queue.last == &node) { queue.last = before; }
            }

            ++running_;
            recruit(lock, share_of(node));
            if (is_piece) {
                run_piece(lock, node, piece);
            } else {
                start(lock, node);
            }
            --running_;
        }
    }

    void start(lock_type& lock, work_node& node) noexcept {
        if (node.pieces == 1) {
            error_.attempt(lock, node.position_, [&] { node.run_whole(); });
        } else {
            bool opened = false;
            error_.attempt(lock, node.position_, [&] { opened = node.open(); });
            node.opened_ = opened;
        }
        if (node.opened_) {
            make_ready(node);
        } else {
            release_successors(node);
        }
    }

    void run_piece(lock_type& lock, work_node& node, std::uint32_t piece) noexcept {
        error_.attempt(lock, node.position_, [&] { node.run_piece(piece); });
        if (++node.finished_ != node.pieces || error_) { return; }
        error_.attempt(lock, node.position_, [&] { node.close(); });
        release_successors(node);
    }

    void release_successors(const work_node& node) noexcept {
        for (work_node* successor : node.successors) {
            if (--successor->awaited_ == 0) { make_ready(*successor); }
        }
    }

    /// The thread that calls a loop takes its pieces until none is left, and then waits only for
    /// pieces that are running. So loops end however many there are, and however they nest.
    void run_pieces(std::uint32_t count, function_ref<void(std::uint32_t)> piece) override {
        open_loop own{piece, count};
        std::unique_lock lock{mutex_};
        own.next = std::exchange(loops_, &own);
        while (own.has_work()) { run_next_piece(lock, own); }
        open_loop** link = &loops_;
        while (*link != &own) { link = &(*link)->next; }
        *link = own.next;
        while (own.running != 0) { piece_ended_.wait(lock); }
        own.error.rethrow();
    }

    /// False if no loop has a piece left.
    bool help_with_a_loop(lock_type& lock) noexcept {
        open_loop* loop = loops_;
        while (loop != nullptr && !loop->has_work()) { loop = loop->next; }
        if (loop != nullptr) { run_next_piece(lock, *loop); }
        return loop != nullptr;
    }

    void run_next_piece(lock_type& lock, open_loop& loop) noexcept {
        const std::uint32_t piece = loop.claimed++;
        ++loop.running;
        if (loop.has_work()) { wake_one(lock); }
        loop.error.attempt(lock, piece, [&] { loop.run(piece); });
        if (--loop.running == 0) { piece_ended_.ring_all(); }
    }

    /// Finds one more thread if work would otherwise wait. That one finds the next in its turn.
    void recruit(lock_type& lock, nanoseconds busy_for) noexcept {
        if (shared_.first == nullptr || busy_for + shared_.expected < worth_waking_) { return; }
        wake_one(lock);
    }

    void wake_one(lock_type& lock) noexcept {
        if (std::exchange(caller_idle_, false)) { caller_.ring_one(); }
        if (helpers_ + 1 >= threads_->concurrency) { return; }
        ++helpers_;
        recruited_ = true;
        if (!error_.attempt(lock, no_position, [&] { threads_->submit(threads_->self, help()); })) {
            --helpers_;
        }
    }

    /// Returns when no task of this dispatcher is queued or running.
    void dismiss_helpers(lock_type& lock) noexcept {
        if (!std::exchange(recruited_, false)) { return; }
        if (threads_->queue != nullptr) {
            helpers_ -= threads_->queue->withdraw(help().context);
        } else {
            error_.attempt(lock, no_position - 1, [&] { threads_->flush(threads_->self); });
        }
        while (helpers_ != 0) { caller_.wait(lock); }
    }

    /// Finds a thread for the nodes that were passed over while a refresh was under way.
    void reconsider() noexcept {
        std::unique_lock lock{mutex_};
        if (std::exchange(passed_over_, false)) { recruit(lock, worth_waking_); }
    }

    [[nodiscard]] task help() noexcept {
        return {&frame_helper::run, static_cast<frame_helper*>(this)};
    }

    /// A thread that runs this while it waits inside a system or a refresh takes no work. It may
    /// hold a lock that the work needs, and would keep the code that it left waiting.
    void assist() noexcept override {
        std::unique_lock lock{mutex_};
        if (current_system == nullptr && current_refresh == nullptr &&
            (shared_.first != nullptr || loops_ != nullptr)) {
            const float_environment own;
            modes_.install();
            work(lock, false);
            own.install();
        }
        --helpers_;
        if (running_ == 0 || shared_.first != nullptr) { caller_.ring_one(); }
    }

    static constexpr std::uint32_t no_position = 0xFFFFFFFFU;

    refresh_board& board_;
    float_environment modes_; ///< the caller's
    std::mutex mutex_;
    wakeup caller_;
    wakeup piece_ended_;
    const executor_ref* threads_ = nullptr;
    nanoseconds worth_waking_{0};
    ready_queue shared_;
    ready_queue callers_;
    open_loop* loops_ = nullptr; ///< the newest first
    std::size_t running_ = 0;
    std::size_t helpers_ = 0; ///< submitted, and not yet returned
    bool caller_idle_ = false;
    bool recruited_ = false;
    bool passed_over_ = false;
    first_error error_;
};

} // namespace tessera::detail
