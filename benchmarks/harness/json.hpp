// Enough JSON to write a results file and read it back.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace bench {

/// A parsed value. Each accessor throws `std::runtime_error` if the value is of another kind.
class json {
public:
    /// Throws `std::runtime_error`, naming the line, if the text is not JSON.
    [[nodiscard]] static json parse(std::string_view text);
    /// The text as a JSON string literal.
    [[nodiscard]] static std::string quote(std::string_view text);

    [[nodiscard]] bool is_null() const noexcept { return kind_ == kind::null; }
    [[nodiscard]] double number() const;
    [[nodiscard]] const std::string& string() const;
    [[nodiscard]] const std::vector<json>& array() const;
    [[nodiscard]] const json& member(std::string_view key) const;

private:
    enum class kind { null, boolean, number, string, array, object };
    class parser;

    void require(kind wanted, const char* description) const;

    kind kind_ = kind::null;
    std::string key_;
    double number_ = 0;
    std::string string_;
    std::vector<json> children_;
};

} // namespace bench
