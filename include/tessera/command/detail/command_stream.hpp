// Recorded commands with their types erased.
#pragma once

#include <tessera/command/detail/folding.hpp>
#include <tessera/command/detail/runs.hpp>

namespace tessera::detail {

class command_stream {
public:
    explicit command_stream(world_state& state) noexcept
        : link_{state}, commands_{state.memory}, payloads_{state.memory}, taken_{state.memory},
          pending_{state.memory}, applied_{state.memory}, changes_{state.memory} {}
    command_stream(command_stream&& other) noexcept
        : accepts_any_pending{other.accepts_any_pending}, link_{std::move(other.link_)},
          commands_{std::move(other.commands_)}, next_{std::exchange(other.next_, 0)},
          stale_end_{std::exchange(other.stale_end_, 0)}, payloads_{std::move(other.payloads_)},
          taken_{std::move(other.taken_)}, taken_in_use_{std::exchange(other.taken_in_use_, 0)},
          pending_{std::move(other.pending_)}, applied_{std::move(other.applied_)},
          changes_{std::move(other.changes_)} {
        require_idle(other.applying_, "a tessera::commands", "moved");
    }
    command_stream& operator=(command_stream&& other) noexcept {
        rebuild(*this, other);
        return *this;
    }
    ~command_stream() {
        require_idle(applying_, "a tessera::commands", "destroyed");
        clear();
        for (arena*& each : taken_) { unmake(taken_.memory(), each); }
    }

    /// Set it in a stream that another will take over, and that may name that one's entities.
    bool accepts_any_pending = false;

    [[nodiscard]] TESSERA_DETAIL_INLINE world_state& state() const {
        return link_.state("a tessera::commands");
    }
    [[nodiscard]] std::size_t size() const noexcept { return commands_.size() - next_; }

    TESSERA_DETAIL_INLINE void check_target(entity target) const {
        if (is_pending(target)) [[unlikely]] { check_pending(target); }
    }

    /// Memory for the payload of the next `push`, which then cannot fail.
    template <class Payload>
    [[nodiscard]] TESSERA_DETAIL_INLINE void* prepare() {
        static_cast<void>(state());
        commands_.make_room(1);
        return std::is_same_v<Payload, no_payload>
                   ? nullptr
                   : payloads_.allocate(sizeof(Payload), alignof(Payload));
    }
    TESSERA_DETAIL_INLINE void push(const command_kind& kind, entity target, void* payload) {
        const std::size_t at = commands_.size();
        commands_[at] = {&kind, target, payload};
        commands_.set_size(at + 1);
    }

    [[nodiscard]] entity issue() { return pending_.issue(state()); }

    /// Records all of them, or none.
    TESSERA_DETAIL_NOINLINE void add_by_id(entity target, std::span<const component_value> values) {
        using kind = erased_command<action::add>;
        const std::size_t before = commands_.size();
        scope_guard undo{[&] { truncate(before); }};
        for (std::size_t i = 0; i < values.size(); ++i) {
            checked_type(state(), values[i]);
            for (const component_value earlier : values.first(i)) {
                if (earlier.id == values[i].id) { refuse_repeat(state(), earlier.id); }
            }
        }
        for (const component_value each : values) {
            const component_type& type = *state().components[each.id].type;
            auto* const payload = ::new (prepare<kind::payload>()) kind::payload{type};
            void* const value = payloads_.allocate(larger(type.size, 1U), type.alignment);
            move_value(type, value, each.value);
            payload->value = value;
            push(kind::kind, target, payload);
        }
        undo.dismiss();
    }

    TESSERA_DETAIL_NOINLINE void remove_by_id(entity target, id_span ids) {
        using kind = erased_command<action::remove>;
        require_distinct(state(), ids);
        const std::size_t before = commands_.size();
        scope_guard undo{[&] { truncate(before); }};
        for (const component_id id : ids) {
            push(kind::kind, target,
                 ::new (prepare<kind::payload>()) kind::payload{*state().components[id].type});
        }
        undo.dismiss();
    }

    /// Drops the commands recorded last, leaving `count` more than have been applied.
    void keep_first(std::size_t count) noexcept { truncate(next_ + count); }

    /// Moves another stream's commands to the end, as if they had been recorded here.
    TESSERA_DETAIL_NOINLINE void take_from(command_stream& other) {
        if (other.commands_.empty()) { return; }
        commands_.make_room(other.commands_.size());
        if (taken_in_use_ == taken_.size()) {
            taken_.make_room(1);
            taken_.push_back(make<arena>(taken_.memory(), taken_.memory()));
        }
        pending_.take_from(other.pending_);
        std::swap(*taken_[taken_in_use_++], other.payloads_);
        commands_.append(other.commands_.view());
        other.commands_.clear();
    }

    /// Returns how many commands were skipped.
    TESSERA_DETAIL_NOINLINE std::size_t apply() {
        world_state& data = state();
        if (applying_ != 0 || size() == 0) { return 0; }
        require_unlocked(data, "applied commands");
        std::size_t skipped = 0;
        {
            const scoped_count applying{applying_};
            const scoped_count deferred{data.deferred_notify_depth};
            const scope_guard done{[this] { pending_.disown_real(false); }};
            while (next_ < commands_.size()) { skipped += apply_until_replaced(data); }
        }
        std::swap(applied_, pending_);
        clear();
        applied_.publish(data);
        settle(data);
        return skipped;
    }

