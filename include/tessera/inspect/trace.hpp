// A recording of frames that Perfetto opens.
#pragma once

#if !defined(TESSERA_DETAIL_SINGLE_HEADER)
#include <tessera/base/failure.hpp>
#include <tessera/schedule/profiler.hpp>
#endif
#include <tessera/inspect/detail/json_string.hpp>

#include <algorithm>
#include <chrono>
#include <mutex>
#include <thread>
#include <vector>

namespace tessera {

/// Records which thread ran what, and when. Give it to `schedule::set_profiler`. Any thread may
/// call any function, and recording allocates nothing.
class trace final : public profiler {
public:
    /// It has room for `most_spans` pieces of work, and for 64 KiB of different names.
    explicit trace(std::size_t most_spans = 100'000) : most_events_{checked(most_spans) * 2} {
        events_.reserve(most_events_);
        names_.reserve(most_name_bytes);
    }

    /// Opens a span on this thread. A schedule calls it, and so can you, around work of your own.
    void begin(std::string_view name) noexcept override { record(name, true); }
    /// Closes this thread's innermost span.
    void end(std::string_view /*name*/) noexcept override { record({}, false); }

    /// Whether it has run out of room. It then records nothing until `clear`.
    [[nodiscard]] bool full() const {
        const std::lock_guard lock{mutex_};
        return full_;
    }

    /// Forgets what it has recorded.
    void clear() {
        const std::lock_guard lock{mutex_};
        events_.clear();
        names_.clear();
        full_ = false;
    }

    /// The spans that have ended, in the Trace Event Format, with times from the first event.
    [[nodiscard]] std::string json() const {
        const std::lock_guard lock{mutex_};
        const std::vector<span> spans = paired();
        std::string text = R"({"traceEvents":[)";
        const char* separator = "\n";
        for (const span& each : spans) {
            if (each.closing == nullptr) { continue; }
            fmt::format_to(std::back_inserter(text),
                           R"({}{{"name":{},"ph":"X","pid":1,"tid":{},"ts":{},"dur":{}}})",
                           std::exchange(separator, ",\n"), detail::json_string(each.opening->name),
                           each.thread_number, microseconds(events_.front(), *each.opening),
                           microseconds(*each.opening, *each.closing));
        }
        text += "\n]}\n";
        return text;
    }

private:
    using clock = std::chrono::steady_clock;
    static constexpr std::size_t most_name_bytes = std::size_t{64} * 1024;

    struct event {
        clock::time_point time;
        std::thread::id thread;
        std::string_view name; ///< in `names_`
        bool opens;
    };
    struct span {
        const event* opening;
        const event* closing;
        std::size_t thread_number;
    };

    static std::size_t checked(std::size_t most_spans) {
        constexpr std::size_t limit = 1'000'000'000;
        if (most_spans > limit) {
            detail::fail(
                {"a trace was asked to hold ", most_spans, " spans, and its limit is ", limit},
                "It allocates them all at once: ask for fewer, and call clear when it is full.");
        }
        return most_spans;
    }

    void record(std::string_view name, bool opens) noexcept {
        const std::lock_guard lock{mutex_};
        const std::size_t known = names_.find(name);
        const bool is_new = known == std::string::npos;
        full_ = full_ || events_.size() == most_events_ ||
                (is_new && name.size() > most_name_bytes - names_.size());
        if (full_) { return; }
        const std::string_view kept{names_.data() + (is_new ? names_.size() : known), name.size()};
        if (is_new) { names_ += name; }
        events_.push_back({clock::now(), std::this_thread::get_id(), kept, opens});
    }

    [[nodiscard]] std::vector<span> paired() const {
        struct lane {
            std::thread::id thread;
            std::vector<std::size_t> open;
        };
        std::vector<lane> lanes;
        std::vector<span> spans;
        for (const event& each : events_) {
            auto own = std::ranges::find(lanes, each.thread, &lane::thread);
            if (own == lanes.end()) { own = lanes.insert(own, {each.thread, {}}); }
            if (each.opens) {
                own->open.push_back(spans.size());
                spans.push_back(
                    {&each, nullptr, static_cast<std::size_t>(own - lanes.begin()) + 1});
            } else if (!own->open.empty()) {
                spans[own->open.back()].closing = &each;
                own->open.pop_back();
            }
        }
        return spans;
    }

    [[nodiscard]] static std::string microseconds(const event& from, const event& to) {
        const auto count = std::chrono::nanoseconds{to.time - from.time}.count();
        return fmt::format("{}.{:03}", count / 1000, count % 1000);
    }

    mutable std::mutex mutex_;
    std::size_t most_events_;
    std::vector<event> events_;
    std::string names_; ///< never reallocated, since events point into it
    bool full_ = false;
};

} // namespace tessera
