// The order in which queries meet archetypes, and an index from components to them.
#pragma once

#include <tessera/storage/detail/archetype.hpp>

namespace tessera::detail {

/// Archetypes are in the order in which they last stopped being empty. An empty one thus has no
/// place to remember, and a world's rows say all there is to know about its order.
///
/// A list may still have entries of empty archetypes, which readers skip. Filling an archetype only
/// queues it, and the next reader moves it to the end: most are empty again by then, since an
/// entity that is built by `add` passes through them. Any number of threads may read at once.
class archetype_list : pinned {
public:
    archetype_list(memory_resource& memory, const component_registry& components) noexcept
        : components_{components}, gap_{memory} {}

    [[nodiscard]] slice<const archetype_entry> all() const noexcept {
        return having(entity_column_id);
    }
    [[nodiscard]] slice<const archetype_entry> having(component_id id) const noexcept {
        catch_up();
        return components_[id].archetypes.view();
    }

    /// The `order` of the archetype that was listed last.
    [[nodiscard]] TESSERA_DETAIL_INLINE std::uint64_t last_order() const noexcept {
        catch_up();
        return last_order_;
    }
    /// The end of `all` that has been listed since `last_order` gave this.
    [[nodiscard]] slice<const archetype_entry> listed_after(std::uint64_t order) const noexcept;
    /// It changes when archetypes leave the list, after which they may be freed.
    [[nodiscard]] std::uint64_t epoch() const noexcept { return epoch_; }

    void note_filled(archetype& filled) noexcept;
    void note_emptied(const archetype& emptied) noexcept;
    /// Takes the empty archetypes off the list.
    void drop_empty() noexcept;

private:
    enum queue_state : std::uint32_t { queue_empty, queue_waiting, queue_in_work };

    TESSERA_DETAIL_INLINE void catch_up() const noexcept {
        if (queue_.load(std::memory_order_acquire) != queue_empty) [[unlikely]] { list_queued(); }
    }
    void list_queued() const noexcept;
    void move_to_end(archetype& filled) const noexcept;
    static void close_gaps(component_record& record) noexcept;

    const component_registry& components_;
    mutable archetype gap_; ///< the entries that archetypes have moved away from lead here
    mutable std::atomic<std::uint32_t> queue_{queue_empty};
    mutable archetype* first_queued_ = nullptr;
    mutable archetype* last_queued_ = nullptr;
    mutable std::uint64_t last_order_ = 0;
    std::uint64_t epoch_ = 1;
    std::size_t listed_empty_ = 0;
};

/// Follows the list for a consumer that keeps some of its archetypes, in the same order.
class archetype_cursor {
public:
    archetype_cursor() = default;
    archetype_cursor(const archetype_cursor& other) noexcept
        : epoch_{other.epoch_.load()}, seen_{other.seen_.load()} {}
    archetype_cursor& operator=(const archetype_cursor& other) noexcept {
        if (this == &other) { return *this; }
        epoch_ = other.epoch_.load();
        seen_ = other.seen_.load();
        return *this;
    }
    ~archetype_cursor() = default;

    /// One thread may ask while another catches up.
    [[nodiscard]] TESSERA_DETAIL_INLINE bool is_current(const archetype_list& list) const noexcept {
        return seen_ == list.last_order() && epoch_ == list.epoch();
    }

    /// Drops what has moved or left from `kept`, whose members have a `type`, and shows `consider`
    /// what is new. `candidates` stands for the whole list. If `consider` throws, call it again.
    template <class Kept, class Consider>
    void catch_up(const archetype_list& list, slice<const archetype_entry> candidates,
                  buffer<Kept>& kept, Consider consider) {
        const bool anew = epoch_ != list.epoch();
        const std::uint64_t seen = seen_;
        kept.erase_if([&](const Kept& each) { return anew || each.type->order > seen; });
        for (const archetype_entry& each : anew ? candidates : list.listed_after(seen)) {
            if (each.type->listed) { consider(each); }
        }
        epoch_ = list.epoch();
        seen_ = list.last_order();
    }

private:
    std::atomic<std::uint64_t> epoch_{0};
    std::atomic<std::uint64_t> seen_{0};
};

} // namespace tessera::detail

#if !defined(TESSERA_COMPILED)
#include <tessera/storage/detail/archetype_list.ipp>
#endif
