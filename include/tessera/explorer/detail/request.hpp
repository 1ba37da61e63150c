// One request to the explorer: its arguments, which are not to be trusted, and its answer.
#pragma once

#include <tessera/explorer/detail/catalogue.hpp>

namespace tessera::detail::exploring {

/// An argument that is missing or wrong refuses the request, so a route reads all its arguments
/// and then asks `is_refused` once.
class request {
public:
    static constexpr std::size_t most_rows = 1000;
    static constexpr int most_nesting = 64;

    request(std::string route_name, std::string_view body) : route{std::move(route_name)} {
        const auto check_depth = [&](int depth, page_json::parse_event_t, const page_json&) {
            if (depth > most_nesting) { refuse("The request is nested more than 64 deep."); }
            return !is_refused();
        };
        arguments_ = page_json::parse(body.empty() ? "{}" : body, check_depth, false);
        if (!arguments_.is_object()) { refuse("The request's body must be a JSON object."); }
    }

    const std::string route;
    int status = 200;
    page_json answer = page_json::object();

    [[nodiscard]] bool is_refused() const noexcept { return status != 200; }
    /// The first refusal stands.
    void refuse(const std::string& why, int http_status = 400) {
        if (is_refused()) { return; }
        status = http_status;
        answer = {{"error", why}};
    }
    /// The answer as text, in which bytes that are not UTF-8 have been replaced.
    [[nodiscard]] std::string answer_text() const { return text_of_json(answer); }

    [[nodiscard]] bool has(const char* key) const { return !argument(key).is_null(); }
    /// Null if it was left out.
    [[nodiscard]] const page_json& argument(const char* key) const {
        const auto found = arguments_.find(key);
        return found != arguments_.end() ? *found : absent_;
    }

    [[nodiscard]] std::string text(const char* key) {
        return expect(argument(key).is_string(), key, "a string") ? argument(key).get<std::string>()
                                                                  : std::string{};
    }
    [[nodiscard]] bool flag(const char* key) {
        return expect(argument(key).is_boolean(), key, "true or false") &&
               argument(key).get<bool>();
    }
    [[nodiscard]] std::uint64_t number(const char* key) {
        return expect(argument(key).is_number_unsigned(), key, "a whole number, zero or more")
                   ? argument(key).get<std::uint64_t>()
                   : 0;
    }
    [[nodiscard]] entity living(const char* key, const world& in) {
        const std::string given = text(key);
        const entity found = find_entity(in, given);
        if (!in.alive(found)) { refuse('"' + given + "\" is not a living entity.", 404); }
        return found;
    }

    bool expect(bool holds, const std::string& key, const std::string& what) {
        if (!holds) { refuse('"' + key + "\" must be " + what + '.'); }
        return holds;
    }

private:
    page_json arguments_;
    page_json absent_;
};

/// The part of a long list that a request wants, and how many rows of the list have gone by.
class row_window {
public:
    explicit row_window(request& asked)
        : first_{asked.has("offset") ? asked.number("offset") : 0},
          size_{asked.has("limit") ? asked.number("limit") : 100} {
        asked.expect(size_ <= request::most_rows, "limit", "at most 1000");
    }

    std::uint64_t total = 0;

    /// How many of the coming rows lie before the window.
    [[nodiscard]] std::uint64_t rows_before() const noexcept {
        return first_ - smaller(first_, total);
    }
    /// Whether any of the next `count` rows is in the window.
    [[nodiscard]] bool wants_any(std::uint64_t count) const noexcept {
        return count > rows_before() && total - smaller(first_, total) < size_;
    }
    /// Counts a row, and says whether it is in the window.
    bool take() noexcept {
        const bool wanted = wants_any(1);
        ++total;
        return wanted;
    }

private:
    std::uint64_t first_;
    std::uint64_t size_;
};

} // namespace tessera::detail::exploring
