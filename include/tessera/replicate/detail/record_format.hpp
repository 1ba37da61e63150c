// What the writer and the reader of records agree on. A record is all of one entity's update.
#pragma once

#include <tessera/replicate/detail/bit_stream.hpp>
#include <tessera/replicate/detail/travelling_types.hpp>

namespace tessera::detail::net {

enum class record_kind : std::uint8_t {
    update, ///< the values that changed
    whole,  ///< every value; the slot may have had another entity
    gone,   ///< the slot is empty
};

/// What the rounded fields of a value are sent as a difference from.
enum class prediction : std::uint8_t {
    zero,
    unmoved, ///< what they were at the base tick
    linear,  ///< that, moved on at the rate that they had between the earlier tick and the base
};
inline constexpr std::size_t prediction_count = 3;

/// The orders of the Golomb codes.
inline constexpr unsigned slot_order = 3;
inline constexpr unsigned size_order = 4;

/// A record starts with how far its slot is from the last, plus this, or with this and how far
/// back it is. Zero ends the list.
inline constexpr std::uint8_t step_back = 1;

/// All that a record says but its slot, its generation and its values. Neighbours mostly have the
/// same, and then it takes one bit.
struct record_shape {
    struct part {
        std::uint16_t type;
        presence state;
        prediction from;

        friend bool operator==(part, part) noexcept = default;
    };

    explicit record_shape(memory_resource& memory) noexcept : parts{memory} {}

    record_kind kind = record_kind::update;
    std::uint64_t base_age = 0;    ///< ticks from the base to the packet's; zero if unused
    std::uint64_t earlier_age = 0; ///< ticks from the earlier tick to the base; zero if unused
    buffer<part> parts;

    void reset(record_kind as) noexcept {
        kind = as;
        base_age = earlier_age = 0;
        parts.clear();
    }
    friend bool operator==(const record_shape& a, const record_shape& b) noexcept {
        bool same = a.kind == b.kind && a.base_age == b.base_age &&
                    a.earlier_age == b.earlier_age && a.parts.size() == b.parts.size();
        for (std::size_t i = 0; same && i < a.parts.size(); ++i) {
            same = a.parts[i] == b.parts[i];
        }
        return same;
    }
};

/// The rounded fields that a value had at two ticks which the client has acknowledged.
struct predictor {
    const void* at_base = nullptr;
    const void* at_earlier = nullptr;
    std::uint64_t base_age = 0;
    std::uint64_t earlier_age = 0;

    /// It uses integers alone, so that every machine gets the same.
    [[nodiscard]] steps predict(prediction from, std::size_t field) const noexcept {
        if (from == prediction::zero) { return 0; }
        const steps base = steps_in(at_base, field);
        if (from == prediction::unmoved) { return base; }
        const auto span = static_cast<steps>(earlier_age);
        const steps moved = (base - steps_in(at_earlier, field)) * static_cast<steps>(base_age);
        return base + (moved + (moved < 0 ? -span : span) / 2) / span;
    }
};

/// Chooses the order of a field's Golomb code from the widths of its last few differences.
class adaptive_order {
public:
    [[nodiscard]] unsigned order() const noexcept { return mean_ / 16; }
    void note(std::uint64_t coded) noexcept {
        const unsigned width = smaller(width_of(coded), most_number_bits - 2) * 16;
        count_ = smaller(count_ + 1, 16U);
        mean_ = (mean_ * (count_ - 1) + width) / count_;
    }

private:
    unsigned mean_ = 0; ///< in sixteenths of a bit
    unsigned count_ = 0;
};

/// One `adaptive_order` for each rounded field and prediction. Each section starts afresh.
class field_orders {
public:
    explicit field_orders(memory_resource& memory) noexcept : orders_{memory} {}

    void reset(const travelling_types& types) {
        orders_.clear();
        orders_.pad_to(types.rounded_field_count() * prediction_count, {});
    }
    [[nodiscard]] adaptive_order& of(const travelling_type& type, std::size_t field,
                                     prediction from) const noexcept {
        return orders_[(type.first_rounded + field) * prediction_count +
                       static_cast<std::size_t>(from)];
    }

private:
    buffer<adaptive_order> orders_;
};

} // namespace tessera::detail::net
