// Runs code on a stack of the size that Windows gives a thread.
#pragma once

#include <exception>
#include <functional>

#include <pthread.h>

namespace test {

/// Throws what `work` throws. Sanitizers make frames larger, so they get more.
inline void on_small_stack(std::function<void()> work) {
    std::size_t size = std::size_t{1} << 20U;
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
    size *= 8;
#elif defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
    size *= 8;
#endif
#endif
    std::exception_ptr error;
    std::function<void()> guarded = [&] {
        try {
            work();
        } catch (...) { error = std::current_exception(); }
    };
    const auto enter = [](void* erased) -> void* {
        (*static_cast<std::function<void()>*>(erased))();
        return nullptr;
    };
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, size);
    pthread_t started{};
    if (pthread_create(&started, &attributes, enter, &guarded) != 0) { std::terminate(); }
    pthread_join(started, nullptr);
    pthread_attr_destroy(&attributes);
    if (error) { std::rethrow_exception(error); }
}

} // namespace test
