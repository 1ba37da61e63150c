// A state, a clock and kept events, through pauses and whatever replaces the world.
#include "model/model.hpp"

#include <tessera/schedule.hpp>

namespace model::states {
struct order {
    int number;
};
} // namespace model::states

template <>
struct tessera::event_traits<model::states::order> {
    static constexpr bool kept = true;
};

namespace model::states {

enum class mode { menu, playing, paused };

class operations : public feature {
public:
    explicit operations(session& joined) : feature{joined} {
        frame_.add_phase("sim").every(std::chrono::milliseconds{5});
        frame_.set("gameplay").run_if(ts::in_state(mode::playing));
        frame_
            .add("obey",
                 [this](ts::event_reader<order> in, ts::frame_clock clock) {
                     log_ += "tick " + text_of(clock.tick());
                     for (const order& each : in) { log_ += ' ' + text_of(each.number); }
                 })
            .in_phase("sim")
            .in_set("gameplay");
        frame_.add("enter", [this] { log_ += "enter "; }).on_enter(mode::playing);
        frame_.add("leave", [this] { log_ += "leave "; }).on_exit(mode::playing);
        ts::set_state(run.world, mode::menu);

        run.offer("state: set", 2, [this] { request(); });
        run.offer("state: order", 2, [this] {
            now_.waiting.push_back(run.fresh_value());
            ts::send_event(run.world, order{now_.waiting.back()});
        });
        run.offer("state: step", 3, [this] { play(); });
    }

    void check() override {
        // A frame of any schedule carries out the request.
        const std::uint64_t frames = ts::detail::state_of(run.world).progress.frames;
        std::string expected = std::exchange(frames_, frames) != frames ? change() : "";
        if (std::exchange(has_stepped_, false)) { expected += step(); }
        expect(log_ == expected, "the systems said \"", log_, "\" and not \"", expected, "\"");
        log_.clear();
        const std::optional<mode> found = ts::current_state<mode>{run.world};
        expect(found == now_.current, "the state has another value");
    }
    [[nodiscard]] std::any save() const override { return now_; }
    void restore(const std::any& saved) override { now_ = std::any_cast<contents>(saved); }

private:
    struct contents {
        std::optional<mode> current;
        mode requested = mode::menu;
        std::uint64_t ticks = 0;
        std::vector<int> waiting;
    };

    void request() {
        now_.requested = static_cast<mode>(run.below(3));
        run.note(static_cast<int>(now_.requested));
        ts::set_state(run.world, now_.requested);
    }

    void play() {
        run.one_in(2) ? frame_.run() : frame_.run_phase("sim");
        has_stepped_ = true;
    }

    // These two advance the model, and return what the systems should have said.

    std::string change() {
        const bool was_playing = std::exchange(now_.current, now_.requested) == mode::playing;
        if (was_playing == (now_.requested == mode::playing)) { return ""; }
        return was_playing ? "leave " : "enter ";
    }
    std::string step() {
        std::string said = "tick " + text_of(now_.ticks++);
        if (now_.current != mode::playing) { return ""; }
        for (const int each : std::exchange(now_.waiting, {})) { said += ' ' + text_of(each); }
        return said;
    }

    ts::schedule frame_{run.world};
    contents now_;
    std::string log_;
    std::uint64_t frames_ = 0;
    bool has_stepped_ = false;
};

const join<operations> joined{"states"};

} // namespace model::states
