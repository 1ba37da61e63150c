// Who listens for structural changes, and what they have yet to hear.
#pragma once

#include <tessera/base/detail/entity_set.hpp>
#include <tessera/base/signal.hpp>
#include <tessera/storage/detail/store.hpp>

namespace tessera::detail {

/// On the entity column, `event_added` is creation and `event_removing` destruction. Those before
/// `event_removing` are *arrivals*, which are told after the change.
enum event : std::uint8_t {
    event_added,
    event_replaced,
    event_retargeted, ///< of a link: its source, its old target and its new one, in turn
    event_removing,
    event_count,
};

struct observer : listener {
    void (*call)(observer&, entity_span) = nullptr;
    std::uint64_t serial = 0; ///< ascends in the order of subscription, across the world
    std::size_t missed = 0;   ///< how many of the waiting arrivals came before it subscribed
    /// False for the library's own observers, whose exceptions only mean that memory ran out.
    bool can_veto = true;
};

template <class Function>
struct observer_of : observer {
    explicit observer_of(Function&& from) : function(std::move(from)) {
        call = call_function;
        dispose = unmake_as<observer_of>;
    }
    static void call_function(observer& self, entity_span batch) {
        static_cast<observer_of&>(self).function(self, batch);
    }

    Function function;
};

/// Lets a user's callback, which takes an entity or a span of them, be an observer's function.
template <class Callback>
[[nodiscard]] auto taking_batches(Callback callback) {
    constexpr bool takes_one = std::is_invocable_v<Callback&, entity>;
    static_assert(takes_one || std::is_invocable_v<Callback&, entity_span>,
                  "tessera: this callback does not take the arguments that its event has");
    return [call = std::move(callback)]([[maybe_unused]] const observer& self,
                                        entity_span batch) mutable {
        if constexpr (takes_one) {
            for (std::size_t i = 0; i < batch.size() && self.handle != nullptr; ++i) {
                call(batch[i]);
            }
        } else {
            call(batch);
        }
    };
}

/// The observers of one component, and its removals that have been put off.
struct channel : pinned {
    channel(memory_resource& memory, component_id of) noexcept
        : id{of}, observers{listener_list{memory}, listener_list{memory}, listener_list{memory},
                            listener_list{memory}},
          arrivals{buffer<entity>{memory}, buffer<entity>{memory}, buffer<entity>{memory}},
          postponed{memory}, in_work{memory} {}

    component_id id;
    listener_list observers[event_count];
    buffer<entity> arrivals[event_removing];
    entity_set postponed;
    buffer<entity> in_work;     ///< those of `postponed` that are being removed now
    bool has_arrivals = false;  ///< it is in `observer_table::arriving`
    bool has_postponed = false; ///< it is in one of the table's two queues of removals
    std::uint64_t last_announcement = 0;
};

/// One call of an observer, with some of an announcement's entities.
struct planned_call {
    observer* to;
    std::size_t first;
    std::size_t count;
    std::size_t rank; ///< lower ranks go first, and then earlier subscriptions
};

/// Kept between announcements, so that a steady frame allocates nothing.
struct announcement_memory {
    explicit announcement_memory(memory_resource& memory) noexcept
        : entities{memory}, calls{memory} {}

    buffer<entity> entities;
    buffer<planned_call> calls;
};

/// A component that an observer gave to an entity while a removal was being announced.
struct late_addition {
    component_id id;
    entity owner;
    bool missed_hook = false; ///< a hook added it after its own hook had had its turn
};

class observer_table : pinned {
public:
    explicit observer_table(store& data) noexcept;
    ~observer_table();

    /// Whether an arrival may be untold, or a removal put off.
    bool has_waiting = false;
    buffer<channel*> arriving;
    /// Channels with removals that observers asked for, in the order of their first requests.
    buffer<channel*> removing;
    /// The same for links, which go first, so that their observers find both ends alive.
    buffer<channel*> unlinking;
    /// The entities that exist only to hold a link that has been cut.
    entity_set ended_links;

    // The removal or destruction that is being announced.
    std::uint32_t departure_depth = 0;
    std::uint64_t departure_count = 0;
    entity_set leaving;
    std::size_t told = 0; ///< how many of `leaving` are dying, and past their observers and hooks
    buffer<late_addition> added_late;
    buffer<late_addition> spare_late;
    bool vetoed = false; ///< the user's observer or hook has thrown
    /// Follows a removal that failed, of which observers may have been told.
    signal<> interrupted;

    announcement_memory for_arrivals;
    announcement_memory for_removals;
    std::uint64_t announcement_count = 0;

    /// Whether nothing has ever been observed or put off.
    [[nodiscard]] bool is_unused() const noexcept { return channel_count_ == 0; }
    /// Whether the entity is dying, and it is too late for anything to depend on it.
    [[nodiscard]] bool is_doomed(entity handle) const noexcept {
        return leaving.place_of(handle) < told;
    }

    [[nodiscard]] channel* find(component_id id) const noexcept {
        return index_of(id) < by_id_.size() ? by_id_[index_of(id)] : nullptr;
    }
    /// Null if nobody listens for this event.
    [[nodiscard]] channel* heard(component_id id, event which) const noexcept {
        channel* const found = find(id);
        return found != nullptr && !found->observers[which].empty() ? found : nullptr;
    }
    channel& open(component_id id);

    /// Where arrivals wait to be told. Null if nobody listens.
    [[nodiscard]] buffer<entity>* arrival_queue(component_id id, event which) noexcept;

    /// `function` takes the `observer`, which says whether it is still subscribed, and a batch.
    template <class Function>
    subscription subscribe(component_id id, event which, Function function, bool can_veto = true) {
        channel& heard = open(id);
        auto& added = *make<observer_of<Function>>(data_.memory, std::move(function));
        added.can_veto = can_veto;
        return enrol(heard, which, added);
    }

    /// Brings a component's `observed` up to date. Nothing does so when a subscription ends, so a
    /// change that finds nobody listening calls this, and the next takes the fast path.
    void update_attention(component_id id) noexcept;

    /// Takes back the arrivals of changes that failed or were undone.
    void forget_absent() noexcept;
    void forget_arrivals() noexcept;
    /// Forgets the arrivals and the removals that were put off.
    void forget_waiting() noexcept;
    void end_subscriptions() noexcept;
    void shrink_to_fit();

private:
    subscription enrol(channel& heard, event which, observer& added) noexcept;

    store& data_;
    buffer<channel*> by_id_;
    std::size_t channel_count_ = 0;
    std::uint64_t subscription_count_ = 0;
};

} // namespace tessera::detail

#if !defined(TESSERA_COMPILED)
#include <tessera/world/detail/observers.ipp>
#endif
