// Writes the records of one section of a packet.
#pragma once

#include <tessera/replicate/detail/record_format.hpp>

namespace tessera::detail::net {

/// The ticks at which a peer is known to have had an entity as it then was. Zero for none.
struct known_ticks {
    tick base = 0;
    tick earlier = 0;
};

class record_writer : pinned {
public:
    /// A section has either the `owner_only` types or the others.
    record_writer(memory_resource& memory, const travelling_types& types, const value_table& values,
                  bool for_owner) noexcept
        : out{memory}, types_{types}, values_{values}, for_owner_{for_owner}, shape_{memory},
          last_shape_{memory}, chosen_{memory}, orders_{memory} {}

    /// After going back in it, only `finish` may follow.
    section_writer out;

    void start(tick now) {
        out.go_back({});
        now_ = now;
        last_slot_ = -1;
        last_shape_.reset(record_kind::update);
        orders_.reset(types_);
    }

    /// Writes what has changed since `known`, and returns false if nothing has.
    bool write(std::uint32_t slot, entity handle, const kept_value* list, known_ticks known) {
        const bool is_whole = known.base == 0 && !for_owner_;
        shape_.reset(is_whole ? record_kind::whole : record_kind::update);
        chosen_.clear();
        for (const kept_value* value = list; value != nullptr; value = value->next) {
            if (value->changed > known.base && types_[value->type].owner_only == for_owner_ &&
                (known.base != 0 || value->state != presence::absent)) {
                choose(*value, known);
            }
        }
        if (chosen_.empty() && !is_whole) { return false; }
        write_head(slot);
        if (is_whole) { out.write_number(handle.generation() - 1); }
        for (const chosen_value& each : chosen_) { write_value(each); }
        return true;
    }

    void write_gone(std::uint32_t slot) {
        shape_.reset(record_kind::gone);
        write_head(slot);
    }

    /// The bytes that the section would have if it were finished now.
    [[nodiscard]] std::size_t size() const noexcept { return out.size(slot_order + 1); }
    /// Whether it is certainly too large. It is quicker to ask than `size`.
    [[nodiscard]] bool is_over(std::size_t room) const noexcept {
        return out.here().words * 8 + out.here().bytes > room;
    }
    void finish() { out.write_number(0, slot_order); }

private:
    struct chosen_value {
        const kept_value* value;
        prediction from;
        predictor past;
    };

    void choose(const kept_value& value, known_ticks known) {
        chosen_value& chosen = *chosen_.extend(1) = {&value, prediction::zero, {}};
        if (!types_[value.type].rounded.empty()) { choose_prediction(chosen, known); }
        shape_.parts.push_back({value.type, value.state, chosen.from});
    }

    void choose_prediction(chosen_value& chosen, known_ticks known) {
        const auto fields_at = [&](tick when) {
            return when != 0 && now_ - when <= remembered_ticks
                       ? values_.fields_at(*chosen.value, when)
                       : nullptr;
        };
        chosen.past = {fields_at(known.base), fields_at(known.earlier), now_ - known.base,
                       known.base - known.earlier};
        if (chosen.past.at_base == nullptr) { return; }
        chosen.from = prediction::unmoved;
        shape_.base_age = chosen.past.base_age;
        if (chosen.past.at_earlier == nullptr) { return; }
        chosen.from = prediction::linear;
        shape_.earlier_age = chosen.past.earlier_age;
    }

    void write_head(std::uint32_t slot) {
        const std::int64_t step = slot - std::exchange(last_slot_, slot);
        if (step < 0) { out.write_number(step_back, slot_order); }
        out.write_number(static_cast<std::uint64_t>(step < 0 ? -step : step + step_back),
                         slot_order);
        const bool repeats = shape_ == last_shape_;
        out.write_bits(repeats ? 1 : 0, 1);
        if (repeats) { return; }
        write_shape();
        std::swap(shape_, last_shape_);
    }

    void write_shape() {
        out.write_bits(static_cast<std::uint8_t>(shape_.kind), 2);
        if (shape_.kind == record_kind::gone) { return; }
        out.write_number(shape_.base_age);
        if (shape_.base_age != 0) { out.write_number(shape_.earlier_age); }
        std::uint32_t passed = 0;
        for (const record_shape::part each : shape_.parts) {
            out.write_number(each.type + 1U - std::exchange(passed, each.type + 1U));
            out.write_bits(static_cast<std::uint8_t>(each.state), 2);
            if (each.state != presence::absent && !types_[each.type].rounded.empty()) {
                out.write_bits(static_cast<std::uint8_t>(each.from), 2);
            }
        }
        out.write_number(0);
    }

    void write_value(const chosen_value& chosen) {
        if (chosen.value->state == presence::absent) { return; }
        const travelling_type& type = types_[chosen.value->type];
        for (std::size_t field = 0; field < type.rounded.size(); ++field) {
            const std::uint64_t coded = fold_sign(steps_in(chosen.value->bytes().data(), field) -
                                                  chosen.past.predict(chosen.from, field));
            adaptive_order& code = orders_.of(type, field, chosen.from);
            out.write_number(coded, code.order());
            code.note(coded);
        }
        const byte_span rest = chosen.value->bytes().subspan(type.rounded_bytes());
        if (type.size == varying_size) { out.write_number(rest.size(), size_order); }
        out.write_bytes(rest);
    }

    const travelling_types& types_;
    const value_table& values_;
    bool for_owner_;
    tick now_ = 0;
    std::int64_t last_slot_ = -1;
    record_shape shape_;
    record_shape last_shape_;
    buffer<chosen_value> chosen_;
    field_orders orders_;
};

} // namespace tessera::detail::net
