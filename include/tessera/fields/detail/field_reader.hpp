// Reads values that lie as a save's layout says into a type as it is today, trusting no byte.
#pragma once

#include <tessera/fields/detail/conversion.hpp>

namespace tessera::detail {

/// For each of a stored struct's fields, today's field that it goes to, or null. A name that a
/// field has given up goes with that field, unless the file has its new name too.
inline void match_fields(const stored_type& stored, const field_type& today,
                         std::pmr::vector<const field_info*>& targets) {
    targets.assign(stored.fields.size(), nullptr);
    const auto unclaimed = [&](auto is_sought) {
        std::size_t at = 0;
        while (at < targets.size() &&
               (targets[at] != nullptr || !is_sought(stored.fields[at].name))) {
            ++at;
        }
        return at;
    };
    const auto is_matched = [&](const field_info& each) {
        return std::find(targets.begin(), targets.end(), &each) != targets.end();
    };
    const auto namesake_of = [&](const field_info& each) {
        return unclaimed([&](std::string_view name) { return name == each.name; });
    };
    // One renaming can take away the name of another field, which then looks for its former one.
    for (bool has_changed = true; std::exchange(has_changed, false);) {
        for (const field_info& each : today.fields()) {
            if (is_matched(each) || namesake_of(each) != targets.size()) { continue; }
            const std::size_t at =
                unclaimed([&](std::string_view name) { return each.was_called(name); });
            if (at == targets.size()) { continue; }
            targets[at] = &each;
            has_changed = true;
        }
    }
    for (const field_info& each : today.fields()) {
        if (const std::size_t at = namesake_of(each); at != targets.size()) { targets[at] = &each; }
    }
}

/// Reading changes nothing in it, so threads may share one.
class field_reader {
public:
    /// It borrows the layout.
    field_reader(const stored_layout& layout, const field_type& type, memory_resource& memory)
        : layout_{layout}, steps_{&memory}, latest_steps_{layout.types.size(), none, &memory} {
        step_for(layout.root, &type);
        for (std::size_t at = 0; at < steps_.size(); ++at) { plan(at); }
    }

    /// Reads over a default value. On failure it gives the rest of a sentence about the type.
    [[nodiscard]] bool read(byte_reader& in, void* value, std::string& complaint) const {
        reading state{in, {}, {}};
        if (read(0, value, state, 0) && !in.failed()) { return true; }
        if (in.failed()) { state.found = "too few bytes"; }
        complaint = "has " + state.found;
        if (!state.path.empty()) {
            complaint += " in its field \"" + state.path.substr(state.path[0] == '.' ? 1 : 0) + '"';
        }
        complaint += state.reason;
        return false;
    }

private:
    static constexpr std::uint32_t none = ~std::uint32_t{0};

    struct planned_field {
        std::uint32_t step;
        const field_info* target; ///< null if the field is gone
    };

    /// How one stored type is read into one type of today.
    struct step {
        const stored_type* stored;
        const field_type* type; ///< null if the value is skipped
        std::uint32_t sibling;  ///< another step for the same stored type
        std::pmr::vector<planned_field> fields;
        std::uint32_t element = none;
        std::uint32_t key = none;
    };

    struct reading {
        byte_reader& in;
        std::string found; ///< what is wrong, once something is
        std::string path;
        std::string reason{};

        bool reject(std::string what, std::string_view why = {}, std::string_view detail = {}) {
            found = std::move(what);
            reason.append(why).append(detail);
            return false;
        }
    };

    [[nodiscard]] static bool is_sequence_kind(field_kind kind) noexcept {
        return kind >= field_kind::array && kind <= field_kind::optional;
    }
    /// Whether a plain value has become an optional one.
    [[nodiscard]] static bool wraps(const step& how) noexcept {
        return how.type != nullptr && how.type->kind == field_kind::optional &&
               how.stored->kind != field_kind::optional;
    }

    std::uint32_t step_for(std::uint32_t position, const field_type* type) {
        std::uint32_t& latest = latest_steps_[position];
        for (std::uint32_t at = latest; at != none; at = steps_[at].sibling) {
            if (steps_[at].type == type) { return at; }
        }
        steps_.push_back({&layout_.types[position], type, latest,
                          std::pmr::vector<planned_field>{steps_.get_allocator()}});
        return latest = static_cast<std::uint32_t>(steps_.size() - 1);
    }

    /// `step_for` moves the steps, so none is held across a call of it.
    void plan(std::size_t at) {
        const stored_type& stored = *steps_[at].stored;
        const field_type* const type = steps_[at].type;
        if (wraps(steps_[at])) {
            const auto position = static_cast<std::uint32_t>(&stored - layout_.types.data());
            const std::uint32_t element = step_for(position, type->element());
            steps_[at].element = element;
        } else if (stored.kind == field_kind::structure) {
            std::pmr::vector<const field_info*> targets{stored.fields.size(), nullptr,
                                                        steps_.get_allocator()};
            if (type != nullptr) { match_fields(stored, *type, targets); }
            for (std::size_t i = 0; i < targets.size(); ++i) {
                const std::uint32_t part = step_for(
                    stored.fields[i].type, targets[i] != nullptr ? targets[i]->type : nullptr);
                steps_[at].fields.push_back({part, targets[i]});
            }
        } else if (!is_leaf(stored.kind)) {
            const std::uint32_t element =
                step_for(stored.element, type != nullptr ? type->element() : nullptr);
            const std::uint32_t key = stored.kind == field_kind::map
                                          ? step_for(stored.key, type ? type->key() : nullptr)
                                          : none;
            steps_[at].element = element;
            steps_[at].key = key;
        }
    }

