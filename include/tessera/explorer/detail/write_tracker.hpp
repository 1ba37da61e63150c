// Finds which system last changed each component of the entities that a page is showing.
//
// It compares values and uses no stamps: asking for stamps row by row would alter what the game's
// own `changed<T>` terms report. A value is read just before a system that may write it starts.
// The schedule lets no other writer run then, so the reading races with nothing, and any change
// since the last reading was made by the writer before.
#pragma once

#if !defined(TESSERA_DETAIL_SINGLE_HEADER)
#include <tessera/schedule/detail/frame_runner.hpp>
#endif
#include <tessera/explorer/detail/catalogue.hpp>

namespace tessera::detail::exploring {

/// Its caller lets one thread in at a time.
class write_tracker : pinned {
public:
    struct tracked_value {
        const saved_type* saved = nullptr;
        std::vector<std::byte> bytes;
        std::string writer;     ///< the systems that may have written it since `bytes` was read
        std::string changed_by; ///< empty if it has not changed while it was followed
        std::uint64_t changed_in = 0;
    };
    using tracked_values = std::map<component_id, tracked_value>;

    write_tracker(const world_state& state, const schema& types) : state_{state}, types_{types} {}

    std::uint64_t frame = 0;

    /// Follows an entity until nobody has asked for it in a while.
    const tracked_values& follow(entity handle) {
        const bool is_new = !followed_.contains(handle);
        if (is_new && followed_.size() == most_followed) {
            followed_.erase(std::ranges::min_element(
                followed_, {}, [](const auto& each) { return each.second.asked_at; }));
        }
        followed_entity& followed = followed_[handle];
        followed.asked_at = std::chrono::steady_clock::now();
        if (is_new) { read_all(handle, followed.values, ""); }
        return followed.values;
    }
    void forget_before(std::chrono::steady_clock::time_point moment) {
        std::erase_if(followed_, [&](const auto& each) { return each.second.asked_at < moment; });
    }

    /// No system is running. A change that no system accounts for is put down to `cause`.
    void look(std::string_view cause) {
        for (auto& [handle, followed] : followed_) { read_all(handle, followed.values, cause); }
        last_step_ = nullptr;
    }

    /// A step of a schedule, or a piece of one, is about to run beside others.
    void before_step(const frame_runner& runner, std::string_view title) {
        if (followed_.empty() || std::exchange(last_step_, title.data()) == title.data()) {
            return;
        }
        find_members(runner, title);
        for (auto& [handle, followed] : followed_) {
            const row_ref at = row_of(state_, handle);
            for (auto& [id, tracked] : followed.values) {
                find_writers(at, id);
                if (!writers_.empty() && writers_ != tracked.writer) {
                    read(at.find(id), at.row, tracked, "the schedule");
                    tracked.writer = writers_;
                }
            }
        }
    }

private:
    static constexpr std::size_t most_followed = 4;

    struct followed_entity {
        std::chrono::steady_clock::time_point asked_at;
        tracked_values values;
    };

    /// A fused step's title is the names of its systems, with " + " between.
    void find_members(const frame_runner& runner, std::string_view title) {
        constexpr std::string_view separator = " + ";
        members_.clear();
        for (std::size_t end = title.size(); end != 0 && end <= title.size();) {
            if (const system_record* const found = runner.members.find(title.substr(0, end))) {
                members_.push_back(found);
                title.remove_prefix(smaller(title.size(), end + separator.size()));
                end = title.size();
            } else {
                end = title.rfind(separator, end - 1);
            }
        }
    }

    void find_writers(row_ref at, component_id id) {
        writers_.clear();
        for (const system_record* member : members_) {
            const access_span access = entries_of(member->access);
            const bool writes = std::ranges::any_of(access, [&](const access_entry& entry) {
                return entry.writes() &&
                       entry.names(access_kind::component, *state_.components[id].type) &&
                       passes_filters(at, access, entry.clause);
            });
            if (writes && member->enabled) {
                writers_.append(writers_.empty() ? "" : " or ").append(member->name);
            }
        }
    }

    [[nodiscard]] bool passes_filters(row_ref at, access_span access, std::uint32_t clause) const {
        return std::ranges::all_of(access, [&](const access_entry& entry) {
            if (entry.clause != clause || entry.reaches()) { return true; }
            const component_id id = state_.components.find(*entry.type);
            const column_ref values = id != no_component ? at.find(id) : column_ref{};
            return (values && !values.is_disabled(at.row)) == (entry.mode == access_mode::with);
        });
    }

    void read_all(entity handle, tracked_values& tracked, std::string_view cause) {
        const row_ref at = row_of(state_, handle);
        std::erase_if(tracked, [&](const auto& each) { return !at || !at.find(each.first); });
        if (!at) { return; }
        at.for_each_component([&](column_ref values) {
            if (relation_behind(values.type()) != nullptr) { return; }
            const auto [found, is_new] = tracked.try_emplace(values.id());
            if (is_new) {
                found->second.saved = contents_of(types_).find(values.type());
                note_change(found->second, cause);
            }
            read(values, at.row, found->second, cause);
            found->second.writer.clear();
        });
    }

    void read(column_ref values, row_index row, tracked_value& tracked, std::string_view cause) {
        const auto now = bytes_.of(tracked.saved, values.type(), values.value(row));
        if (std::ranges::equal(now, tracked.bytes)) { return; }
        tracked.bytes.assign(now.begin(), now.end());
        note_change(tracked, tracked.writer.empty() ? cause : tracked.writer);
    }

    void note_change(tracked_value& tracked, std::string_view by) const {
        tracked.changed_by = by;
        tracked.changed_in = frame;
    }

    const world_state& state_;
    const schema& types_;
    std::map<entity, followed_entity> followed_;
    const char* last_step_ = nullptr; ///< its title, so that its later pieces cost nothing
    std::vector<const system_record*> members_;
    std::string writers_;
    value_bytes bytes_;
};

} // namespace tessera::detail::exploring
