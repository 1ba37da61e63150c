// A JSON text as a flat list of values, each of which remembers where it stood.
#pragma once

#if !defined(TESSERA_DETAIL_SINGLE_HEADER)
#include <tessera/base/detail/arena.hpp>
#endif

#include <nlohmann/json.hpp>

#include <algorithm>
#include <iterator>
#include <string>
#include <string_view>

namespace tessera::detail {

inline constexpr std::size_t most_json_bytes = std::size_t{1} << 30U;
inline constexpr std::size_t most_json_depth = 512;

enum class json_kind : std::uint8_t { null, boolean, whole, negative, real, string, array, object };

/// One value. What it contains follows it directly, and in an object each value follows its key.
struct json_node {
    json_kind kind;
    std::uint32_t end;   ///< in the text, just past its first token
    std::uint32_t size;  ///< a string's bytes, or how many elements or members it has
    std::uint32_t nodes; ///< itself and all that it contains
    union {
        std::uint64_t whole; ///< also a boolean
        std::int64_t negative;
        double real;
        const char* letters;
    };

    [[nodiscard]] bool is(json_kind wanted) const noexcept { return kind == wanted; }
    /// Empty unless it is a string.
    [[nodiscard]] std::string_view text() const noexcept {
        return is(json_kind::string) ? std::string_view{letters, size} : std::string_view{};
    }

    /// Calls `visit(element)` along an array, for as long as that returns true.
    template <class Visitor>
    [[nodiscard]] bool all_elements(Visitor visit) const {
        for (const json_node* at = this + 1; at != this + nodes; at += at->nodes) {
            if (!visit(*at)) { return false; }
        }
        return true;
    }
    /// Calls `visit(key, value)` along an object, for as long as that returns true.
    template <class Visitor>
    [[nodiscard]] bool all_members(Visitor visit) const {
        for (const json_node* at = this + 1; at != this + nodes; at += 1 + at[1].nodes) {
            if (!visit(at[0], at[1])) { return false; }
        }
        return true;
    }
    /// The value of an object's member, or null.
    [[nodiscard]] const json_node* find(std::string_view key) const noexcept {
        for (const json_node* at = this + 1; at != this + nodes; at += 1 + at[1].nodes) {
            if (at->text() == key) { return at + 1; }
        }
        return nullptr;
    }
};

/// nlohmann/json parses the text, and this listens. The library's own tree would lose the places,
/// the order of keys and keys that are repeated, and would not use the world's memory.
class json_document : pinned {
public:
    explicit json_document(memory_resource& memory) noexcept
        : nodes_{memory}, open_{memory}, letters_{memory} {}

    /// Call it once. It borrows the text. If it returns false, `error` has the place and the cause.
    [[nodiscard]] bool parse(std::string_view text) {
        text_ = text.starts_with("\xEF\xBB\xBF") ? text.substr(3) : text;
        if (text.size() > most_json_bytes) { return reject(0, "the text is longer than 1 GiB"); }
        // The parser would take a zero byte for the end of the text.
        if (const std::size_t zero = text_.find('\0'); zero != std::string_view::npos) {
            return reject(zero, "the text has a zero byte, as UTF-16 has; save it as UTF-8");
        }
        listener heard{*this};
        return nlohmann::json::sax_parse(cursor{text_.begin(), &read_}, cursor{text_.end(), &read_},
                                         &heard, nlohmann::json::input_format_t::json, true, true);
    }

    [[nodiscard]] const std::string& error() const noexcept { return error_; }
    [[nodiscard]] const json_node& root() const noexcept { return nodes_[0]; }

    /// As "line 3, column 14".
    [[nodiscard]] std::string place_of(const json_node& node) const {
        std::size_t at = node.end - 1;
        if (node.is(json_kind::string)) {
            do { at = text_.rfind('"', at - 1); } while (at != 0 && text_[at - 1] == '\\');
        } else if (!node.is(json_kind::array) && !node.is(json_kind::object)) {
            // The parser has read one letter past a number.
            at = text_.find_last_of(" \t\r\n:,[/", at - 1) + 1;
        }
        return place_of(at);
    }

private:
    /// Walks the text, and shows how far the parser has come.
    struct cursor {
        using iterator_category = std::input_iterator_tag;
        using value_type = char;
        using difference_type = std::ptrdiff_t;
        using pointer = const char*;
        using reference = const char&;

        std::string_view::const_iterator at;
        std::uint32_t* read;

