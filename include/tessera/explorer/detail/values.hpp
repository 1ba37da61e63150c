// A component's value as the page shows it: as one line, or as a list of fields with paths.
#pragma once

#include <tessera/explorer/detail/catalogue.hpp>
#include <tessera/fields/detail/values.hpp>

namespace tessera::detail::exploring {

/// Null if the schema does not know the type field by field.
[[nodiscard]] inline const field_type* fields_of(const named_type& named) noexcept {
    return named.saved != nullptr ? named.saved->fields : nullptr;
}

/// Whether there is a default value to give an entity.
[[nodiscard]] inline bool can_add(const named_type& named) noexcept {
    return fields_of(named) != nullptr || named.type->size == 0;
}

/// A field that has no parts. A number has just the digits that it takes to read it back.
[[nodiscard]] inline std::string leaf_text(const field_type& type, const void* value) {
    const auto digits = [](auto number) {
        char text[32];
        return std::string{text, std::to_chars(text, std::end(text), number).ptr};
    };
    const auto write = [&]<class T>(T found) -> std::string {
        if constexpr (std::is_same_v<T, bool>) {
            return found ? "true" : "false";
        } else if constexpr (std::is_same_v<T, double>) {
            return type.size == sizeof(float) ? digits(static_cast<float>(found)) : digits(found);
        } else if constexpr (std::is_integral_v<T>) {
            return digits(found);
        } else if constexpr (std::is_same_v<T, entity>) {
            return found ? handle_text(found) : "";
        } else if constexpr (std::is_same_v<T, std::string_view>) {
            return std::string{found};
        } else {
            return "";
        }
    };
    return std::visit(write, type.get(value));
}

/// Calls `visit(name, type, part)` for the fields of a struct or the elements of a container, until
/// it returns false. An element's name is its key or its position.
template <class Void, class Visitor>
void for_each_part(const field_type& type, Void* value, const Visitor& visit) {
    for (const field_info& each : type.fields()) {
        if (!visit(std::string{each.name}, *each.type, each.in(value))) { return; }
    }
    bool goes_on = true;
    std::size_t position = 0;
    const auto visit_element = [&](const void* key, Void* element) {
        goes_on = goes_on && visit(key ? leaf_text(*type.key(), key) : std::to_string(position++),
                                   *type.element(), element);
    };
    if constexpr (std::is_const_v<Void>) {
        type.read_each(value, visit_element);
    } else {
        type.write_each(value, visit_element);
    }
}

/// One step of a JSON Pointer, with its slash.
[[nodiscard]] inline std::string path_step(const std::string& name) {
    return (page_json::json_pointer{} / name).to_string();
}

inline constexpr std::size_t most_line_bytes = 200;

inline void append_value(std::string& line, const field_type& type, const void* value) {
    if (is_leaf(type.kind)) {
        const std::string text = leaf_text(type, value).substr(0, most_line_bytes);
        line += type.kind == field_kind::string ? text_of_json(text) : text.empty() ? "null" : text;
        return;
    }
    const bool has_names = type.kind == field_kind::structure || type.kind == field_kind::map;
    const char* separator = "";
    line += has_names ? '{' : '[';
    for_each_part(type, value,
                  [&](const std::string& name, const field_type& of, const void* part) {
                      line += std::exchange(separator, ", ");
                      if (line.size() > most_line_bytes) {
                          line += "...";
                          return false;
                      }
                      append_value(line.append(has_names ? name + ": " : ""), of, part);
                      return true;
                  });
    line += has_names ? '}' : ']';
}

/// A type whose fields are not known shows its size and, if they hold its value, its first bytes.
[[nodiscard]] inline std::string line_of(const named_type& named, const void* value) {
    const component_type& type = *named.type;
    if (type.size == 0) { return ""; }
    if (is_same_type(type, type_of<name>)) {
        return std::string{static_cast<const name*>(value)->text()};
    }
    std::string line;
    if (fields_of(named) != nullptr) {
        append_value(line, *fields_of(named), value);
        return line;
    }
    line = std::to_string(type.size) + " bytes";
    if (type.move != nullptr || type.destroy != nullptr) { return line; }
    line += ':';
    for (const std::byte each : std::span{static_cast<const std::byte*>(value), type.size}) {
        if (line.size() > most_line_bytes) { return line + " ..."; }
        const auto number = std::to_integer<unsigned>(each);
        line += {' ', "0123456789abcdef"[number / 16], "0123456789abcdef"[number % 16]};
    }
    return line;
}

[[nodiscard]] inline page_json show_value(const named_type& named, const void* value) {
    return {{"text", line_of(named, value)}};
}

/// Lists the fields of one value, depth first. A container is listed by its length, before its
/// elements, of which only the first few are.
class field_list : pinned {
public:
    field_list(const catalogue& names, const field_type& type, const void* value) : names_{names} {
        add("", type, value);
    }

    page_json fields = page_json::array();

private:
    static constexpr std::size_t most_fields = 512;
    static constexpr std::size_t most_elements = 64;

    void add(const std::string& path, const field_type& type, const void* value) {
        if (is_leaf(type.kind)) { return add_leaf(path, type, value); }
        const bool is_struct = type.kind == field_kind::structure;
        if (!is_struct && (type.kind != field_kind::array || type.count(value) > most_elements)) {
            fields.push_back(
                {{"path", path}, {"kind", "length"}, {"text", std::to_string(type.count(value))}});
        }
        std::size_t listed = 0;
        for_each_part(
            type, value, [&](const std::string& name, const field_type& of, const void* part) {
                add(path + path_step(name), of, part);
                return fields.size() < most_fields && (is_struct || ++listed < most_elements);
            });
    }

    void add_leaf(const std::string& path, const field_type& type, const void* value) {
        page_json& field = fields.emplace_back(
            page_json{{"path", path}, {"kind", "number"}, {"text", leaf_text(type, value)}});
        if (type.kind == field_kind::boolean) { field["kind"] = "boolean"; }
        if (type.kind == field_kind::string) { field["kind"] = "text"; }
        for (const enumerator& each : type.enumerators()) {
            field["kind"] = "enum";
            field["choices"].push_back(each.name);
        }
        if (type.kind != field_kind::entity) { return; }
        field["kind"] = "entity";
        if (const entity named = std::get<entity>(type.get(value))) {
            field["entity"] = names_.mention(named);
            field["alive"] = names_.source.alive(named);
        }
    }

    const catalogue& names_;
};

} // namespace tessera::detail::exploring