    [[nodiscard]] static bool can_become(field_kind stored, field_kind today) noexcept {
        return stored == today || (stored < field_kind::entity && today < field_kind::entity) ||
               (is_sequence_kind(stored) && is_sequence_kind(today));
    }

    bool read(std::uint32_t at, void* value, reading& state, int depth) const {
        const step& how = steps_[at];
        const field_kind kind = how.stored->kind;
        if (state.in.failed()) { return false; }
        if (depth > most_nested_values) { return state.reject("values nested more than 512 deep"); }
        if (how.type == nullptr && how.stored->has_fixed_size) {
            state.in.read_bytes(how.stored->least_bytes);
            return true;
        }
        if (wraps(how)) {
            return how.type->append(
                value, [&](void* held) { return read(how.element, held, state, depth + 1); });
        }
        if (how.type != nullptr && !can_become(kind, how.type->kind)) {
            return state.reject(std::string{word_for(kind)}, ", which is now ",
                                word_for(how.type->kind));
        }
        if (is_leaf(kind)) { return read_leaf(how, value, state); }
        return kind == field_kind::structure ? read_fields(how, value, state, depth + 1)
                                             : read_elements(how, value, state, depth + 1);
    }

    bool read_leaf(const step& how, void* value, reading& state) const {
        const stored_type& stored = *how.stored;
        field_value found;
        if (stored.kind == field_kind::string) {
            found = state.in.read_string();
            if (how.type == nullptr || how.type->set(value, found)) { return true; }
        } else {
            const std::byte* const bytes = state.in.read_bytes(stored.size).data();
            if (state.in.failed()) { return false; }
            if (stored.kind == how.type->kind && stored.size == how.type->size &&
                stored.kind != field_kind::boolean && stored.kind != field_kind::enumeration) {
                std::memcpy(value, bytes, stored.size);
                return true;
            }
            found = read_stored_number(layout_, stored, bytes, *how.type);
            if (write_converted(*how.type, value, found)) { return true; }
        }
        return state.reject("the value " + text_of(found), ", which does not fit in ",
                            how.type->name);
    }

    bool read_fields(const step& how, void* value, reading& state, int depth) const {
        for (std::size_t i = 0; i < how.fields.size(); ++i) {
            const auto& [part, target] = how.fields[i];
            state.in.read_bytes(how.stored->fields[i].gap);
            if (!read(part, target != nullptr ? target->in(value) : nullptr, state, depth)) {
                const std::string_view name =
                    target != nullptr ? target->name : how.stored->fields[i].name.substr(0, 80);
                state.path.insert(0, name).insert(0, 1, '.');
                return false;
            }
        }
        state.in.read_bytes(how.stored->size);
        return true;
    }

    bool read_elements(const step& how, void* value, reading& state, int depth) const {
        const auto least = static_cast<std::size_t>(steps_[how.element].stored->least_bytes);
        const std::size_t count =
            has_count(how.stored->kind) ? state.in.read_count(least) : how.stored->size;
        if (how.type != nullptr && !make_room(*how.type, value, count)) {
            return state.reject(std::to_string(count) + " elements", ", which do not fit in ",
                                how.type->name);
        }
        for (std::size_t i = 0; i < count; ++i) {
            if (read_element(how, value, i, state, depth)) { continue; }
            if (how.stored->kind != field_kind::optional) {
                state.path.insert(0, '[' + std::to_string(i) + ']');
            }
            return false;
        }
        return how.type == nullptr || how.key == none || how.type->count(value) == count ||
               state.reject("keys that have become equal");
    }

    /// An optional that stays full keeps its default, for the fields that the file lacks.
    static bool make_room(const field_type& type, void* value, std::size_t count) {
        if (type.kind == field_kind::array) { return count <= type.count(value); }
        if (type.kind != field_kind::optional || count == 0) { type.clear(value); }
        return type.kind != field_kind::optional || count <= 1;
    }

    bool read_element(const step& how, void* value, std::size_t position, reading& state,
                      int depth) const {
        const auto fill = [&](void* element) { return read(how.element, element, state, depth); };
        const auto fill_key = [&](void* key) { return read(how.key, key, state, depth); };
        if (how.type == nullptr) { return (how.key == none || fill_key(nullptr)) && fill(nullptr); }
        if (how.type->kind == field_kind::array) {
            return fill(static_cast<std::byte*>(value) + position * how.type->element()->size);
        }
        return how.key == none ? how.type->append(value, fill)
                               : how.type->insert(value, fill_key, fill);
    }

    const stored_layout& layout_;
    std::pmr::vector<step> steps_;                 ///< the first is for the whole value
    std::pmr::vector<std::uint32_t> latest_steps_; ///< by position in the layout
};

} // namespace tessera::detail
