// Reads and checks all the records of a packet, before any is applied.
#pragma once

#include <tessera/replicate/detail/record_format.hpp>

#include <algorithm>

namespace tessera::detail::net {

struct read_record {
    std::uint32_t slot;
    std::uint32_t generation; ///< of a whole record
    record_kind kind;
    bool for_owner;
    std::size_t first_value;
    std::size_t value_count;
};

class record_reader : pinned {
public:
    /// Finds the values that the client has for a slot. Null if it has no entity there.
    using slot_finder = function_ref<kept_value* const*(std::uint32_t)>;

    record_reader(memory_resource& memory, travelling_types& types,
                  const value_table& values) noexcept
        : types_{types}, table_{values}, shape_{memory}, orders_{memory}, records_{memory},
          values_{memory}, bytes_{memory} {}

    /// Reads the two sections that `in` holds. Returns what is wrong with them, or null.
    [[nodiscard]] const char* read(byte_reader& in, tick now, slot_finder find) {
        records_.clear();
        values_.clear();
        bytes_.clear();
        now_ = now;
        fault_ = nullptr;
        for (const bool for_owner : {false, true}) {
            section_reader section{in};
            read_section(section, for_owner, find);
            expect(section, section.is_used_up(), "a section has the wrong length");
            if (fault_ != nullptr) { return fault_; }
        }
        return in.remaining() != 0 ? "it has bytes left over" : check_slots(find);
    }

    /// By slot. The record for an entity's owner follows the other.
    [[nodiscard]] slice<const read_record> records() const noexcept { return records_.view(); }

    template <class Visitor>
    void for_each_value(const read_record& of, Visitor visit) const {
        for (const read_value& each : values_.view().subspan(of.first_value, of.value_count)) {
            visit(value_table::change{each.type, types_[each.type].rounded.size(), each.state,
                                      bytes_.view().subspan(each.first_byte, each.size)});
        }
    }

private:
    struct read_value {
        std::uint32_t type;
        presence state;
        std::size_t first_byte;
        std::size_t size;
    };

    /// Keeps the first fault. Returns whether there has been none.
    bool expect(section_reader& in, bool holds, const char* fault) noexcept {
        if (fault_ == nullptr && (in.failed() || !holds)) {
            fault_ = in.failed() ? "it ends in the middle of a record" : fault;
            in.fail();
        }
        return fault_ == nullptr;
    }

    void read_section(section_reader& in, bool for_owner, slot_finder find) {
        shape_.reset(record_kind::update);
        orders_.reset(types_);
        const std::int64_t slot_limit = std::int64_t{types_.size()} + first_pending_index;
        std::int64_t slot = -1;
        while (const std::uint64_t step = in.read_number(slot_order)) {
            slot += step == step_back ? -static_cast<std::int64_t>(in.read_number(slot_order))
                                      : static_cast<std::int64_t>(step - step_back);
            if (!expect(in, slot >= 0 && slot < slot_limit, "a slot is out of range")) { return; }
            if (in.read_bits(1) == 0) { read_shape(in, for_owner); }
            if (!in.failed()) { read_one(in, static_cast<std::uint32_t>(slot), for_owner, find); }
        }
    }

    void read_shape(section_reader& in, bool for_owner) {
        const std::uint64_t kind = in.read_bits(2);
        expect(in, kind <= (for_owner ? 0 : 2), "a record is of no known kind");
        shape_.reset(static_cast<record_kind>(kind));
        if (shape_.kind == record_kind::gone) { return; }
        shape_.base_age = in.read_number();
        shape_.earlier_age = shape_.base_age != 0 ? in.read_number() : 0;
        expect(in, shape_.base_age + shape_.earlier_age <= smaller(remembered_ticks, now_),
               "a record builds on too old a tick");
        std::uint64_t passed = 0;
        while (const std::uint64_t step = in.read_number()) {
            passed += step;
            if (!expect(in, passed <= types_.size(), "a type is out of range")) { return; }
            const auto type = static_cast<std::uint16_t>(passed - 1);
            const std::uint64_t state = in.read_bits(2);
            const std::uint64_t from =
                state != 0 && !types_[type].rounded.empty() ? in.read_bits(2) : 0;
            const unsigned known = shape_.base_age == 0 ? 0 : shape_.earlier_age == 0 ? 1 : 2;
            expect(in, state <= 2 && from <= known && types_[type].owner_only == for_owner,
                   "a value is in no known form");
            shape_.parts.push_back(
                {type, static_cast<presence>(state), static_cast<prediction>(from)});
        }
    }

