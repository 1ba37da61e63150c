// Records the links that come from an entity, as one of its values.
#pragma once

#include <tessera/replicate/detail/recorded_world.hpp>

namespace tessera::detail::net {

class link_recorder : pinned {
public:
    link_recorder(const world_state& state, travelling_types& types, recorded_world& record)
        : state_{state}, types_{types}, record_{record}, suspects_{state.memory},
          list_{&state.memory} {}

    /// The links of one relation from this entity may have changed.
    void suspect(entity source, const travelling_type& type) {
        suspects_.push_back({type.number, source});
    }

    /// Call it when every living entity has its slot.
    void record_suspects() {
        std::sort(suspects_.begin(), suspects_.end());
        suspected last{};
        for (const suspected& each : suspects_) {
            if (std::exchange(last, each) == each ||
                !record_.holds(types_.slot_of(each.source), each.source)) {
                continue;
            }
            const travelling_type& type = types_[each.type];
            if (type.kind == type_kind::link_list) {
                record_list(each.source, type);
            } else {
                record_single(each.source, type);
            }
        }
        suspects_.clear();
    }

private:
    struct suspected {
        std::uint32_t type;
        entity source;

        friend auto operator<=>(const suspected&, const suspected&) = default;
    };

    /// Leaves room to put later siblings in between.
    static constexpr std::uint64_t rank_gap = 1U << 16U;

    [[nodiscard]] link_lists links_of(const travelling_type& type) const noexcept {
        return {state_, *type.relation};
    }

    void record_list(entity source, const travelling_type& type) {
        list_.clear();
        links_of(type).for_each(source, side_source, [&](entity holder, const link_fields& link) {
            list_.write(link.ends[side_target]);
            if (type.link_data == nullptr) { return; }
            const void* const data = state_.owner->read_by_id(holder, type.link_data->id);
            if (data == nullptr) {
                fail({"the link that ", holder, " holds has lost its ", type.relation->name},
                     "Break a link with unrelate, and do not remove its data.");
            }
            list_.write_string(as_text(types_.encode(*type.link_data, data)));
        });
        record_.set(types_.slot_of(source), type,
                    list_.bytes().empty() ? presence::absent : presence::enabled, list_.bytes());
    }

    void record_single(entity source, const travelling_type& type) {
        const link_lists links = links_of(type);
        const link_fields* const link = links.link_in(source);
        if (link == nullptr) { return record_.set(types_.slot_of(source), type, presence::absent); }
        const entity target = link->ends[side_target];
        const auto rank_of = [&](entity each) { return recorded_rank(each, type, target); };
        const entity previous = link->lists[side_target].previous;
        if (const std::uint64_t rank = rank_of(source);
            rank > rank_of(previous) && (!previous || rank_of(previous) != 0)) {
            return set_single(source, type, {target, rank});
        }
        // New links are mostly last, and then the others need no look.
        const list_ends siblings = links.list_of(target, side_target);
        entity first_new;
        bool is_among_last = false;
        for (entity at = siblings.last; at && rank_of(at) == 0;
             at = links.listed(at).lists[side_target].previous) {
            first_new = at;
            is_among_last = is_among_last || at == source;
        }
        rank_from(is_among_last ? first_new : siblings.first, type, target);
    }

    /// Makes the ranks of a target's sources ascend from `first` on, and keeps those that it can.
    void rank_from(entity first, const travelling_type& type, entity target) {
        const link_lists links = links_of(type);
        std::uint64_t last =
            recorded_rank(links.listed(first).lists[side_target].previous, type, target);
        for (entity at = first; at;) {
            const entity next = links.listed(at).lists[side_target].next;
            const std::uint64_t rank = recorded_rank(at, type, target);
            const std::uint64_t next_rank = recorded_rank(next, type, target);
            const bool has_gap = next_rank > last + 1;
            if (rank > last && (!has_gap || rank < next_rank)) {
                last = rank;
            } else {
                last += has_gap ? (next_rank - last) / 2 : rank_gap;
            }
            set_single(std::exchange(at, next), type, {target, last});
        }
    }

    /// Zero unless the entity was recorded as linked to this target.
    [[nodiscard]] std::uint64_t recorded_rank(entity source, const travelling_type& type,
                                              entity target) const noexcept {
        const kept_value* const value =
            source ? find_in(record_[types_.slot_of(source)].values, type.number) : nullptr;
        const single_link link = single_link::in(value != nullptr ? value->bytes() : byte_span{});
        return link.target == target ? link.rank : 0;
    }

    void set_single(entity source, const travelling_type& type, single_link link) {
        record_.set(types_.slot_of(source), type,
                    state_.owner->enabled_by_id(source, type.id) ? presence::enabled
                                                                 : presence::disabled,
                    std::as_bytes(std::span{&link, 1}));
    }

    const world_state& state_;
    travelling_types& types_;
    recorded_world& record_;
    buffer<suspected> suspects_;
    byte_writer list_;
};

} // namespace tessera::detail::net
