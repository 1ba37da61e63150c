// A population in a world that also uses other features, which are chosen at run time.
#pragma once

#include "contenders/populations.hpp"

#include <tessera/computed.hpp>
#include <tessera/runtime.hpp>
#include <tessera/scene.hpp>
#include <tessera/snapshot/snapshot_ring.hpp>

#include <optional>

namespace bench {

struct rare_mark {
    int value;
};

} // namespace bench

template <>
struct tessera::component_traits<bench::rare_mark> {
    static constexpr auto storage = tessera::storage::sparse;
};

namespace bench {

struct features {
    bool other_event = false;    ///< an observer of an event that never happens
    bool other_types = false;    ///< observers of 50 types that no entity has
    bool sparse_undone = false;  ///< one sparse add, undone
    bool disable_undone = false; ///< one disable, undone
    bool computed = false;       ///< a computed over the positions
    bool group = false;          ///< a group over the positions
    bool changed = false;        ///< a query for changed positions
    bool ring = false;           ///< a snapshot ring
    bool sparse = false;         ///< a sparse component on 1%
    bool disabled = false;       ///< the velocity disabled on 1%
    bool observer = false; ///< observers of creating, destroying, and adding and removing health
    bool parents = false;  ///< a parent for three entities in four
};

class lived_in_world : public tessera_population<plain_shape> {
public:
    lived_in_world(std::size_t size, const features& used) : tessera_population{size}, used_{used} {
        change_entities();
        add_observers();
        add_consumers();
        catch_up();
    }

    /// Lets each consumer of changes look, as it would between two frames.
    void catch_up() {
        if (count_) { benchmark::DoNotOptimize(std::size_t{count_->value()}); }
        if (group_) { benchmark::DoNotOptimize(group_->size()); }
        if (changed_) { changed_->mark_seen(); }
        if (ring_) { ring_->capture(++frame_); }
    }

    [[nodiscard]] bool is_disabled(std::size_t index) const { return disabled_[index]; }

    /// Expects that the features kept up, and that the observers heard of so many events.
    void check_features(result_check& result, std::size_t events) {
        result.expect_equal(heard_, used_.observer ? events : 0, "the number of events heard");
        if (count_) { result.expect_equal(count_->value(), world.size(), "the computed count"); }
        if (group_) {
            std::size_t members = 0;
            ts::query<const position>{world}.each(
                [&](const position& place) { members += is_far(place) ? 1U : 0U; });
            result.expect_equal(group_->size(), members, "the size of the group");
        }
        if (ring_) { result.expect(ring_->contains(frame_), "the ring holds its last frame"); }
    }

private:
    static constexpr auto is_far = [](const position& place) { return place.x > 6; };

    void change_entities() {
        if (used_.sparse_undone) {
            world.add(handles[0], rare_mark{1});
            world.remove<rare_mark>(handles[0]);
        }
        if (used_.disable_undone) {
            world.enable<velocity>(handles[0], false);
            world.enable<velocity>(handles[0], true);
        }
        const std::vector<std::uint32_t> order = shuffled_indexes(handles.size());
        for (std::size_t i = 0; i + 1 < order.size(); i += 100) {
            if (used_.sparse) { world.add(handles[order[i]], rare_mark{1}); }
            if (used_.disabled) {
                world.enable<velocity>(handles[order[i + 1]], false);
                disabled_[order[i + 1]] = true;
            }
        }
        for (std::size_t i = 0; used_.parents && i < handles.size(); ++i) {
            if (i % 4 != 0) { ts::set_parent(world, handles[i], handles[i - i % 4]); }
        }
    }

    void add_observers() {
        const auto hear = [this](ts::entity /*changed*/) { ++heard_; };
        if (used_.other_event) { subscriptions_.push_back(world.on_replace<health>(hear)); }
        for (int i = 0; used_.other_types && i < 50; ++i) {
            const std::string name = "observed " + std::to_string(i);
            const ts::component_id id = ts::define_component(
                world, {.name = name, .size = sizeof(int), .alignment = alignof(int)});
            subscriptions_.push_back(world.on_add(id, hear));
            subscriptions_.push_back(world.on_remove(id, hear));
        }
        if (used_.observer) {
            subscriptions_.push_back(world.on_create(hear));
            subscriptions_.push_back(world.on_destroy(hear));
            subscriptions_.push_back(world.on_add<health>(hear));
            subscriptions_.push_back(world.on_remove<health>(hear));
        }
    }

    void add_consumers() {
        if (used_.computed) {
            count_.emplace(world, [](ts::query<const position>& all) { return all.count(); });
        }
        if (used_.group) { group_.emplace(world, is_far); }
        if (used_.changed) { changed_.emplace(world); }
        if (used_.ring) { ring_.emplace(world, 8); }
    }

    features used_;
    std::vector<bool> disabled_ = std::vector<bool>(handles.size());
    std::size_t heard_ = 0;
    std::uint64_t frame_ = 0;
    std::vector<ts::subscription> subscriptions_;
    std::optional<ts::computed<std::size_t>> count_;
    std::optional<ts::entity_group> group_;
    std::optional<ts::query<const position, ts::changed<position>>> changed_;
    std::optional<ts::snapshot_ring> ring_;
};

} // namespace bench
