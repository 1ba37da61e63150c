// What the copies of a `task_queue` share, and how threads take turns at it.
#pragma once

#include <tessera/base/failure.hpp>
#include <tessera/schedule/detail/task_queue.hpp>
#include <tessera/schedule/detail/wakeup.hpp>

#include <vector>

namespace tessera::detail {

struct task_queue::shared {
    /// False if there was none.
    bool run_one(std::unique_lock<std::mutex>& lock) noexcept {
        if (tasks.empty()) { return false; }
        const task work = tasks.front();
        tasks.erase(tasks.begin());
        const bool counts = work.function != &frame_helper::run;
        started += counts ? 1 : 0;
        lock.unlock();
        work();
        lock.lock();
        if (counts && --started == 0) { all_ended.notify_all(); }
        return true;
    }

    std::atomic<std::size_t> copies{1};
    std::atomic<std::size_t> uses{0};
    std::mutex guard;
    wakeup queued;
    std::condition_variable all_ended;
    std::vector<task> tasks;
    std::size_t visitors = 0; ///< sent, and yet to come
    std::size_t started = 0;
    bool closed = false;
};

TESSERA_DETAIL_COLD_BODY task_queue::task_queue() : shared_{new shared} {}

TESSERA_DETAIL_BODY task_queue::task_queue(const task_queue& other) noexcept
    : shared_{other.shared_} {
    ++shared_->copies;
}

TESSERA_DETAIL_BODY task_queue::~task_queue() {
    if (--shared_->copies == 0) { delete shared_; }
}

TESSERA_DETAIL_BODY void task_queue::push(task work) const {
    const std::lock_guard lock{shared_->guard};
    if (shared_->tasks.capacity() == 0) { shared_->tasks.reserve(64); }
    shared_->tasks.push_back(work);
    shared_->queued.ring_one();
}

TESSERA_DETAIL_BODY void task_queue::push(task work, function_ref<void()> send_visitor) const {
    const std::lock_guard lock{shared_->guard};
    shared_->tasks.push_back(work);
    if (shared_->visitors >= shared_->tasks.size()) { return; }
    scope_guard undo{[this] { shared_->tasks.pop_back(); }};
    send_visitor();
    undo.dismiss();
    ++shared_->visitors;
}

TESSERA_DETAIL_BODY std::size_t task_queue::withdraw(const void* context) const noexcept {
    const std::lock_guard lock{shared_->guard};
    return std::erase_if(shared_->tasks, [&](task each) { return each.context == context; });
}

TESSERA_DETAIL_BODY void task_queue::visit() const noexcept {
    std::unique_lock lock{shared_->guard};
    --shared_->visitors;
    shared_->run_one(lock);
}

TESSERA_DETAIL_BODY void task_queue::serve() const {
    std::unique_lock lock{shared_->guard};
    while (true) {
        if (shared_->run_one(lock)) { continue; }
        if (shared_->closed) { return; }
        shared_->queued.wait(lock);
    }
}

TESSERA_DETAIL_COLD_BODY void task_queue::close() const noexcept {
    const std::lock_guard lock{shared_->guard};
    shared_->closed = true;
    shared_->queued.ring_all();
}

TESSERA_DETAIL_BODY void task_queue::drain() const noexcept {
    begin_use();
    {
        std::unique_lock lock{shared_->guard};
        while (shared_->run_one(lock)) {}
    }
    end_use();
}

TESSERA_DETAIL_BODY void task_queue::await_started() const {
    std::unique_lock lock{shared_->guard};
    shared_->all_ended.wait(lock, [this] { return shared_->started == 0; });
}

TESSERA_DETAIL_BODY void task_queue::begin_use() const noexcept { ++shared_->uses; }
TESSERA_DETAIL_BODY void task_queue::end_use() const noexcept { --shared_->uses; }

TESSERA_DETAIL_COLD_BODY void task_queue::require_unused(const char* executor) const {
    if (shared_->uses != 0) {
        fail({executor, " was destroyed while a frame or a flush was using it"},
             "Keep it until that call has returned.");
    }
}

} // namespace tessera::detail
