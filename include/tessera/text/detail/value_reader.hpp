// Reads JSON into a described value.
#pragma once

#include <tessera/text/detail/nearest_name.hpp>
#include <tessera/text/detail/value_writer.hpp>

namespace tessera::detail {

/// Somebody's text as part of a message: in quotes, escaped, and cut if it is long.
[[nodiscard]] inline std::string quote_text(std::string_view text) {
    constexpr std::size_t longest = 200;
    return nlohmann::json(text.substr(0, longest))
               .dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) +
           (text.size() > longest ? "..." : "");
}

/// The end of a message, to follow what was expected.
[[nodiscard]] inline std::string but_found(const json_node& node) {
    switch (node.kind) {
    case json_kind::null: return ", not null";
    case json_kind::boolean: return node.whole != 0 ? ", not true" : ", not false";
    case json_kind::whole: return ", not " + spell_number(node.whole);
    case json_kind::negative: return ", not " + spell_number(node.negative);
    case json_kind::real: return ", not " + spell_number(node.real);
    case json_kind::string: return ", not " + quote_text(node.text());
    case json_kind::array: return ", not an array of " + spell_number(node.size);
    default: return ", not an object";
    }
}

/// The text that an array of bytes stands for. Returns false if it is no such array.
[[nodiscard]] inline bool read_json_bytes(const json_node& node, std::string& out) {
    return node.is(json_kind::array) && node.size != 0 &&
           node.all_elements([&](const json_node& each) {
               if (!each.is(json_kind::whole) || each.whole > 0xFF) { return false; }
               out += static_cast<char>(each.whole);
               return true;
           }) &&
           !is_utf8(out);
}

/// A value of JSON that holds no other, as a field takes it.
[[nodiscard]] inline field_value leaf_of(const json_node& node) noexcept {
    switch (node.kind) {
    case json_kind::boolean: return node.whole != 0;
    case json_kind::whole: return node.whole;
    case json_kind::negative: return node.negative;
    case json_kind::real: return node.real;
    case json_kind::string: return node.text();
    default: return {};
    }
}

/// Where a value is wrong, and why.
struct json_mistake {
    const json_node* node = nullptr;
    std::string field{}; ///< within the value, as ".slots[2].count"
    std::string cause{};
};

class value_reader : pinned {
public:
    /// Finds the handle that some JSON other than null stands for. Returns why it cannot, or
    /// nothing.
    using handle_reader = function_ref<std::string(const json_node&, entity& out)>;

    value_reader(memory_resource& memory, handle_reader read_handle) noexcept
        : read_handle_{read_handle}, given_{memory} {}

    /// Changes the fields that the JSON names, at any depth. It replaces a vector or a map whole.
    /// If it returns false, the value is valid but partly read.
    [[nodiscard]] bool read(const json_node& node, const field_type& type, void* value) {
        switch (type.kind) {
        case field_kind::structure: return read_struct(node, type, value);
        case field_kind::array:
        case field_kind::vector: return read_list(node, type, value);
        case field_kind::optional: return read_optional(node, type, value);
        case field_kind::map: return read_map(node, type, value);
        case field_kind::entity: return read_entity(node, type, value);
        case field_kind::string: return read_string(node, type, value);
        case field_kind::floating: return read_real(node, type, value);
        case field_kind::boolean:
            return type.set(value, leaf_of(node)) || expected("true or false", node);
        default: return read_integer(node, type, value);
        }
    }

    /// Why `read` last returned false.
    [[nodiscard]] const json_mistake& mistake() const noexcept { return mistake_; }

private:
    bool reject(const json_node& node, std::string cause) {
        mistake_ = {&node, {}, std::move(cause)};
        return false;
    }
    bool expected(const std::string& what, const json_node& node) {
        return reject(node, "expected " + what + but_found(node));
    }
    /// Adds a step to the path of the mistake, on the way out.
    bool within(const std::string& step) {
        mistake_.field.insert(0, step);
        return false;
    }

    bool read_struct(const json_node& node, const field_type& type, void* value) {
        if (!node.is(json_kind::object)) { return expected("an object with its fields", node); }
        const std::size_t first = given_.size();
        const scope_guard done{[&] { given_.set_size(first); }};
        return node.all_members([&](const json_node& key, const json_node& member) {
            const field_info* const found = type.find_field(key.text());
            if (found == nullptr) {
                nearest_name nearest{key.text()};
                for (const field_info& each : type.fields()) { nearest.offer(each.name); }
                return reject(key, "there is no field " + quote_text(key.text()) + nearest.hint());
            }
            if (contains(given_.view().subspan(first), found)) {
                return reject(key, "the field " + quote_text(found->name) + " is given twice");
            }
            given_.push_back(found);
            return read(member, *found->type, found->in(value)) ||
                   within('.' + std::string{key.text()});
        });
    }

    bool read_list(const json_node& node, const field_type& type, void* value) {
        const bool is_fixed = type.kind == field_kind::array;
        if (!node.is(json_kind::array) || (is_fixed && node.size != type.count(value))) {
            return expected(
                is_fixed ? "an array of " + spell_number(type.count(value)) : "an array", node);
        }
        type.clear(value);
        std::size_t index = 0;
        return node.all_elements([&](const json_node& each) {
            const auto fill = [&](void* element) { return read(each, *type.element(), element); };
            const std::size_t offset = index++ * type.element()->size;
            return (is_fixed ? fill(static_cast<std::byte*>(value) + offset)
                             : type.append(value, fill)) ||
                   within('[' + spell_number(index - 1) + ']');
        });
    }

