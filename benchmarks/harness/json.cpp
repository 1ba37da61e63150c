// A recursive-descent JSON parser.
#include "harness/json.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <stdexcept>

namespace bench {

class json::parser {
public:
    explicit parser(std::string_view text) : text_{text} {}

    json document() {
        json root = value(0);
        skip_space();
        if (at_ != text_.size()) { fail("the end of the file"); }
        return root;
    }

private:
    static constexpr int deepest = 32;

    json value(int depth) {
        if (depth > deepest) { fail("less nesting"); }
        json parsed;
        if (take("{")) {
            parsed.kind_ = kind::object;
            parsed.children_ = children("}", depth);
        } else if (take("[")) {
            parsed.kind_ = kind::array;
            parsed.children_ = children("]", depth);
        } else if (take("\"")) {
            parsed.kind_ = kind::string;
            parsed.string_ = rest_of_string();
        } else if (take("true") || take("false")) {
            parsed.kind_ = kind::boolean;
        } else if (!take("null")) {
            parsed.kind_ = kind::number;
            parsed.number_ = number();
        }
        return parsed;
    }

    std::vector<json> children(std::string_view closer, int depth) {
        std::vector<json> found;
        if (take(closer)) { return found; }
        do {
            std::string key;
            if (closer == "}") {
                expect("\"");
                key = rest_of_string();
                expect(":");
            }
            found.push_back(value(depth + 1));
            found.back().key_ = std::move(key);
        } while (take(","));
        expect(closer);
        return found;
    }

    double number() {
        const std::string digits{
            text_.substr(at_, text_.find_first_not_of("+-.0123456789eE", at_) - at_)};
        char* end = nullptr;
        const double parsed = std::strtod(digits.c_str(), &end);
        if (digits.empty() || *end != '\0' || !std::isfinite(parsed)) { fail("a value"); }
        at_ += digits.size();
        return parsed;
    }

    std::string rest_of_string() {
        std::string text;
        for (char letter = next(); letter != '"'; letter = next()) {
            text += letter == '\\' ? escaped() : letter;
        }
        return text;
    }

    /// Strings are only shown, so an escape beyond ASCII becomes a question mark.
    char escaped() {
        constexpr std::string_view names = "\"\\/bfnrt";
        constexpr std::string_view meanings = "\"\\/\b\f\n\r\t";
        const char name = next();
        if (const auto found = names.find(name); found != names.npos) { return meanings[found]; }
        const std::string_view digits = text_.substr(at_, 4);
        unsigned code = 0;
        const char* end =
            std::from_chars(digits.data(), digits.data() + digits.size(), code, 16).ptr;
        if (name != 'u' || end - digits.data() != 4) { fail("a valid escape"); }
        at_ += digits.size();
        return code < 0x80 ? static_cast<char>(code) : '?';
    }

    char next() {
        if (at_ == text_.size()) { fail("a closing quote"); }
        return text_[at_++];
    }

    void skip_space() { at_ = std::min(text_.find_first_not_of(" \t\r\n", at_), text_.size()); }

    bool take(std::string_view token) {
        skip_space();
        if (!text_.substr(at_).starts_with(token)) { return false; }
        at_ += token.size();
        return true;
    }

    void expect(std::string_view token) {
        if (!take(token)) { fail(fmt::format("'{}'", token)); }
    }

    [[noreturn]] void fail(std::string_view wanted) const {
        const std::string_view read = text_.substr(0, at_);
        throw std::runtime_error{fmt::format("expected {} on line {}", wanted,
                                             1 + std::count(read.begin(), read.end(), '\n'))};
    }

    std::string_view text_;
    std::size_t at_ = 0;
};

json json::parse(std::string_view text) { return parser{text}.document(); }

std::string json::quote(std::string_view text) {
    std::string quoted = "\"";
    for (const char letter : text) {
        if (static_cast<unsigned char>(letter) < ' ') {
            quoted += fmt::format("\\u{:04x}", static_cast<int>(letter));
            continue;
        }
        if (letter == '"' || letter == '\\') { quoted += '\\'; }
        quoted += letter;
    }
    return quoted + '"';
}

double json::number() const {
    require(kind::number, "a number");
    return number_;
}

const std::string& json::string() const {
    require(kind::string, "a string");
    return string_;
}

const std::vector<json>& json::array() const {
    require(kind::array, "an array");
    return children_;
}

const json& json::member(std::string_view key) const {
    require(kind::object, "an object");
    for (const json& child : children_) {
        if (child.key_ == key) { return child; }
    }
    throw std::runtime_error{fmt::format("\"{}\" is missing", key)};
}

void json::require(kind wanted, const char* description) const {
    if (kind_ == wanted) { return; }
    throw std::runtime_error{
        fmt::format("{} is not {}", key_.empty() ? "a value" : quote(key_), description)};
}

} // namespace bench
