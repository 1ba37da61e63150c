// Who listens for structural changes, and what they have yet to hear.
#pragma once

#include <tessera/base/detail/entity_set.hpp>
#include <tessera/base/signal.hpp>
#include <tessera/storage/detail/store.hpp>

namespace tessera::detail {

/// On the entity column, `event_added` is creation and `event_removing` destruction.
enum event : std::uint8_t { event_added, event_replaced, event_removing, event_count };

/// The observers of one component.
struct channel : pinned {
    channel(memory_resource& memory, component_id of) noexcept
        : id{of}, listeners{batch_signal{&memory}, batch_signal{&memory}, batch_signal{&memory}},
          waiting{buffer<entity>{memory}, buffer<entity>{memory}, buffer<entity>{memory}},
          latecomers{memory} {}

    using batch_signal = signal<entity_span>;

    component_id id;
    batch_signal listeners[event_count];
    /// Additions and replacements that have happened, and removals that observers have asked for.
    buffer<entity> waiting[event_count];
    /// Entities that observers gave the component while a removal was being announced.
    buffer<entity> latecomers;
};

class observer_table : pinned {
public:
    explicit observer_table(store& data) noexcept
        : data_{data}, by_id_{data.memory}, in_order_{data.memory} {}
    ~observer_table() {
        for (channel*& each : in_order_) { unmake(data_.memory, each); }
    }

    /// Whether any channel may have entities waiting.
    bool has_waiting = false;
    /// Not zero while a removal or a destruction is being announced.
    std::uint32_t departures = 0;

    /// Oldest first, so that the order of calls does not depend on ids. Observers may add more.
    [[nodiscard]] const buffer<channel*>& all() const noexcept { return in_order_; }

    [[nodiscard]] channel* find(component_id id) const noexcept {
        return index_of(id) < by_id_.size() ? by_id_[index_of(id)] : nullptr;
    }
    /// Null if nobody listens for this event.
    [[nodiscard]] channel* heard(component_id id, event which) const noexcept {
        channel* const found = find(id);
        return found != nullptr && !found->listeners[which].empty() ? found : nullptr;
    }

    TESSERA_DETAIL_COLD channel& open(component_id id) {
        by_id_.pad_to(index_of(id) + 1, nullptr);
        channel*& found = by_id_[index_of(id)];
        if (found == nullptr) {
            in_order_.make_room(1);
            found = make<channel>(data_.memory, data_.memory, id);
            in_order_.push_back(found);
        }
        return *found;
    }

    /// Of the channels with removals waiting, the first by name: a loaded world has another
    /// history.
    [[nodiscard]] channel* next_with_removals() const noexcept {
        const auto name = [&](const channel* of) { return data_.components[of->id].type->name; };
        channel* first = nullptr;
        for (channel* each : in_order_) {
            if (each->waiting[event_removing].empty()) { continue; }
            if (first == nullptr || name(each) < name(first)) { first = each; }
        }
        return first;
    }

    /// Sends the component's changes down the path that announces them.
    TESSERA_DETAIL_COLD void set_observed(component_id id, bool observed) noexcept {
        if (std::exchange(data_.components[id].observed, observed) == observed) { return; }
        for (archetype* each : data_.archetypes.all()) {
            if (!each->has(id)) { continue; }
            each->observed = false;
            for (const component_id member : each->ids) {
                each->observed = each->observed || data_.components[member].observed;
            }
        }
    }

    /// Gives the fast paths back to a component whose last observer has gone.
    void retire_if_silent(component_id id) noexcept {
        const component_record& record = data_.components[id];
        if (!record.observed || record.type->on_remove != nullptr) { return; }
        for (const channel::batch_signal& each : find(id)->listeners) {
            if (!each.empty()) { return; }
        }
        set_observed(id, false);
    }

    /// Takes back the notices of changes that failed or were undone.
    TESSERA_DETAIL_COLD void forget_absent() noexcept {
        for (channel* each : in_order_) {
            for (buffer<entity>& queue : each->waiting) {
                queue.erase_if([&](entity handle) {
                    const location at = data_.locate(handle);
                    return at.home == nullptr || at.find(each->id) == nullptr;
                });
            }
        }
    }

private:
    store& data_;
    buffer<channel*> by_id_;
    buffer<channel*> in_order_;
};

} // namespace tessera::detail
