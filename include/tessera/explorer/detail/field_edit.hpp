// Changes one field of a value, in place, and nothing else in it.
#pragma once

#include <tessera/explorer/detail/request.hpp>
#include <tessera/explorer/detail/values.hpp>

namespace tessera::detail::exploring {

/// If it refuses the request, it has changed nothing.
class field_edit : pinned {
public:
    field_edit(const world& source, request& asked)
        : source_{source}, asked_{asked}, given_{asked.argument("value")},
          path_{asked.text("field")} {}

    void apply(const field_type& type, void* value) {
        if (!asked_.is_refused() && !descend(type, value, path_)) {
            asked_.refuse("There is no field \"" + path_ + "\".", 404);
        }
    }

private:
    static constexpr std::uint64_t most_added = 4096;

    /// Returns whether the field is there.
    bool descend(const field_type& type, void* value, std::string_view rest) {
        if (rest.empty()) {
            is_leaf(type.kind) ? set_leaf(type, value) : set_length(type, value);
            return true;
        }
        const std::string_view step = rest.substr(0, rest.find('/', 1));
        bool found = false;
        for_each_part(type, value, [&](const std::string& name, const field_type& of, void* part) {
            if (path_step(name) != step) { return true; }
            found = descend(of, part, rest.substr(step.size()));
            return false;
        });
        return found;
    }

    void set_leaf(const field_type& type, void* value) {
        const field_value wanted = read_given(type.kind);
        if (!asked_.is_refused() && !type.set(value, wanted)) {
            asked_.refuse(text_of_json(given_) + " does not fit the field \"" + path_ +
                          "\", whose type is " + std::string{type.name} + '.');
        }
    }

    [[nodiscard]] field_value read_given(field_kind kind) {
        if (kind == field_kind::entity) {
            return given_.is_null() ? entity{} : asked_.living("value", source_);
        }
        if (given_.is_boolean()) { return given_.get<bool>(); }
        if (given_.is_number_unsigned()) { return given_.get<std::uint64_t>(); }
        if (given_.is_number_integer()) { return given_.get<std::int64_t>(); }
        if (given_.is_number()) { return given_.get<double>(); }
        if (!given_.is_string()) { return {}; }

        const std::string_view text = given_.get_ref<const std::string&>();
        using limits = std::numeric_limits<double>;
        if (kind == field_kind::floating && text == "nan") { return limits::quiet_NaN(); }
        if (kind == field_kind::floating && text == "inf") { return limits::infinity(); }
        if (kind == field_kind::floating && text == "-inf") { return -limits::infinity(); }
        return text;
    }

    /// New elements have their default values.
    void set_length(const field_type& type, void* value) {
        if (type.kind != field_kind::vector && type.kind != field_kind::optional) {
            return asked_.refuse('"' + path_ + "\" is edited one part at a time.");
        }
        const std::uint64_t wanted = asked_.number("value");
        const std::uint64_t most =
            type.kind == field_kind::optional ? 1 : type.count(value) + most_added;
        asked_.expect(wanted <= most, "value", "a length of at most " + std::to_string(most));
        if (asked_.is_refused()) { return; }
        if (wanted < type.count(value)) { keep_first(type, value, wanted); }
        while (type.count(value) < wanted) {
            type.append(value, [](void* /*element*/) { return true; });
        }
    }

    static void keep_first(const field_type& type, void* value, std::uint64_t count) {
        const default_value kept{type, *std::pmr::new_delete_resource()};
        type.read_each(value, [&](const void* /*key*/, const void* element) {
            if (type.count(kept.get()) == count) { return; }
            type.append(kept.get(), [&](void* copy) {
                assign_fields(*type.element(), copy, element);
                return true;
            });
        });
        assign_fields(type, value, kept.get());
    }

    const world& source_;
    request& asked_;
    const page_json& given_;
    std::string path_;
};

} // namespace tessera::detail::exploring
