// Writes a described value as JSON, on one line, so that reading it gives the same bits.
#pragma once

#include <tessera/fields/detail/numbers.hpp>
#include <tessera/text/detail/json_document.hpp>

#if !defined(TESSERA_DETAIL_SINGLE_HEADER)
#include <tessera/base/detail/utf8.hpp>
#endif

#include <charconv>
#include <vector>

namespace tessera::detail {

[[nodiscard]] inline bool is_utf8(std::string_view text) noexcept {
    for (std::size_t length = 0; !text.empty(); text.remove_prefix(length)) {
        length = utf8_length(text);
        if (length == 0) { return false; }
    }
    return true;
}

/// In the fewest digits that give the number back, whatever the locale.
template <class Number, class... Format>
[[nodiscard]] std::string spell_number(Number number, Format... format) {
    char digits[32];
    return {digits, std::to_chars(digits, digits + sizeof digits, number, format...).ptr};
}

/// A JSON string cannot hold bytes that are not UTF-8, so such a text becomes an array of them.
inline void write_json_text(std::string& out, std::string_view text) {
    if (is_utf8(text)) {
        out += nlohmann::json(text).dump();
        return;
    }
    const char* lead = "[";
    for (const char letter : text) {
        out +=
            std::exchange(lead, ", ") + spell_number(unsigned{static_cast<unsigned char>(letter)});
    }
    out += ']';
}

/// What JSON has no number for becomes a string. An unusual NaN is spelled with its bits.
template <class Real, class Bits>
void write_json_real(std::string& out, const void* value) {
    const Real number = read_unaligned<Real>(value);
    const Real usual_nan = std::numeric_limits<Real>::quiet_NaN();
    if (const Bits bits = read_unaligned<Bits>(value); std::isnan(number)) {
        out += bits == read_unaligned<Bits>(&usual_nan) ? "\"nan\""
                                                        : "\"nan:" + spell_number(bits, 16) + '"';
    } else if (std::isinf(number)) {
        out += number < 0 ? "\"-inf\"" : "\"inf\"";
    } else {
        out += number == 0 && std::signbit(number) ? "-0.0" : spell_number(number);
    }
}

class value_writer : pinned {
public:
    /// Appends the JSON that stands for a handle.
    using handle_writer = function_ref<void(std::string& out, entity)>;

    /// It leaves room for the nesting of a scene file around the value.
    static constexpr std::size_t most_depth = 160;

    value_writer(std::string& out, handle_writer write_handle) noexcept
        : out_{out}, write_handle_{write_handle} {}

    /// False if the value nests too deep to be read again. The deepest parts are then null.
    [[nodiscard]] bool write(const field_type& type, const void* value) {
        fits_ = true;
        write_part(type, value);
        return fits_;
    }

private:
    void write_part(const field_type& type, const void* value) {
        const scoped_count nested{depth_};
        if (depth_ > most_depth) {
            fits_ = false;
            out_ += "null";
            return;
        }
        switch (type.kind) {
        case field_kind::structure: return write_struct(type, value);
        case field_kind::array:
        case field_kind::vector: return write_list(type, value);
        case field_kind::optional: return write_optional(type, value);
        case field_kind::map: return write_map(type, value);
        case field_kind::floating:
            return type.size == sizeof(float) ? write_json_real<float, std::uint32_t>(out_, value)
                                              : write_json_real<double, std::uint64_t>(out_, value);
        default: return write_leaf(type.get(value));
        }
    }

    void write_leaf(const field_value& value) {
        if (const auto* const text = std::get_if<std::string_view>(&value)) {
            write_json_text(out_, *text);
        } else if (const auto* const handle = std::get_if<entity>(&value)) {
            write_handle_(out_, *handle);
        } else if (const auto* const flag = std::get_if<bool>(&value)) {
            out_ += *flag ? "true" : "false";
        } else if (const auto* const whole = std::get_if<std::int64_t>(&value)) {
            out_ += spell_number(*whole);
        } else if (const auto* const positive = std::get_if<std::uint64_t>(&value)) {
            out_ += spell_number(*positive);
        }
    }

    void write_struct(const field_type& type, const void* value) {
        const char* separator = "";
        out_ += '{';
        for (const field_info& each : type.fields()) {
            out_ += std::exchange(separator, ", ");
            write_json_text(out_, each.name);
            out_ += ": ";
            write_part(*each.type, each.in(value));
        }
        out_ += '}';
    }

    void write_list(const field_type& type, const void* value) {
        const char* separator = "";
        out_ += '[';
        type.read_each(value, [&](const void* /*key*/, const void* element) {
            out_ += std::exchange(separator, ", ");
            write_part(*type.element(), element);
        });
        out_ += ']';
    }

    /// An element that could be taken for none is put in brackets.
    void write_optional(const field_type& type, const void* value) {
        if (type.count(value) == 0) { out_ += "null"; }
        type.read_each(value, [&](const void* /*key*/, const void* element) {
            const std::string text = text_of(*type.element(), element);
            const bool is_unclear = text == "null" || type.element()->kind == field_kind::optional;
            out_ += is_unclear ? '[' + text + ']' : text;
        });
    }

    /// An object if the keys can be strings, and otherwise an array of pairs.
    void write_map(const field_type& type, const void* value) {
        std::vector<std::pair<std::string, std::string>> entries;
        const bool has_handle_keys = type.key()->kind == field_kind::entity;
        bool is_object = !has_handle_keys && type.key()->kind != field_kind::boolean;
        type.read_each(value, [&](const void* key, const void* element) {
            entries.emplace_back(text_of(*type.key(), key), text_of(*type.element(), element));
            is_object = is_object && !entries.back().first.starts_with('[');
        });
        if (has_handle_keys) {
            // Handles differ between worlds, so their spellings give the order. All dead ones are
            // null.
            std::sort(entries.begin(), entries.end());
            const auto same_key = [](const auto& a, const auto& b) { return a.first == b.first; };
            entries.erase(std::unique(entries.begin(), entries.end(), same_key), entries.end());
        }
        const char* separator = "";
        out_ += is_object ? '{' : '[';
        for (const auto& [key, element] : entries) {
            out_ += std::exchange(separator, ", ");
            if (is_object) {
                out_.append(key.starts_with('"') ? key : '"' + key + '"')
                    .append(": ")
                    .append(element);
            } else {
                out_.append("[").append(key).append(", ").append(element).append("]");
            }
        }
        out_ += is_object ? '}' : ']';
    }

    [[nodiscard]] std::string text_of(const field_type& type, const void* value) {
        const std::size_t start = out_.size();
        write_part(type, value);
        std::string text = out_.substr(start);
        out_.resize(start);
        return text;
    }

    std::string& out_;
    handle_writer write_handle_;
    std::uint32_t depth_ = 0;
    bool fits_ = true;
};

} // namespace tessera::detail
