// The explorer's side on the game's thread: what each route does, and what lasts between frames.
#pragma once

#include <tessera/explorer/detail/edits.hpp>
#include <tessera/explorer/detail/entity_view.hpp>
#include <tessera/explorer/detail/history.hpp>
#include <tessera/explorer/detail/query_table.hpp>
#include <tessera/explorer/detail/reports.hpp>
#include <tessera/text/detail/scene_writer.hpp>

namespace tessera::detail::exploring {

class explorer_routes : pinned {
public:
    explorer_routes(world& source, schema types, bool read_only)
        : link_{state_of(source)}, types_{std::move(types)}, recorder_{state_of(source), types_},
          read_only_{read_only} {
        ++hooks().explorers;
        hooks().clock = &steady_nanoseconds;
    }
    ~explorer_routes() {
        if (--hooks().explorers == 0) { hooks().clock = nullptr; }
        if (has_paused_) { hooks().paused = false; }
    }

    std::map<std::uint64_t, std::string> computed_names; ///< by their numbers

    [[nodiscard]] world_state& state() const { return link_.state("an explorer"); }

    /// The game's frame has ended, and requests may follow.
    void begin_update() {
        if (is_watched_) { recorder_.end_frame(); }
        recorder_.writes.frame += hooks().paused ? 0U : 1U;
        if (std::exchange(is_stepping_, false)) { hooks().paused = true; }
    }

    void answer(request& asked) {
        is_watched_ = true;
        asked_at_ = std::chrono::steady_clock::now();
        const catalogue names{*state().owner, types_};
        if (look(names, asked)) { return; }
        if (read_only_) { return asked.refuse("The explorer is read-only.", 403); }
        if (!edit(names, asked) && !control(names, asked)) {
            asked.refuse("There is no route \"" + asked.route + "\".", 404);
        }
        edits_ += asked.is_refused() ? 0U : 1U;
        recorder_.writes.look("the explorer");
    }

    /// Returns whether the game is to run a frame. Frames are recorded only while a page is open.
    bool end_update() {
        if (steps_wanted_ != 0) {
            --steps_wanted_;
            is_stepping_ = true;
            hooks().paused = false;
        }
        if (!hooks().paused) { history_.resume(); }
        if (is_watched_) {
            const auto long_ago = std::chrono::steady_clock::now() - attention_span;
            is_watched_ = asked_at_ > long_ago;
            is_watched_ ? recorder_.listen() : recorder_.stop();
            recorder_.writes.forget_before(long_ago);
        }
        return !hooks().paused;
    }

private:
    static constexpr std::chrono::seconds attention_span{5};

    [[nodiscard]] inspection_hooks& hooks() const noexcept { return link_.unchecked()->inspection; }

    // Each of these three returns whether the route is one of its own.

    bool look(const catalogue& names, request& asked) {
        const std::string& route = asked.route;
        if (route == "status") {
            asked.answer = status(names);
        } else if (route == "types") {
            asked.answer = report_types(names);
        } else if (route == "tree") {
            tree_view{names, asked}.answer();
        } else if (route == "entity") {
            show_entity(names, asked, recorder_.writes);
        } else if (route == "resources") {
            asked.answer = show_resources(names);
        } else if (route == "query") {
            query_table{names, asked}.answer();
        } else if (route == "frame") {
            asked.answer = report_frame(names, recorder_);
        } else if (route == "memory") {
            asked.answer = report_bytes(names);
        } else if (route == "computeds") {
            asked.answer = report_computeds(names, computed_names);
        } else if (route == "history") {
            asked.answer = history::frames(names);
        } else if (route == "diff") {
            history_.compare(names, asked);
        } else if (route == "scene") {
            export_scene(names, asked);
        } else {
            return false;
        }
        return true;
    }

    static bool edit(const catalogue& names, request& asked) {
        constexpr std::pair<std::string_view, void (world_edit::*)()> edits[] = {
            {"set", &world_edit::set},           {"add", &world_edit::add},
            {"remove", &world_edit::remove},     {"enable", &world_edit::enable},
            {"rename", &world_edit::rename},     {"create", &world_edit::create},
            {"reparent", &world_edit::reparent}, {"destroy", &world_edit::destroy}};
        for (const auto& [route, call] : edits) {
            if (route != asked.route) { continue; }
            (world_edit{names, asked}.*call)();
            return true;
        }
        return false;
    }

    bool control(const catalogue& names, request& asked) {
        if (asked.route == "pause") {
            const bool paused = asked.flag("paused");
            if (!asked.is_refused()) { pause(paused, 0); }
        } else if (asked.route == "step") {
            pause(true, steps_wanted_ + 1);
        } else if (asked.route == "switch") {
            switch_system(asked);
        } else if (asked.route == "rewind") {
            if (!hooks().paused) { asked.refuse("Pause the game first.", 409); }
            history_.rewind(names, asked);
        } else {
            return false;
        }
        return true;
    }

    [[nodiscard]] page_json status(const catalogue& names) const {
        return {{"frame", recorder_.writes.frame},
                {"entities", names.source.size()},
                {"edits", edits_},
                {"paused", hooks().paused},
                {"read_only", read_only_},
                {"rewound_to", history_.shown()}};
    }

    /// With an entity, only its subtree.
    static void export_scene(const catalogue& names, request& asked) {
        const entity root = asked.has("entity") ? asked.living("entity", names.source) : entity{};
        if (asked.is_refused()) { return; }
        scene_writer writer{names.state, contents_of(names.types), root};
        asked.answer = {{"text", std::move(writer.text)}, {"left_out", page_json::array()}};
        for (const scene_writer::omission& each : writer.omissions) {
            asked.answer["left_out"].push_back(each.cause);
        }
    }

    void pause(bool paused, std::size_t steps) {
        hooks().paused = has_paused_ = paused;
        steps_wanted_ = steps;
    }

    /// Without a system, it says whether the schedule runs through a pause.
    void switch_system(request& asked) const {
        const std::uint64_t number = asked.number("schedule");
        const listing* found = hooks().schedules.first;
        while (found != nullptr && found->number != number) { found = found->next; }
        if (found == nullptr) { return asked.refuse("There is no such schedule.", 404); }

        auto& runner = *static_cast<frame_runner*>(found->object);
        bool* setting = &runner.ignores_explorer_pause;
        if (asked.has("system")) {
            system_record* const system = runner.members.find(asked.text("system"));
            if (system == nullptr) { return asked.refuse("There is no such system.", 404); }
            setting = &system->enabled;
        }
        const bool on = asked.flag(asked.has("system") ? "enabled" : "ignores_pause");
        if (!asked.is_refused()) { *setting = on; }
    }

    world_link link_; ///< first, so that the world's state outlasts the rest
    schema types_;
    frame_recorder recorder_;
    history history_;
    std::chrono::steady_clock::time_point asked_at_;
    std::uint64_t edits_ = 0;
    std::size_t steps_wanted_ = 0;
    bool read_only_;
    bool is_watched_ = false;
    bool is_stepping_ = false;
    bool has_paused_ = false;
};

} // namespace tessera::detail::exploring
