// Brings the server's record up to date, from the blocks that the delta seam finds stale.
#pragma once

#include <tessera/replicate/detail/link_recorder.hpp>

#if !defined(TESSERA_DETAIL_SINGLE_HEADER)
#include <tessera/computed/detail/block_entries.hpp>
#endif

namespace tessera::detail::net {

/// A stamp covers 64 rows, so it compares each of those with the record to find the ones that
/// differ. That is done once for all peers.
class recorder : pinned {
public:
    recorder(world_state& state, travelling_types& types, recorded_world& record)
        : state_{state}, types_{types}, record_{record},
          blocks_{state, watched_terms(state, types).view(), every_row, nullptr},
          rows_{state.memory}, links_{state, types, record}, columns_{state.memory},
          link_columns_{state.memory}, new_owners_{state.memory} {}

    void set_owner(entity owned, peer owner) { new_owners_.push_back({owned, owner}); }

    /// Starts a new tick, if anything may have changed.
    void catch_up() {
        if (!must_see_all_ && new_owners_.empty() && !blocks_.matches.has_changed() &&
            !has_stale_resource()) {
            return;
        }
        const bool everything = std::exchange(must_see_all_, true);
        const stamp now = state_.clock.tick();
        record_.advance();
        rows_.begin(everything);
        blocks_.sweep(now, everything,
                      [&](const stale_blocks& stale) { record_chunk(stale, everything); });
        for (const entity each : rows_.leaving) { vacate_if_gone(each); }
        for (std::uint32_t slot = types_.size(); everything && slot < record_.size(); ++slot) {
            vacate_if_gone(record_[slot].handle);
        }
        links_.record_suspects();
        record_resources(everything);
        for (const new_owner& each : new_owners_) {
            const std::uint32_t slot = types_.slot_of(each.owned);
            if (record_.holds(slot, each.owned)) { record_.set_owner(slot, each.owner); }
        }
        new_owners_.clear();
        seen_ = now;
        must_see_all_ = false;
    }

private:
    struct new_owner {
        entity owned;
        peer owner;
    };
    struct typed_values {
        const travelling_type* type;
        column_ref values;
    };

    static buffer<term_entry> watched_terms(world_state& state, const travelling_types& types) {
        buffer<term_entry> terms{state.memory};
        for (const travelling_type& each : types.all()) {
            if (each.kind == type_kind::entity_off) { continue; }
            terms.push_back({state.components[each.id].type, role::optional});
            if (each.kind == type_kind::link_list) {
                terms.push_back({each.relation->link, role::optional});
            }
        }
        return terms;
    }

    /// Such an entity is not sent: its link travels with the link's source.
    [[nodiscard]] static bool marks_link_entity(column_ref values) noexcept {
        const relation_type* const relation = relation_behind(values.type());
        return relation != nullptr && relation->has_link_entities() &&
               is_same_type(values.type(), *relation->link);
    }

    [[nodiscard]] static std::uint64_t present_in(column_ref values, block_index block) noexcept {
        const row_mask* const present = values.present_rows();
        return present != nullptr ? present->words[block] : ~std::uint64_t{0};
    }

    void vacate_if_gone(entity handle) {
        if (!handle || !record_.holds(types_.slot_of(handle), handle)) { return; }
        // After a restore, the handle may name an entity of another sort.
        if (!is_alive(state_, handle) || is_link_entity(state_, handle)) {
            record_.vacate(types_.slot_of(handle));
        }
    }

    void record_chunk(const stale_blocks& stale, bool everything) {
        if (!stale.home) { return rows_.clear(stale); }
        columns_.clear();
        link_columns_.clear();
        stale.home.for_each_column([&](column_ref values) {
            const travelling_type* const type = types_.with_id(values.id());
            if (marks_link_entity(values)) {
                link_columns_.push_back({type, values});
            } else if (type != nullptr) {
                columns_.push_back({type, values});
            }
        });
        const stale_rows membership{stale.home.handles(), seen_};
        for_each_bit(stale.blocks, [&](block_index block) {
            const std::uint64_t rows = without_link_entities(block, stale.rows_in(block));
            // Losing the last row of a chunk leaves no stamp.
            const bool has_moved = everything || (block + 1) * block_rows > stale.home.size() ||
                                   membership.among(block, stale.rows_in(block)) != 0;
            if (has_moved) { record_members(stale, block, rows); }
            for (const typed_values& each : columns_) {
                const std::uint64_t held = rows & present_in(each.values, block);
                record_values(stale.home, each, block,
                              has_moved ? held : stale_rows{each.values, seen_}.among(block, held));
            }
        });
    }

