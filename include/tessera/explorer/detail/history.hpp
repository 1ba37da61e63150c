// Takes a paused world back through the game's snapshot ring, and compares two of its frames.
#pragma once

#if !defined(TESSERA_DETAIL_SINGLE_HEADER)
#include <tessera/snapshot/snapshot.hpp>
#include <tessera/snapshot/snapshot_ring.hpp>
#endif
#include <tessera/explorer/detail/request.hpp>
#include <tessera/explorer/detail/values.hpp>

namespace tessera::detail::exploring {

/// Lists all that differs between two copies of one world, by entity index.
class frame_changes : pinned {
public:
    frame_changes(const catalogue& before, const catalogue& after, request& asked)
        : before_{before}, after_{after}, asked_{asked}, window_{asked} {
        for (const auto* among : {&after.components, &after.relations}) {
            for (const auto& [name, type] : *among) { pair_up(type); }
        }
        for (const auto* among : {&before.components, &before.relations}) {
            for (const auto& [name, type] : *among) {
                if (counterpart_in(after.state, *type.type) == no_component) { pair_up(type); }
            }
        }
    }

    void answer() {
        if (asked_.is_refused()) { return; }
        for (const compared_type& each : types_) {
            if (each.named->is_built_in()) { continue; }
            compare({}, each, before_.state.resources.reach(each.before, false),
                    after_.state.resources.reach(each.after, false));
        }
        const std::size_t slot_count =
            larger(entity_index_limit(before_.state), entity_index_limit(after_.state));
        for (std::uint32_t slot = 0; slot < slot_count; ++slot) {
            const entity was = occupant_of(before_.state, slot);
            const entity is = occupant_of(after_.state, slot);
            if (was && was == is) { compare_entity(is); }
            if (was && was != is) { note(was, "destroyed", ""); }
            if (is && was != is) { note(is, "created", ""); }
        }
        asked_.answer = {{"total", window_.total}, {"counts", counts_}, {"rows", std::move(rows_)}};
    }

private:
    struct compared_type {
        const named_type* named;
        component_id before;
        component_id after;
    };

    void pair_up(const named_type& type) {
        const compared_type pair{&type, counterpart_in(before_.state, *type.type),
                                 counterpart_in(after_.state, *type.type)};
        if (pair.before == no_component && pair.after == no_component) { return; }
        by_id_before_[pair.before] = by_id_after_[pair.after] = types_.size();
        types_.push_back(pair);
    }

    void compare_entity(entity handle) {
        const row_ref was = row_of(before_.state, handle);
        const row_ref is = row_of(after_.state, handle);
        const auto compare_bits = [&](column_ref a, column_ref b, const std::string& name) {
            if (a.is_disabled(was.row) != b.is_disabled(is.row)) {
                note(handle, b.is_disabled(is.row) ? "disabled" : "enabled", name);
            }
        };
        const auto column_in = [](row_ref at, component_id id) {
            return id != no_component ? at.find(id) : column_ref{};
        };
        compare_bits(was.home.handles(), is.home.handles(), "");
        is.for_each_component([&](column_ref now) {
            if (after_.of(now.id()) == nullptr) { return; }
            const compared_type& type = types_[by_id_after_[now.id()]];
            const column_ref then = column_in(was, type.before);
            compare(handle, type, then ? then.value(was.row) : nullptr, now.value(is.row));
            if (then) { compare_bits(then, now, type.named->name); }
        });
        was.for_each_component([&](column_ref then) {
            if (before_.of(then.id()) == nullptr) { return; }
            const compared_type& type = types_[by_id_before_[then.id()]];
            if (!column_in(is, type.after)) { compare(handle, type, then.value(was.row), nullptr); }
        });
    }

    [[nodiscard]] static entity target_of(const void* link) noexcept {
        return static_cast<const link_fields*>(link)->ends[side_target];
    }

    /// A value that is absent is null. So is the handle, for a resource.
    void compare(entity handle, const compared_type& type, const void* was, const void* is) {
        const named_type& named = *type.named;
        const bool is_in_both = was != nullptr && is != nullptr;
        if (is_in_both ? are_equal(named, was, is) : was == is) { return; }
        if (!note(handle, is_in_both ? "changed" : (is ? "added" : "removed"), named.name)) {
            return;
        }
        const auto show = [&](const catalogue& in, const void* value) {
            return named.relation != nullptr ? page_json{{"entity", in.mention(target_of(value))}}
                                             : show_value(named, value);
        };
        if (was != nullptr) { rows_.back()["before"] = show(before_, was); }
        if (is != nullptr) { rows_.back()["after"] = show(after_, is); }
    }