    bool read_optional(const json_node& node, const field_type& type, void* value) {
        if (node.is(json_kind::null)) {
            type.clear(value);
            return true;
        }
        const field_kind inner = type.element()->kind;
        const bool has_brackets = (inner == field_kind::optional || inner == field_kind::entity) &&
                                  node.is(json_kind::array) && node.size == 1;
        return type.append(value, [&](void* element) {
            return read(has_brackets ? (&node)[1] : node, *type.element(), element);
        });
    }

    bool read_map(const json_node& node, const field_type& type, void* value) {
        type.clear(value);
        const auto read_entry = [&](const json_node& key, const json_node& element) {
            const std::size_t count = type.count(value);
            const auto fill_key = [&](void* made) { return read_key(key, *type.key(), made); };
            const auto fill = [&](void* made) {
                if (type.count(value) == count) { return reject(key, "this key is given twice"); }
                return read(element, *type.element(), made) ||
                       within('[' +
                              (key.text().empty() ? spell_number(count) : quote_text(key.text())) +
                              ']');
            };
            return type.insert(value, fill_key, fill);
        };
        if (node.is(json_kind::object)) { return node.all_members(read_entry); }
        if (!node.is(json_kind::array)) { return expected("an object", node); }
        return node.all_elements([&](const json_node& pair) {
            const json_node* const key = &pair + 1;
            return pair.is(json_kind::array) && pair.size == 2 ? read_entry(*key, key[key->nodes])
                                                               : expected("[key, value]", pair);
        });
    }

    /// The keys of an object are strings, so a number there is in quotes.
    bool read_key(const json_node& key, const field_type& type, void* value) {
        std::uint64_t positive = 0;
        std::int64_t negative = 0;
        const bool is_number = type.kind != field_kind::string &&
                               ((parse_whole(key.text(), positive) && type.set(value, positive)) ||
                                (parse_whole(key.text(), negative) && type.set(value, negative)));
        return is_number || read(key, type, value);
    }

    template <class Number>
    static bool parse_whole(std::string_view text, Number& out, int base = 10) noexcept {
        const char* const end = text.data() + text.size();
        const auto parsed = std::from_chars(end - text.size(), end, out, base);
        return parsed.ec == std::errc{} && parsed.ptr == end;
    }

    bool read_entity(const json_node& node, const field_type& type, void* value) {
        entity found;
        std::string cause = node.is(json_kind::null) ? "" : read_handle_(node, found);
        return cause.empty() ? type.set(value, found) : reject(node, std::move(cause));
    }

    bool read_string(const json_node& node, const field_type& type, void* value) {
        std::string bytes;
        if (!node.is(json_kind::string) && !read_json_bytes(node, bytes)) {
            return expected("a string", node);
        }
        return type.set(value, bytes.empty() ? node.text() : std::string_view{bytes}) ||
               expected("a name of at most 64 bytes, with no '/'", node);
    }

    bool read_integer(const json_node& node, const field_type& type, void* value) {
        // From here on, the parser may have rounded a number that has a point or an exponent.
        const bool is_exact = !node.is(json_kind::real) || std::abs(node.real) < 0x1p53;
        if (is_exact && type.set(value, leaf_of(node))) { return true; }
        if (type.kind == field_kind::enumeration) {
            nearest_name nearest{node.text()};
            for (const enumerator& each : type.enumerators()) { nearest.offer(each.name); }
            return reject(node, "expected an enumerator of " + std::string{type.name} +
                                    but_found(node) + nearest.hint());
        }
        const bool is_signed = type.kind == field_kind::signed_integer;
        const std::uint64_t most = ~std::uint64_t{0} >> (64 - 8 * type.size + (is_signed ? 1 : 0));
        return expected("a whole number from " + (is_signed ? '-' + spell_number(most + 1) : "0") +
                            " to " + spell_number(most) + (is_exact ? "" : " in plain digits"),
                        node);
    }

    bool read_real(const json_node& node, const field_type& type, void* value) {
        if (node.is(json_kind::string)) { return read_non_finite(node, type, value); }
        const bool narrows = node.is(json_kind::real) && type.size == sizeof(float);
        return type.set(value, narrows ? break_tie(node.real) : leaf_of(node)) ||
               expected("a number that fits in a " + std::string{type.name}, node);
    }

    /// The parser rounds to a double, which can lie just between two floats although the text does
    /// not, as with 7.038531e-26. The float that is spelled like the text is then the right one.
    static double break_tie(double parsed) {
        if ((read_unaligned<std::uint64_t>(&parsed) & 0x1FFFFFFFU) != 0x10000000U) {
            return parsed;
        }
        for (const double towards : {-HUGE_VAL, HUGE_VAL}) {
            const auto side = static_cast<float>(std::nextafter(parsed, towards));
            if (spell_number(side) == spell_number(parsed)) { return side; }
        }
        return parsed;
    }

    bool read_non_finite(const json_node& node, const field_type& type, void* value) {
        const std::string_view text = node.text();
        if (text == "inf" || text == "Infinity") { return type.set(value, HUGE_VAL); }
        if (text == "-inf" || text == "-Infinity") { return type.set(value, -HUGE_VAL); }
        if (text == "nan" || text == "NaN") {
            return type.set(value, std::numeric_limits<double>::quiet_NaN());
        }
        std::uint64_t bits = 0;
        if (text.starts_with("nan:") && text.size() == 4 + 2 * type.size &&
            parse_whole(text.substr(4), bits, 16)) {
            write_bits(type.size, value, bits);
            return true;
        }
        return expected(R"(a number without quotes, "inf", "-inf" or "nan")", node);
    }

    handle_reader read_handle_;
    buffer<const field_info*> given_; ///< so far, of each struct that is being read
    json_mistake mistake_;
};

} // namespace tessera::detail
