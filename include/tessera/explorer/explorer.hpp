// A web page that shows a running game's world.
#pragma once

#if !defined(TESSERA_DETAIL_SINGLE_HEADER)
#include <tessera/computed/detail/node_with.hpp>
#endif
#include <tessera/explorer/detail/http_server.hpp>
#include <tessera/explorer/detail/request_queue.hpp>
#include <tessera/explorer/detail/routes.hpp>

namespace tessera {

/// Serves a page on which to look at a world and edit it, with its schedules, computeds and
/// snapshot ring. It borrows the world, and copies the schema. Its threads only talk to browsers.
class explorer {
public:
    /// Starts to listen. If it cannot, it is false, and `error` says why.
    explorer(world& shown, const schema& types, const explorer_options& options = {})
        : body_{std::make_unique<body>(shown, types, options)} {}

    /// Whether it is listening.
    explicit operator bool() const { return error().empty(); }
    /// Why it is not listening, such as a port that is in use. Empty if it is.
    [[nodiscard]] const std::string& error() const { return self().server.error(); }
    /// The address of the page, with its token. Empty if it is not listening.
    [[nodiscard]] const std::string& url() const { return self().server.url(); }

    /// Answers the requests that are waiting. Call it once a frame, outside any schedule, and while
    /// paused too. It returns false while the page has the game paused: until it returns true, the
    /// world's schedules do not run and its snapshot rings do not capture.
    bool update() {
        body& parts = self();
        const detail::world_state& state = parts.routes.state();
        detail::require_free(state, "updated the explorer");
        for (const auto* each = state.inspection.schedules.first; each; each = each->next) {
            static_cast<detail::frame_runner*>(each->object)->require_idle("updated the explorer");
        }
        parts.routes.begin_update();
        if (!parts.requests.empty()) { parts.answer_requests(state.inspection.paused); }
        return parts.routes.end_update();
    }

    /// Gives a computed or a group the name that the page shows for it.
    void label(const computed_base& named, std::string_view text) {
        const detail::computed_node& node = detail::handle_access::node(named);
        if (&node.state() != &self().routes.state()) {
            detail::fail({"an explorer was given a computed or group of another world"},
                         "Label it in the explorer of its own world.");
        }
        self().routes.computed_names[detail::node_inspection::number(node)] = text;
    }

private:
    struct body : detail::pinned {
        using clock = std::chrono::steady_clock;

        body(world& shown, const schema& types, const explorer_options& options)
            : routes{shown, types, options.read_only},
              server{options, [this](const std::string& route, const std::string& text) {
                         detail::exploring::request asked{route, text};
                         if (!asked.is_refused()) { requests.submit(asked); }
                         return detail::exploring::http_server::response{asked.status,
                                                                         asked.answer_text()};
                     }} {}
        ~body() { requests.close(); }

        /// After answering, it leaves a running game alone for twenty times as long. So however
        /// eager its clients are, they take about a twentieth of the game's time at most.
        void answer_requests(bool paused) {
            const clock::time_point start = clock::now();
            if (start < rests_until && !paused) { return; }
            do {
                requests.answer_next(
                    [&](detail::exploring::request& asked) { routes.answer(asked); });
            } while (!requests.empty() && clock::now() - start < std::chrono::milliseconds{1});
            const clock::time_point end = clock::now();
            rests_until =
                end + std::min<clock::duration>((end - start) * 20, std::chrono::seconds{1});
        }

        detail::exploring::explorer_routes routes;
        detail::exploring::request_queue requests;
        clock::time_point rests_until;
        detail::exploring::http_server
            server; ///< last, so that its threads end before the rest goes
    };

    [[nodiscard]] body& self() const {
        if (body_ == nullptr) {
            detail::fail({"an explorer was used after being moved from"},
                         "Use the one it was moved to.");
        }
        return *body_;
    }

    std::unique_ptr<body> body_;
};

} // namespace tessera