    /// The bytes of an unsaved type that owns memory differ in every copy, so they say nothing.
    bool are_equal(const named_type& named, const void* a, const void* b) {
        if (named.relation != nullptr) { return target_of(a) == target_of(b); }
        return (named.saved == nullptr && named.type->copy != nullptr) ||
               std::ranges::equal(bytes_before_.of(named.saved, *named.type, a),
                                  bytes_after_.of(named.saved, *named.type, b));
    }

    /// Returns whether it made a row.
    bool note(entity handle, const char* change, const std::string& component) {
        const std::string& subject = component.empty() ? whole_entities_ : component;
        ++counts_[subject];
        if (asked_.has("only") && asked_.argument("only") != subject) { return false; }
        if (!window_.take()) { return false; }
        page_json& row =
            rows_.emplace_back(page_json{{"change", change}, {"component", component}});
        if (handle) {
            row["entity"] = (after_.source.alive(handle) ? after_ : before_).mention(handle);
        }
        return true;
    }

    const catalogue& before_;
    const catalogue& after_;
    request& asked_;
    row_window window_;
    const std::string whole_entities_ = "(entities)";
    std::vector<compared_type> types_;
    std::map<component_id, std::size_t> by_id_before_; ///< positions in `types_`
    std::map<component_id, std::size_t> by_id_after_;
    value_bytes bytes_before_;
    value_bytes bytes_after_;
    std::map<std::string, std::size_t> counts_;
    page_json rows_ = page_json::array();
};

/// In a request, a frame is a number of the ring's, or null for the moment of the pause. That is
/// kept from the first rewind until the game runs again, so going back loses nothing.
class history : pinned {
public:
    [[nodiscard]] const page_json& shown() const noexcept { return shown_; }

    [[nodiscard]] static page_json frames(const catalogue& names) {
        page_json held = page_json::array();
        const listed_ring ring = ring_of(names);
        if (ring.body != nullptr) {
            ring.for_each_frame([&](std::uint64_t frame) { held.push_back(frame); });
        }
        return {{"frames", held}};
    }

    void rewind(const catalogue& names, request& asked) {
        if (!has_frame(names, asked, "frame")) { return; }
        if (shown_.is_null()) { present_ = capture(names.source, ring_of(names).excluded()); }
        if (copy_frame(names, asked, "frame", names.source)) { shown_ = asked.argument("frame"); }
    }

    void compare(const catalogue& names, request& asked) const {
        world before{std::pmr::new_delete_resource()};
        world after{std::pmr::new_delete_resource()};
        if (has_frame(names, asked, "from") && has_frame(names, asked, "to") &&
            copy_frame(names, asked, "from", before) && copy_frame(names, asked, "to", after)) {
            frame_changes{{before, names.types}, {after, names.types}, asked}.answer();
        }
    }

    /// The game goes on from the frame that is shown.
    void resume() {
        if (!present_) { return; }
        shown_ = nullptr;
        present_ = {};
    }

private:
    /// The newest ring that holds any frame. Its body is null if there is none.
    [[nodiscard]] static listed_ring ring_of(const catalogue& names) {
        for (const listing* each = names.state.inspection.rings.first; each; each = each->next) {
            bool has_frames = false;
            listed_ring{each->object}.for_each_frame([&](std::uint64_t) { has_frames = true; });
            if (has_frames) { return {each->object}; }
        }
        return {nullptr};
    }

    static bool has_frame(const catalogue& names, request& asked, const char* key) {
        if (asked.has(key)) { static_cast<void>(asked.number(key)); }
        if (ring_of(names).body == nullptr) {
            asked.refuse("The game has no snapshot_ring that holds a frame.", 409);
        }
        return !asked.is_refused();
    }

    bool copy_frame(const catalogue& names, request& asked, const char* key, world& target) const {
        const listed_ring ring = ring_of(names);
        if (!asked.has(key)) {
            restore(target, shown_.is_null() ? capture(names.source, ring.excluded()) : present_);
        } else if (!ring.restore(asked.number(key), target)) {
            asked.refuse("The ring does not hold frame " + text_of_json(asked.argument(key)) + '.',
                         404);
        }
        return !asked.is_refused();
    }

    page_json shown_; ///< the frame that the world has been taken back to, or null
    snapshot present_;
};

} // namespace tessera::detail::exploring