        reference operator*() const noexcept { return *at; }
        cursor& operator++() noexcept {
            ++at;
            ++*read;
            return *this;
        }
        bool operator==(const cursor& other) const noexcept { return at == other.at; }
    };

    /// The parser's SAX interface.
    struct listener {
        json_document& to;

        bool null() { return to.add(json_kind::null, 0); }
        bool boolean(bool value) { return to.add(json_kind::boolean, value ? 1 : 0); }
        bool number_unsigned(std::uint64_t value) { return to.add(json_kind::whole, value); }
        /// Only a number with a minus sign comes here, so zero stands for "-0".
        bool number_integer(std::int64_t value) {
            if (value == 0) { return number_float(-0.0, {}); }
            to.push(json_kind::negative).negative = value;
            return true;
        }
        bool number_float(double value, const std::string& /*spelling*/) {
            to.push(json_kind::real).real = value;
            return true;
        }
        bool string(const std::string& value) {
            auto* const kept = static_cast<char*>(to.letters_.allocate(value.size() + 1, 1));
            json_node& added = to.push(json_kind::string);
            added.size = static_cast<std::uint32_t>(value.copy(kept, value.size()));
            added.letters = kept;
            return true;
        }
        bool key(const std::string& value) { return string(value); }
        static bool binary(const nlohmann::json::binary_t& /*value*/) { return false; }
        bool start_object(std::size_t /*size*/) { return to.open(json_kind::object); }
        bool start_array(std::size_t /*size*/) { return to.open(json_kind::array); }
        bool end_object() { return to.close(); }
        bool end_array() { return to.close(); }
        bool parse_error(std::size_t read, const std::string& /*token*/,
                         const nlohmann::json::exception& error) {
            return to.reject_syntax(read - 1, error.what());
        }
    };

    json_node& push(json_kind kind) {
        if (!open_.empty()) { ++nodes_[open_.back()].size; }
        nodes_.push_back({kind, read_, 0, 1, {}});
        return nodes_.back();
    }
    bool add(json_kind kind, std::uint64_t whole) {
        push(kind).whole = whole;
        return true;
    }
    bool open(json_kind kind) {
        if (open_.size() == most_json_depth) {
            return reject(read_ - 1, "arrays and objects are nested more than 512 deep");
        }
        push(kind);
        open_.push_back(nodes_.size() - 1);
        return true;
    }
    bool close() noexcept {
        json_node& closed = nodes_[open_.back()];
        closed.nodes = static_cast<std::uint32_t>(nodes_.size() - open_.back());
        if (closed.is(json_kind::object)) { closed.size /= 2; } // its keys were counted too
        open_.pop_back();
        return true;
    }

    bool reject_syntax(std::size_t at, std::string_view report) {
        const std::string_view before = text_.substr(0, at);
        const std::string_view rest = text_.substr(before.size());
        const std::size_t last = before.find_last_not_of(" \t\r\n");
        if ((rest.starts_with('}') || rest.starts_with(']')) && last != std::string_view::npos &&
            before[last] == ',') {
            return reject(last, "JSON allows no comma after the last item; remove it");
        }
        if (rest.starts_with("NaN") || rest.starts_with("Infinity")) {
            return reject(at,
                          R"(JSON has no such number; write "nan", "inf" or "-inf", in quotes)");
        }
        // The report begins with the library's number for the error, and its own count of the
        // place.
        const std::size_t cause = report.find(" - ");
        report.remove_prefix(cause != std::string_view::npos ? cause + 3 : report.find(' ') + 1);
        return reject(at, "this is not valid JSON: " + std::string{report.substr(0, 200)});
    }
    bool reject(std::size_t at, const std::string& cause) {
        error_ = place_of(at) + ": " + cause;
        return false;
    }

    /// Columns count characters, as editors do, and not the bytes of UTF-8.
    [[nodiscard]] std::string place_of(std::size_t at) const {
        const std::string_view before = text_.substr(0, at);
        const auto starts_character = [](char c) { return (c & 0xC0) != 0x80; };
        const std::string_view line = before.substr(before.rfind('\n') + 1);
        return "line " + std::to_string(std::count(before.begin(), before.end(), '\n') + 1) +
               ", column " +
               std::to_string(std::count_if(line.begin(), line.end(), starts_character) + 1);
    }

    std::string_view text_;
    std::uint32_t read_ = 0; ///< how many bytes the parser has taken
    buffer<json_node> nodes_;
    buffer<std::size_t> open_; ///< the arrays and objects that have yet to end
    arena letters_;
    std::string error_;
};

} // namespace tessera::detail