    /// Says that a load has replaced the entities that the waiting commands name.
    void note_load() noexcept { stale_end_ = commands_.size(); }

    [[nodiscard]] entity resolve(entity handle) const {
        if (!is_pending(handle)) { return handle; }
        const entity* found = applied_.find(handle);
        if (found == nullptr) { found = pending_.find(handle); }
        if (found == nullptr || !*found) {
            fail({"resolve was given a pending entity that the last apply did not create"},
                 "Call it on the commands that made the entity, after apply and before the next "
                 "one.");
        }
        return *found;
    }

    /// As `clear`, for a frame that has failed, and whose events may hold pending handles.
    void abandon() noexcept {
        if (link_.is_open()) { pending_.publish(state()); }
        clear();
    }

    void clear() noexcept {
        truncate(next_);
        if (applying_ != 0) { return; } // the command that is running needs its memory
        commands_.clear();
        next_ = 0;
        stale_end_ = 0;
        payloads_.rewind();
        while (taken_in_use_ != 0) { taken_[--taken_in_use_]->rewind(); }
        pending_.clear();
    }

private:
    TESSERA_DETAIL_NOINLINE void check_pending(entity target) const {
        if (!accepts_any_pending && pending_.find(target) == nullptr) {
            fail({"a command names a pending entity from other commands, or from before the last "
                  "apply"},
                 "Use the commands that created it, or call resolve on those after apply.");
        }
    }

    static void dispose(const command& done) noexcept {
        if (done.kind->dispose != nullptr) { done.kind->dispose(done.payload); }
    }

    void truncate(std::size_t count) noexcept {
        for (; commands_.size() > count; commands_.pop_back()) { dispose(commands_.back()); }
    }

    /// A command may restore or load the world. The entities created so far have then gone, and
    /// after a
    /// load so have those that the commands recorded before it name, whoever has their handles now.
    std::size_t apply_until_replaced(world_state& data) {
        const std::uint64_t replacements = data.replacements;
        const std::uint64_t loads = data.loads;
        const bool is_stale = next_ < stale_end_;
        const std::size_t end = is_stale ? smaller(stale_end_, commands_.size()) : commands_.size();
        std::size_t recorded = 0; // before the command that is running
        const scope_guard done{[&] {
            if (data.replacements != replacements) { pending_.forget_created(); }
            if (data.loads != loads) { stale_end_ = recorded; }
        }};
        pending_.disown_real(is_stale);
        std::size_t skipped = 0;
        while (next_ < smaller(end, commands_.size()) && data.replacements == replacements) {
            recorded = commands_.size();
            skipped += apply_next(data, !is_stale);
            if (data.observers.has_waiting) { settle_now(data); }
        }
        return skipped;
    }

    /// A command that throws is dropped, with those folded into it.
    TESSERA_DETAIL_INLINE std::size_t apply_next(world_state& data, bool may_run) {
        const command first = commands_[next_];
        const bool alone =
            next_ + 1 == commands_.size() || commands_[next_ + 1].target != first.target;
        if (!alone || first.kind->apply == nullptr) [[unlikely]] {
            const std::size_t count = foldable(commands_.view().subspan(next_));
            if (count > 1 || first.kind->apply == nullptr) { return apply_group(data, count); }
        }
        if (may_run && first.kind->run_key != nullptr && next_ + 2 < commands_.size() &&
            commands_[next_ + 1].kind == first.kind && apply_run(data)) {
            return 0;
        }
        ++next_;
        const scope_guard done{[&] { dispose(first); }};
        const entity target =
            first.kind->does == action::create ? first.target : pending_.real(first.target);
        return first.kind->apply(data, pending_, target, first.payload) ? 0 : 1;
    }

    /// Returns false if the next command has to be applied by itself.
    TESSERA_DETAIL_NOINLINE bool apply_run(world_state& data) {
        const std::size_t first = next_++;
        const command_kind& kind = *commands_[first].kind;
        const scope_guard done{[&] {
            for (std::size_t i = first; kind.dispose != nullptr && i < next_; ++i) {
                dispose(commands_[i]);
            }
        }};
        next_ = first + move_together(data, commands_.view().subspan(first));
        return next_ != first;
    }

    TESSERA_DETAIL_NOINLINE std::size_t apply_group(world_state& data, std::size_t count) {
        const std::size_t first = std::exchange(next_, next_ + count);
        const scope_guard done{[&] {
            for (const command& each : commands_.view().subspan(first, count)) { dispose(each); }
        }};
        return apply_folded(data, pending_, commands_.view().subspan(first, count), changes_)
                   ? 0
                   : count;
    }

    world_link link_; ///< first, since the buffers use the world's memory
    buffer<command> commands_;
    std::size_t next_ = 0;      ///< those before it have been applied
    std::size_t stale_end_ = 0; ///< those before it were recorded before a load
    arena payloads_;
    buffer<arena*> taken_; ///< the payloads of commands taken from other streams
    std::size_t taken_in_use_ = 0;
    pending_entities pending_;
    pending_entities applied_;
    buffer<net_change> changes_;
    std::uint32_t applying_ = 0;
};

} // namespace tessera::detail
