// Whether the links that a file gave a store are ones that `relate` could have made.
#pragma once

#include <tessera/snapshot/detail/saved_form.hpp>

namespace tessera::detail {

/// It trusts no handle, and takes time in proportion to the slots and the links.
class link_check : pinned {
public:
    link_check(const world_state& data, const relation_type& type)
        : data_{data}, type_{type}, links_{data, type}, holders_{data.memory}, marks_{data.memory} {
        for_each_owner(*type.link, [this](entity holder) {
            if (links_.link_in(holder) != nullptr) { holders_.push_back(holder); }
        });
    }

    [[nodiscard]] bool passes() {
        for (const entity holder : holders_) {
            if (!is_right_holder(holder)) { return false; }
        }
        return lists_agree(side_target) &&
               (!type_.has_link_entities() || lists_agree(side_source)) &&
               !(type_.acyclic && has_loop());
    }

private:
    void for_each_owner(const component_type& part, function_ref<void(entity)> visit) const {
        const auto visit_rows = [&](chunk_ref home, column_ref values) {
            for (row_index row = 0; row < home.size(); ++row) {
                if (values.is_present(row)) { visit(home.entities()[row]); }
            }
        };
        for_each_chunk_having(data_, data_.components.find(part), visit_rows);
    }

    [[nodiscard]] bool is_right_holder(entity holder) const {
        if (!type_.has_link_entities()) {
            return links_.link_in(holder)->ends[side_source] == holder;
        }
        std::size_t parts = 0;
        for_each_link_part(data_, holder,
                           [&](const relation_type&, const component_type&) { ++parts; });
        return parts == 1;
    }

    /// Each link is in the list of the entity at that end, which therefore is alive.
    [[nodiscard]] bool lists_agree(side end) {
        clear_marks();
        bool sound = true;
        std::uint64_t listed = 0;
        for_each_owner(*type_.lists[end], [&](entity owner) {
            sound = sound && is_sound_list(owner, end);
            listed += links_.list_of(owner, end).count;
        });
        return sound && listed == holders_.size();
    }

    /// No link can come twice, since each has to point back at the one before.
    [[nodiscard]] bool is_sound_list(entity owner, side end) {
        const list_ends list = links_.list_of(owner, end);
        entity previous;
        std::uint64_t count = 0;
        for (entity holder = list.first; holder; ++count) {
            const link_fields* const link = links_.link_in(holder);
            if (link == nullptr || link->ends[end] != owner ||
                link->lists[end].previous != previous ||
                !is_first_meeting(owner,
                                  link->ends[end == side_source ? side_target : side_source])) {
                return false;
            }
            previous = std::exchange(holder, link->lists[end].next);
        }
        return list.last == previous && list.count == count &&
               (count <= 1 || end == side_target || !type_.exclusive);
    }

    /// Two entities are linked at most once.
    [[nodiscard]] bool is_first_meeting(entity owner, entity other) {
        return is_alive(data_, other) && std::exchange(marks_[other.index()], owner) != owner;
    }

    /// Each walk marks its way, and ends where it meets a mark.
    [[nodiscard]] bool has_loop() {
        clear_marks();
        for (const entity walk : holders_) {
            entity at = links_.link_in(walk)->ends[side_source];
            for (; at && !marks_[at.index()]; at = links_.first_target(at)) {
                marks_[at.index()] = walk;
            }
            if (at && marks_[at.index()] == walk) { return true; }
        }
        return false;
    }

    void clear_marks() {
        marks_.clear();
        marks_.pad_to(holders_.empty() ? 0 : entity_index_limit(data_), entity{});
    }

    const world_state& data_;
    const relation_type& type_;
    link_lists links_;
    buffer<entity> holders_; ///< of the links that are not cut
    buffer<entity> marks_;   ///< by slot
};

} // namespace tessera::detail
