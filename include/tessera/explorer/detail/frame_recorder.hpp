// Listens to a world's schedules while a page is open, and keeps the times of their systems.
#pragma once

#include <tessera/explorer/detail/write_tracker.hpp>

#include <array>
#include <mutex>
#include <thread>

namespace tessera::detail::exploring {

[[nodiscard]] inline std::int64_t steady_nanoseconds() noexcept {
    return std::chrono::nanoseconds{std::chrono::steady_clock::now().time_since_epoch()}.count();
}

/// Visits the objects of a list, the oldest first, with their numbers.
inline void for_each_listed(const object_list& list,
                            function_ref<void(std::uint64_t, void*)> visit) {
    std::vector<const listing*> found;
    for (const listing* each = list.first; each != nullptr; each = each->next) {
        found.push_back(each);
    }
    for (; !found.empty(); found.pop_back()) { visit(found.back()->number, found.back()->object); }
}

/// A frame, to the recorder, is all that happens between two calls of `end_frame`.
class frame_recorder : pinned {
public:
    static constexpr std::size_t kept_frames = 120;

    /// The nanoseconds of one name in each kept frame, summed over threads, as a circular buffer.
    using times = std::array<std::int64_t, kept_frames + 1>;
    using times_by_name = std::map<std::string, times, std::less<>>;

    struct span {
        times_by_name::value_type* series;
        std::size_t thread;
        std::size_t depth;
        std::int64_t start;
        std::int64_t end;
    };

    frame_recorder(world_state& state, const schema& types) : writes{state, types}, state_{state} {}
    ~frame_recorder() { stop(); }

    write_tracker writes;
    std::vector<span> last_spans; ///< of the last frame in which anything ran

    /// Starts to listen to each schedule that is new to it, or has been given another profiler. One
    /// recorder listens to a world at a time.
    void listen() {
        if (!is_listening_ && std::exchange(state_.inspection.is_recorded, true)) { return; }
        if (!std::exchange(is_listening_, true)) {
            threads_.assign(1, {std::this_thread::get_id()});
        }
        std::size_t living = 0;
        for (const listing* each = state_.inspection.schedules.first; each; each = each->next) {
            auto& runner = *static_cast<frame_runner*>(each->object);
            tap& mine = taps_.try_emplace(each->number, *this, runner).first->second;
            if (runner.listener != &mine) { mine.next = std::exchange(runner.listener, &mine); }
            living += 1 + mine.series.size() / most_names;
        }
        if (living != taps_.size()) { // a schedule has gone, or names keep changing
            stop();
            listen();
        }
    }

    /// Gives the schedules their own profilers back, and forgets the times.
    void stop() noexcept {
        if (!std::exchange(is_listening_, false)) { return; }
        for (const listing* each = state_.inspection.schedules.first; each; each = each->next) {
            auto& runner = *static_cast<frame_runner*>(each->object);
            const auto mine = taps_.find(each->number);
            if (mine != taps_.end() && runner.listener == &mine->second) {
                runner.listener = mine->second.next;
            }
        }
        state_.inspection.is_recorded = false;
        spans_.clear();
        last_spans.clear();
        taps_.clear();
        recorded_ = 0;
    }

    void end_frame() {
        writes.look(outside);
        if (spans_.empty()) { return; }
        last_spans.swap(spans_);
        spans_.clear();
        ++recorded_;
        for (auto& [number, each] : taps_) {
            for (auto& [name, series] : each.series) { series[recorded_ % series.size()] = 0; }
        }
    }

    /// In microseconds, the oldest first.
    [[nodiscard]] page_json history(std::uint64_t schedule_number, std::string_view name) const {
        page_json list = page_json::array();
        const auto found = taps_.find(schedule_number);
        if (found == taps_.end()) { return list; }
        const auto named = found->second.series.find(name);
        for (std::size_t at = recorded_ - smaller(recorded_, kept_frames); at < recorded_; ++at) {
            const bool ran = named != found->second.series.end();
            list.push_back(microseconds(ran ? named->second[at % named->second.size()] : 0));
        }
        return list;
    }
    [[nodiscard]] static double microseconds(std::int64_t time) noexcept {
        return static_cast<double>(time) / 1000;
    }

private:
    static constexpr std::size_t most_spans = 4096;
    static constexpr std::size_t most_names = 65'536;
    static constexpr std::string_view outside = "code outside the schedule";

    /// Stands in front of the profiler that a schedule had.
    struct tap final : profiler {
        tap(frame_recorder& recorder, const frame_runner& tapped)
            : owner{recorder}, runner{tapped} {}

        void begin(std::string_view name) noexcept override {
            if (next != nullptr) { next->begin(name); }
            owner.begin(*this, name);
        }
        void end(std::string_view name) noexcept override {
            owner.end();
            if (next != nullptr) { next->end(name); }
        }

        frame_recorder& owner;
        const frame_runner& runner;
        profiler* next = nullptr;
        times_by_name series;
    };

    struct thread_record {
        std::thread::id id;
        std::vector<span> open{};
    };

    std::size_t this_thread() {
        const auto found =
            std::ranges::find(threads_, std::this_thread::get_id(), &thread_record::id);
        if (found != threads_.end()) { return static_cast<std::size_t>(found - threads_.begin()); }
        threads_.push_back({std::this_thread::get_id()});
        return threads_.size() - 1;
    }

    /// What is to blame for a change that was made while no ordinary system ran.
    [[nodiscard]] static std::string_view cause_within(const std::vector<span>& open) {
        if (open.empty()) { return outside; }
        const std::string_view name = open.back().series->first;
        return name == "frame" ? "the schedule" : (name == "apply commands" ? "commands" : name);
    }

    void begin(tap& from, std::string_view name) {
        const std::lock_guard lock{mutex_};
        const std::size_t thread = this_thread();
        std::vector<span>& open = threads_[thread].open;
        state_.is(lock_frozen) ? writes.before_step(from.runner, name)
                               : writes.look(cause_within(open));
        auto series = from.series.find(name);
        if (series == from.series.end()) { series = from.series.emplace(name, times{}).first; }
        open.push_back({&*series, thread, open.size(), steady_nanoseconds(), 0});
    }

    void end() {
        const std::int64_t now = steady_nanoseconds();
        const std::lock_guard lock{mutex_};
        std::vector<span>& open = threads_[this_thread()].open;
        if (!state_.is(lock_frozen)) { writes.look(cause_within(open)); }
        span& ended = open.back();
        ended.end = now;
        ended.series->second[recorded_ % times{}.size()] += now - ended.start;
        if (spans_.size() < most_spans) { spans_.push_back(ended); }
        open.pop_back();
    }

    world_state& state_;
    std::mutex mutex_; ///< for the threads of a frame; no request is answered during one
    std::map<std::uint64_t, tap> taps_; ///< by the schedule's number
    std::vector<thread_record> threads_;
    std::vector<span> spans_;
    std::size_t recorded_ = 0; ///< frames
    bool is_listening_ = false;
};

} // namespace tessera::detail::exploring