    /// It also suspects the sources of the links that it leaves out.
    std::uint64_t without_link_entities(block_index block, std::uint64_t rows) {
        for (const typed_values& each : link_columns_) {
            const std::uint64_t holders = rows & present_in(each.values, block);
            rows &= ~holders;
            for_each_bit(each.type != nullptr ? holders : 0, [&](row_index bit) {
                const void* const link = each.values.value(block * block_rows + bit);
                links_.suspect(static_cast<const link_fields*>(link)->ends[side_source],
                               *each.type);
            });
        }
        return rows;
    }

    /// Records who is in these rows, whether they are switched on, and what they have lost.
    void record_members(const stale_blocks& stale, block_index block, std::uint64_t rows) {
        const entity_span handles = stale.home.entities();
        rows_.replace(
            stale.index, block, rows, [&](row_index row) { return handles[row]; },
            [](entity a, entity b) { return a == b; });
        for_each_bit(rows, [&](row_index bit) {
            const row_ref at{stale.home, block * block_rows + bit};
            const std::uint32_t slot = types_.slot_of(handles[at.row]);
            record_.occupy(slot, handles[at.row]);
            record_.set(slot, types_.entity_off(),
                        stale.home.handles().is_disabled(at.row) ? presence::enabled
                                                                 : presence::absent);
            for (const kept_value* next = record_[slot].values; next != nullptr;) {
                const travelling_type& type = types_[std::exchange(next, next->next)->type];
                if (type.kind != type_kind::entity_off && !at.find(type.id)) {
                    record_.set(slot, type, presence::absent);
                }
            }
        });
    }

    void record_values(chunk_ref home, typed_values of, block_index block, std::uint64_t rows) {
        const entity* const handles = home.entities().data();
        const travelling_type& type = *of.type;
        const row_mask* const disabled = of.values.disabled_rows();
        const std::uint64_t off = disabled != nullptr ? disabled->words[block] : 0;
        const std::uint32_t first_slot = types_.size();
        for_each_bit(rows, [&](row_index bit) {
            const row_index row = block * block_rows + bit;
            if (type.kind != type_kind::value) { return links_.suspect(handles[row], type); }
            record_.set(first_slot + handles[row].index(), type,
                        (off & bit_of(bit)) != 0 ? presence::disabled : presence::enabled,
                        types_.encode(type, of.values.value(row)));
        });
    }

    /// A resource has no owner, so one of an `owner_only` type goes to nobody.
    [[nodiscard]] const resource_slot* resource_of(const travelling_type& type) const noexcept {
        return type.kind == type_kind::value && !type.owner_only ? state_.resources.find(type.id)
                                                                 : nullptr;
    }
    [[nodiscard]] bool is_written(const resource_slot* held) const noexcept {
        return held != nullptr && held->written.get() > seen_;
    }
    [[nodiscard]] bool has_stale_resource() const noexcept {
        return std::ranges::any_of(types_.all(), [&](const travelling_type& each) {
            return is_written(resource_of(each));
        });
    }

    void record_resources(bool everything) {
        for (const travelling_type& type : types_.all()) {
            const resource_slot* const held = resource_of(type);
            if (held == nullptr || !(everything || is_written(held))) { continue; }
            if (held->value == nullptr) {
                record_.set(type.number, type, presence::absent);
                continue;
            }
            record_.occupy(type.number, entity{0, 1});
            record_.set(type.number, type, presence::enabled, types_.encode(type, held->value));
        }
    }

    world_state& state_;
    travelling_types& types_;
    recorded_world& record_;
    block_sweep blocks_;
    block_entries<entity> rows_;
    link_recorder links_;
    buffer<typed_values> columns_;
    buffer<typed_values> link_columns_; ///< those that mark link entities
    buffer<new_owner> new_owners_;
    stamp seen_ = 0;
    bool must_see_all_ = true; ///< at first, and after something has thrown
};

} // namespace tessera::detail::net
