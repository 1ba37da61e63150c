// Compares two worlds, entity by entity.
#pragma once

#include <tessera/snapshot/detail/saved_form.hpp>
#include <tessera/snapshot/diff.hpp>
#include <tessera/world/detail/vacant_slots.hpp>

namespace tessera {

namespace detail {

class world_diff : pinned {
public:
    world_diff(const schema_pass& a, const schema_pass& b)
        : a_{a}, b_{b}, encoder_{a.state.memory}, bytes_a_{&a.state.memory},
          bytes_b_{&a.state.memory}, types_{a.state.memory} {}

    [[nodiscard]] difference find() {
        const std::size_t slots_a = entity_index_limit(a_.state);
        const std::size_t slots_b = entity_index_limit(b_.state);
        for (std::uint32_t slot = 0; slot < larger(slots_a, slots_b); ++slot) {
            if (difference found = in_slot(slot)) { return found; }
        }
        for (const saved_type& saved : a_.types.types) {
            if (!saved.is_compared) { continue; }
            const void* const in_a = a_.resource(saved);
            const void* const in_b = b_.resource(saved);
            if ((in_a == nullptr) != (in_b == nullptr) ||
                (in_a != nullptr && !are_equal(saved, in_a, in_b))) {
                return report(difference_kind::resource, {}, &saved, "differs as a resource");
            }
        }
        if (difference found = in_order()) { return found; }
        if (slots_a != slots_b || !have_same_free_list()) {
            return report(difference_kind::next_handles, {}, nullptr, "the next handles differ");
        }
        return {};
    }

private:
    /// A saved component that the entity in hand has, in one world or in both.
    struct compared_type {
        const saved_type* saved;
        column_ref in_a;
        column_ref in_b;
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

    /// Lists them in order of name.
    void find_types(row_ref a, row_ref b) {
        types_.clear();
        a.for_each_component([&](column_ref values) {
            if (const saved_type* const saved = a_.saved_as(values.id())) {
                types_.push_back({saved, values, b.find(b_.id_of(*saved))});
            }
        });
        b.for_each_component([&](column_ref values) {
            const saved_type* const saved = b_.saved_as(values.id());
            if (saved != nullptr && !a.find(a_.id_of(*saved))) {
                types_.push_back({saved, {}, values});
            }
        });
        types_.sort(
            [](const compared_type& x, const compared_type& y) { return x.saved < y.saved; });
    }

    difference in_slot(std::uint32_t slot) {
        const entity handle = occupant_of(a_.state, slot);
        if (const entity other = occupant_of(b_.state, slot); other != handle) {
            return report(difference_kind::entity, handle ? handle : other, nullptr,
                          handle ? "is only in the first world" : "is only in the second world");
        }
        if (!handle) { return {}; }
        const row_ref a = row_of(a_.state, handle);
        const row_ref b = row_of(b_.state, handle);
        const char* const switched = "is disabled in only one world";
        if (a.home.handles().is_disabled(a.row) != b.home.handles().is_disabled(b.row)) {
            return report(difference_kind::enabled, handle, nullptr, switched);
        }
        find_types(a, b);
        for (const auto& [saved, in_a, in_b] : types_) {
            if (!in_a || !in_b) {
                return report(difference_kind::component, handle, saved,
                              !in_b ? "is only in the first world" : "is only in the second world");
            }
            if (!are_equal(*saved, in_a.value(a.row), in_b.value(b.row))) {
                return report(difference_kind::value, handle, saved, "has another value");
            }
            if (in_a.is_disabled(a.row) != in_b.is_disabled(b.row)) {
                return report(difference_kind::enabled, handle, saved, switched);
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
        const auto order_of = [this](const world_state& data) {
            buffer<entity> order{a_.state.memory};
            for_each_chunk_having(
                data, entity_column_id,
                [&](chunk_ref home, column_ref /*handles*/) { order.append(home.entities()); });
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
        free_list_walk a{a_.state};
        free_list_walk b{b_.state};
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

TESSERA_DETAIL_BODY difference diff(const world& first, const world& second, const schema& types) {
    const detail::schema_pass a{first, types, "compared worlds"};
    const detail::schema_pass b{second, types, "compared worlds"};
    return detail::world_diff{a, b}.find();
}

} // namespace tessera
