// Finds a part of a value by a path of field names, positions and keys.
#pragma once

#include <tessera/fields/detail/values.hpp>

#include <charconv>
#include <string>

namespace tessera::detail {

/// A key as a path has it: a text or an enumerator as it is, and a number or a handle's bits in
/// decimal.
[[nodiscard]] inline std::string key_in_path(const field_value& key) {
    if (const auto* const text = std::get_if<std::string_view>(&key)) { return std::string{*text}; }
    if (const auto* const whole = std::get_if<std::int64_t>(&key)) {
        return std::to_string(*whole);
    }
    if (const auto* const bits = std::get_if<std::uint64_t>(&key)) { return std::to_string(*bits); }
    if (const auto* const handle = std::get_if<entity>(&key)) {
        return std::to_string(handle->bits());
    }
    return std::get<bool>(key) ? "1" : "0";
}

/// Calls `visit` with the type and the address of the part, if there is one and it has no parts of
/// its own. A path goes straight through an optional. `Value` is `void` or `const void`.
template <class Value>
void follow_path(const field_type& type, Value* value, std::string_view path,
                 std::type_identity_t<function_ref<void(const field_type&, Value*)>> visit) {
    if (is_leaf(type.kind)) {
        if (path.empty()) { visit(type, value); }
        return;
    }
    if (type.kind == field_kind::structure) {
        if (path.starts_with('.')) { path.remove_prefix(1); }
        const std::string_view name = path.substr(0, path.find_first_of(".["));
        if (const field_info* const found = type.find_field(name)) {
            follow_path(*found->type, found->in(value), path.substr(name.size()), visit);
        }
        return;
    }
    std::string_view sought = "0";
    if (type.kind != field_kind::optional) {
        const std::size_t end = path.find(']');
        if (!path.starts_with('[') || end == std::string_view::npos) { return; }
        sought = path.substr(1, end - 1);
        path.remove_prefix(end + 1);
    }
    std::size_t position = 0;
    if (type.key() == nullptr) {
        const char* const last = sought.data() + sought.size();
        const auto parsed = std::from_chars(last - sought.size(), last, position);
        if (parsed.ec != std::errc{} || parsed.ptr != last) { return; }
    }
    if (const auto* const first = static_cast<const std::byte*>(type.data(value))) {
        if (position >= type.count(value)) { return; }
        Value* const element = const_cast<std::byte*>(first + position * type.element()->size);
        follow_path(*type.element(), element, path, visit);
        return;
    }
    std::size_t passed = 0;
    const auto enter = [&](const void* key, Value* element) {
        if (key != nullptr ? key_in_path(type.key()->get(key)) == sought : passed++ == position) {
            follow_path(*type.element(), element, path, visit);
        }
    };
    if constexpr (std::is_const_v<Value>) {
        type.read_each(value, enter);
    } else {
        type.write_each(value, enter);
    }
}

} // namespace tessera::detail
