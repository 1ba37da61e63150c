// Runs a graph of work on an executor's threads.
#pragma once

#include <tessera/base/detail/buffer.hpp>
#include <tessera/base/detail/thread_context.hpp>
#include <tessera/schedule/detail/float_environment.hpp>
#include <tessera/schedule/detail/refresh_board.hpp>
#include <tessera/schedule/detail/task_queue.hpp>
#include <tessera/schedule/detail/wakeup.hpp>

#include <exception>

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
class dispatcher final : pinned, frame_helper {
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
        shared_ = callers_ = {};
        recruited_ = passed_over_ = false;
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
        if (recruited_ && threads.queue != nullptr) {
            helpers_ -= threads.queue->withdraw(help().context);
        } else if (recruited_) {
            attempt(lock, position, [&] { threads.flush(threads.self); });
        }
        while (helpers_ != 0) { caller_.wait(lock); }
        if (error_) { std::rethrow_exception(std::exchange(error_, nullptr)); }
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
            if (found == nullptr) { break; }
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
            attempt(lock, node.position_, [&] { node.run_whole(); });
        } else {
            bool opened = false;
            attempt(lock, node.position_, [&] { opened = node.open(); });
            node.opened_ = opened;
        }
        if (node.opened_) {
            make_ready(node);
        } else {
            release_successors(node);
        }
    }

    void run_piece(lock_type& lock, work_node& node, std::uint32_t piece) noexcept {
        attempt(lock, node.position_, [&] { node.run_piece(piece); });
        if (++node.finished_ != node.pieces || error_) { return; }
        attempt(lock, node.position_, [&] { node.close(); });
        release_successors(node);
    }

    void release_successors(const work_node& node) noexcept {
        for (work_node* successor : node.successors) {
            if (--successor->awaited_ == 0) { make_ready(*successor); }
        }
    }

    /// Finds one more thread if work would otherwise wait. That one finds the next in its turn.
    void recruit(lock_type& lock, nanoseconds busy_for) noexcept {
        if (shared_.first == nullptr || busy_for + shared_.expected < worth_waking_) { return; }
        if (std::exchange(caller_idle_, false)) { caller_.ring_one(); }
        if (helpers_ + 1 >= threads_->concurrency) { return; }
        ++helpers_;
        recruited_ = true;
        if (!attempt(lock, no_position, [&] { threads_->submit(threads_->self, help()); })) {
            --helpers_;
        }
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
        if (current_system == nullptr && current_refresh == nullptr && shared_.first != nullptr) {
            const float_environment own;
            modes_.install();
            work(lock, false);
            own.install();
        }
        --helpers_;
        if (running_ == 0 || shared_.first != nullptr) { caller_.ring_one(); }
    }

    /// Calls `action` with the lock released. False if it threw.
    bool attempt(lock_type& lock, [[maybe_unused]] std::uint32_t position,
                 function_ref<void()> action) noexcept {
        lock.unlock();
#if defined(__cpp_exceptions)
        try {
            action();
        } catch (...) {
            lock.lock();
            if (!error_ || position < error_position_) {
                error_ = std::current_exception();
                error_position_ = position;
            }
            return false;
        }
#else
        action();
#endif
        lock.lock();
        return true;
    }

    static constexpr std::uint32_t no_position = 0xFFFFFFFFU;

    refresh_board& board_;
    float_environment modes_; ///< the caller's
    std::mutex mutex_;
    wakeup caller_;
    const executor_ref* threads_ = nullptr;
    nanoseconds worth_waking_{0};
    ready_queue shared_;
    ready_queue callers_;
    std::size_t running_ = 0;
    std::size_t helpers_ = 0; ///< submitted, and not yet returned
    bool caller_idle_ = false;
    bool recruited_ = false;
    bool passed_over_ = false;
    std::exception_ptr error_;
    [[maybe_unused]] std::uint32_t error_position_ = 0;
};

} // namespace tessera::detail
