// Starts and stops the threads of a pool.
#pragma once

#include <tessera/schedule/thread_pool.hpp>

#include <thread>
#include <vector>

namespace tessera {

struct thread_pool::worker_list {
    std::vector<std::thread> threads;
};

TESSERA_DETAIL_COLD_BODY thread_pool::thread_pool()
    : thread_pool{std::thread::hardware_concurrency()} {}

TESSERA_DETAIL_COLD_BODY thread_pool::~thread_pool() {
    queue_.require_unused("a thread_pool");
    for (const std::thread& worker : workers_->threads) {
        if (worker.get_id() != std::this_thread::get_id()) { continue; }
        detail::fail({"a thread_pool was destroyed by one of its own tasks"},
                     "Destroy it on a thread that is not one of its workers.");
    }
    stop();
}

TESSERA_DETAIL_COLD_BODY void thread_pool::start(std::size_t threads) {
    workers_ = new worker_list;
    detail::scope_guard undo{[this] { stop(); }};
    for (; concurrency_ < threads; ++concurrency_) {
        workers_->threads.emplace_back([this] { queue_.serve(); });
    }
    undo.dismiss();
}

TESSERA_DETAIL_COLD_BODY void thread_pool::stop() noexcept {
    queue_.close();
    for (std::thread& worker : workers_->threads) { worker.join(); }
    queue_.drain();
    delete workers_;
}

} // namespace tessera