    void read_one(section_reader& in, std::uint32_t slot, bool for_owner, slot_finder find) {
        const std::uint64_t generation =
            shape_.kind == record_kind::whole ? in.read_number() + 1 : 0;
        expect(in, generation <= 0xFFFFFFFFU, "a generation is out of range");
        records_.push_back({slot, static_cast<std::uint32_t>(generation), shape_.kind, for_owner,
                            values_.size(), shape_.parts.size()});
        for (const record_shape::part part : shape_.parts) {
            const travelling_type& type = types_[part.type];
            const bool suits = !types_.is_resource_slot(slot) ||
                               (part.type == slot && type.kind == type_kind::value);
            if (!expect(in, suits, "a resource has another's type")) { return; }
            const std::size_t first = bytes_.size();
            if (part.state != presence::absent) {
                read_rounded(in, part, part.from != prediction::zero ? find(slot) : nullptr);
                bytes_.append(in.read_bytes(type.size == varying_size ? in.read_number(size_order)
                                                                      : type.size));
                expect(in, !in.failed() && types_.is_valid(type, bytes_.view().subspan(first)),
                       "a value was rejected by its type");
            }
            values_.push_back({part.type, part.state, first, bytes_.size() - first});
        }
    }

    void read_rounded(section_reader& in, record_shape::part part, kept_value* const* list) {
        predictor past{.base_age = shape_.base_age, .earlier_age = shape_.earlier_age};
        if (const kept_value* const held = list != nullptr ? find_in(*list, part.type) : nullptr) {
            past.at_base = table_.fields_at(*held, now_ - past.base_age);
            past.at_earlier = table_.fields_at(*held, now_ - past.base_age - past.earlier_age);
        }
        const bool has_past = past.at_base != nullptr &&
                              (past.at_earlier != nullptr || part.from != prediction::linear);
        expect(in, has_past || part.from == prediction::zero,
               "a value builds on one that this client never had");

        const travelling_type& type = types_[part.type];
        for (std::size_t field = 0; field < type.rounded.size() && !in.failed(); ++field) {
            adaptive_order& code = orders_.of(type, field, part.from);
            const std::uint64_t coded = in.read_number(code.order());
            code.note(coded);
            const steps value = past.predict(part.from, field) + unfold_sign(coded);
            expect(in, is_valid_steps(value), "a rounded field is out of range");
            bytes_.append(std::as_bytes(std::span{&value, 1}));
        }
    }

    [[nodiscard]] const char* check_slots(slot_finder find) {
        std::sort(records_.begin(), records_.end(), [](const read_record& a, const read_record& b) {
            return std::pair{a.slot, a.for_owner} < std::pair{b.slot, b.for_owner};
        });
        const read_record* last = nullptr;
        for (const read_record& each : records_) {
            const bool follows = last != nullptr && last->slot == each.slot;
            if (follows && (last->for_owner == each.for_owner || last->kind == record_kind::gone)) {
                return "two records contradict each other";
            }
            if (!follows && each.kind == record_kind::update && find(each.slot) == nullptr) {
                return "it updates an entity that this client never had";
            }
            last = &each;
        }
        return nullptr;
    }

    travelling_types& types_;
    const value_table& table_;
    tick now_ = 0;
    const char* fault_ = nullptr;
    record_shape shape_;
    field_orders orders_;
    buffer<read_record> records_;
    buffer<read_value> values_;
    buffer<std::byte> bytes_;
};

} // namespace tessera::detail::net
