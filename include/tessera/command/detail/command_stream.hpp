// Recorded commands with their types erased.
#pragma once

#include <tessera/command/detail/folding.hpp>
#include <tessera/command/detail/runs.hpp>

namespace tessera::detail {

class command_stream {
public:
    explicit command_stream(world_state& state) noexcept
        : link_{state}, commands_{state.memory}, payloads_{state.memory}, lenders_{state.memory},
          pieces_{state.memory}, pending_{state.memory}, applied_{state.memory},
          changes_{state.memory} {}
    command_stream(command_stream&& other) noexcept;
    command_stream& operator=(command_stream&& other) noexcept {
        rebuild(*this, other);
        return *this;
    }
    ~command_stream() {
        require_idle(applying_, "a tessera::commands", "destroyed");
        clear();
        for (command_stream*& each : pieces_) { unmake(pieces_.memory(), each); }
    }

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

    /// A copy that lasts as long as the commands that are being recorded.
    [[nodiscard]] std::string_view keep_text(std::string_view text) {
        char* const kept = static_cast<char*>(payloads_.allocate(text.size() + 1, 1));
        return {kept, text.copy(kept, text.size())};
    }

    [[nodiscard]] entity issue() { return pending_.issue(state()); }

    /// Records all of them, or none.
    void add_by_id(entity target, std::span<const component_value> values);

    void remove_by_id(entity target, id_span ids);

    /// Drops the commands recorded last, leaving `count` more than have been applied.
    void keep_first(std::size_t count) noexcept { truncate(next_ + count); }

    /// Moves another stream's commands to the end, as if they had been recorded here. Their
    /// payloads stay where they are, so `other` must last until this is applied or cleared.
    void take_from(command_stream& other);

    /// Empty streams for the pieces of a parallel loop. They may name this one's pending entities,
    /// so it must not change until they are taken.
    slice<command_stream* const> make_pieces(std::uint32_t count);

    /// Returns how many commands were skipped.
    std::size_t apply();

    /// Says that a load has replaced the entities that the waiting commands name.
    void note_load() noexcept { stale_end_ = commands_.size(); }

    [[nodiscard]] entity resolve(entity handle) const;

    /// As `clear`, for a frame that has failed, and whose events may hold pending handles.
    void abandon() noexcept {
        if (link_.is_open()) { pending_.publish(state()); }
        clear();
    }

    void clear() noexcept;

private:
    void check_pending(entity target) const;

    static void dispose(const command& done) noexcept {
        if (done.kind->dispose != nullptr) { done.kind->dispose(done.payload); }
    }

    void truncate(std::size_t count) noexcept {
        for (; commands_.size() > count; commands_.pop_back()) { dispose(commands_.back()); }
    }

    /// A command may restore or load the world. The entities created so far have then gone, and
    /// after a load so have those that the commands recorded before it name, whoever has their
    /// handles now.
    std::size_t apply_until_replaced(world_state& data);

    /// A command that throws is dropped, with those folded into it.
    TESSERA_DETAIL_INLINE std::size_t apply_next(world_state& data, bool may_run) {
        const command first = commands_[next_];
        const bool alone =
            next_ + 1 == commands_.size() || commands_[next_ + 1].target != first.target;
        if (!alone || first.kind->apply == nullptr) [[unlikely]] {
            const std::size_t count = foldable(commands_.view().subspan(next_));
            if (count > 1 || first.kind->apply == nullptr) { return apply_group(data, count); }
        }
        if (may_run && next_ >= next_run_ && first.kind->run_key != nullptr &&
            next_ + 2 < commands_.size() && commands_[next_ + 1].kind == first.kind &&
            apply_run(data)) {
            return 0;
        }
        ++next_;
        const scope_guard done{[&] { dispose(first); }};
        const entity target =
            first.kind->does == action::create ? first.target : pending_.real(first.target);
        return first.kind->apply(data, pending_, target, first.payload) ? 0 : 1;
    }

    /// Returns false if the next command has to be applied by itself.
    bool apply_run(world_state& data);

    std::size_t apply_group(world_state& data, std::size_t count);

    world_link link_; ///< first, since the buffers use the world's memory
    buffer<command> commands_;
    std::size_t next_ = 0;      ///< those before it have been applied
    std::size_t stale_end_ = 0; ///< those before it were recorded before a load
    std::size_t next_run_ = 0;  ///< after a run fails to start, the next few commands are not tried
    arena payloads_;
    buffer<command_stream*> lenders_; ///< they hold the payloads of commands taken from them
    bool is_lent_ = false;            ///< it is among another's `lenders_`
    buffer<command_stream*> pieces_;
    const command_stream* whole_ = nullptr; ///< the stream that this is a piece of
    pending_entities pending_;
    pending_entities applied_;
    buffer<net_change> changes_;
    std::uint32_t applying_ = 0;
};

} // namespace tessera::detail

#if !defined(TESSERA_COMPILED)
#include <tessera/command/detail/command_stream.ipp>
#endif
