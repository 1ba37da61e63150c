// Hands requests from the server's threads to the game's.
#pragma once

#include <tessera/explorer/detail/request.hpp>

#include <condition_variable>
#include <deque>
#include <mutex>

namespace tessera::detail::exploring {

/// The lock is never held while a socket is used or an answer is worked out, so no client can make
/// the game wait.
class request_queue {
public:
    /// Waits for the answer. A request that the game does not take up in time is withdrawn, so an
    /// edit that was reported as failed is never made later.
    void submit(request& asked) {
        waiting mine{&asked};
        std::unique_lock lock{mutex_};
        queue_.push_back(&mine);
        is_empty_ = false;
        changed_.wait_for(lock, patience, [&] { return mine.is_answered || is_closed_; });
        if (std::erase(queue_, &mine) != 0) {
            is_empty_ = queue_.empty();
            asked.refuse("The game is not calling the explorer's update.", 503);
        } else {
            changed_.wait(lock, [&] { return mine.is_answered; });
        }
    }

    [[nodiscard]] bool empty() const noexcept { return is_empty_.load(std::memory_order_relaxed); }

    /// Answers the oldest request, if there is one.
    void answer_next(function_ref<void(request&)> answer) {
        std::unique_lock lock{mutex_};
        if (queue_.empty()) { return; }
        waiting& next = *queue_.front();
        queue_.pop_front();
        is_empty_ = queue_.empty();
        lock.unlock();

        const scope_guard release{[&] {
            lock.lock();
            next.is_answered = true;
            changed_.notify_all();
        }};
        scope_guard on_throw{[&] { next.asked->refuse("The game threw an exception.", 500); }};
        answer(*next.asked);
        on_throw.dismiss();
    }

    /// From now on, requests are refused at once.
    void close() {
        const std::lock_guard lock{mutex_};
        is_closed_ = true;
        changed_.notify_all();
    }

private:
    static constexpr std::chrono::seconds patience{3};

    struct waiting {
        request* asked;
        bool is_answered = false;
    };

    std::mutex mutex_;
    std::condition_variable changed_;
    std::deque<waiting*> queue_;
    std::atomic<bool> is_empty_{true};
    bool is_closed_ = false;
};

} // namespace tessera::detail::exploring
