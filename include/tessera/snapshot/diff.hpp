// Where two worlds first differ.
#pragma once

#include <tessera/snapshot/checksum.hpp>

namespace tessera {

/// What kind of thing differs between two worlds.
enum class difference_kind : std::uint8_t {
    none,         ///< the worlds are the same
    entity,       ///< it is alive in only one
    component,    ///< the entity has it in only one
    value,        ///< of the entity's component
    enabled,      ///< the component or, if none is named, the entity is switched off in only one
    resource,     ///< it is set in only one, or has another value
    order,        ///< the first world iterates over the entity where the second has another
    next_handles, ///< they will give different handles to new entities
};

/// The result of `diff`.
struct difference {
    difference_kind kind = difference_kind::none; ///< what differs
    tessera::entity entity{};                     ///< null if none is concerned
    std::string component{}; ///< its name in the schema; empty if none is concerned
    std::string message{};   ///< the same as a sentence

    /// Whether the worlds differ.
    explicit operator bool() const noexcept { return kind != difference_kind::none; }
};

namespace detail {

class world_diff : pinned {
public:
    world_diff(const schema_pass& a, const schema_pass& b)
        : a_{a}, b_{b}, encoder_{a.state.memory}, bytes_a_{&a.state.memory},
          bytes_b_{&a.state.memory}, types_{a.state.memory} {
        for (const saved_type& saved : a.types.types) {
            types_.push_back({&saved, a.id_of(saved), b.id_of(saved)});
        }
    }

    [[nodiscard]] difference find() {
        const std::size_t slots_a = a_.state.entities.records.size();
        const std::size_t slots_b = b_.state.entities.records.size();
        for (std::uint32_t slot = 0; slot < larger(slots_a, slots_b); ++slot) {
            if (difference found = in_slot(slot)) { return found; }
        }
        for (const compared_type& type : types_) {
            const void* const in_a = a_.resource(*type.saved);
            const void* const in_b = b_.resource(*type.saved);
            if ((in_a == nullptr) != (in_b == nullptr) ||
                (in_a != nullptr && !are_equal(*type.saved, in_a, in_b))) {
                return report(difference_kind::resource, {}, type.saved, "differs as a resource");
            }
        }
        if (difference found = in_order()) { return found; }
        if (slots_a != slots_b || !have_same_free_list()) {
            return report(difference_kind::next_handles, {}, nullptr, "the next handles differ");
        }
        return {};
    }

private:
    struct compared_type {
        const saved_type* saved;
        component_id in_a;
        component_id in_b;
    };

    static difference report(difference_kind kind, entity handle, const saved_type* saved,
                             const char* complaint) {
        difference found{kind, handle, saved != nullptr ? saved->name : std::string{}, {}};
        if (saved != nullptr) { found.message = '"' + saved->name + (handle ? "\" of " : "\" "); }
        if (handle) {
            char text[32];
            message_part{handle}.print(text, sizeof text);
            found.message.append(text).append(" ");
        }
        found.message += complaint;
        return found;
    }

    static entity occupant(const entity_table& table, std::uint32_t slot) noexcept {
        if (slot >= table.records.size()) { return {}; }
        const entity handle{slot, table.records[slot].generation};
        return table.find(handle) != nullptr ? handle : entity{};
    }

    difference in_slot(std::uint32_t slot) {
        const entity handle = occupant(a_.state.entities, slot);
        if (const entity other = occupant(b_.state.entities, slot); other != handle) {
            return report(difference_kind::entity, handle ? handle : other, nullptr,
                          handle ? "is only in the first world" : "is only in the second world");
        }
        if (!handle) { return {}; }
        const location a = a_.state.locate(handle);
        const location b = b_.state.locate(handle);
        const char* const switched = "is disabled in only one world";
        if (a.home->columns()->is_disabled(a.row) != b.home->columns()->is_disabled(b.row)) {
            return report(difference_kind::enabled, handle, nullptr, switched);
        }
        for (const compared_type& type : types_) {
            const column* const in_a = a.find(type.in_a);
            const column* const in_b = b.find(type.in_b);
            if (in_a == nullptr && in_b == nullptr) { continue; }
            if (in_a == nullptr || in_b == nullptr) {
                return report(difference_kind::component, handle, type.saved,
                              in_b == nullptr ? "is only in the first world"
                                              : "is only in the second world");
            }
            if (!are_equal(*type.saved, in_a->value(a.row), in_b->value(b.row))) {
                return report(difference_kind::value, handle, type.saved, "has another value");
            }
            if (in_a->is_disabled(a.row) != in_b->is_disabled(b.row)) {
                return report(difference_kind::enabled, handle, type.saved, switched);
            }
        }
        return {};
    }

    bool are_equal(const saved_type& saved, const void* a, const void* b) {
        require_comparable(saved);
        bytes_a_.clear();
        bytes_b_.clear();
        encoder_.write(saved, a, bytes_a_);
        encoder_.write(saved, b, bytes_b_);
        const std::size_t size = bytes_a_.bytes().size();
        return size == bytes_b_.bytes().size() &&
               (size == 0 ||
                std::memcmp(bytes_a_.bytes().data(), bytes_b_.bytes().data(), size) == 0);
    }

    /// Both have the same entities.
    [[nodiscard]] difference in_order() const {
        const auto order_of = [this](const store& data) {
            buffer<entity> order{a_.state.memory};
            for_each_filled_column(data, entity_column_id, [&](const chunk& home, const column&) {
                order.append({home.entities(), home.size});
            });
            return order;
        };
        const buffer<entity> a = order_of(a_.state);
        const buffer<entity> b = order_of(b_.state);
        for (std::size_t i = 0; i < a.size(); ++i) {
            if (a[i] != b[i]) {
                return report(difference_kind::order, a[i], nullptr,
                              "is iterated in another place");
            }
        }
        return {};
    }

    [[nodiscard]] bool have_same_free_list() const noexcept {
        free_list_walk a{a_.state.entities};
        free_list_walk b{b_.state.entities};
        while (const entity next = a.next()) {
            if (next != b.next()) { return false; }
        }
        return !b.next();
    }

    const schema_pass& a_;
    const schema_pass& b_;
    value_encoder encoder_;
    byte_writer bytes_a_;
    byte_writer bytes_b_;
    buffer<compared_type> types_;
};

} // namespace detail

/// The first difference in all that `checksum` covers: by entity index and then component name,
/// and after those in the resources, the order of iteration and the next handles.
[[nodiscard]] inline difference diff(const world& first, const world& second, const schema& types) {
    const detail::schema_pass a{first, types, "compared worlds"};
    const detail::schema_pass b{second, types, "compared worlds"};
    return detail::world_diff{a, b}.find();
}

} // namespace tessera
