// Hashes a world, one saved type after another.
#pragma once

#include <tessera/snapshot/checksum.hpp>
#include <tessera/snapshot/detail/hash.hpp>
#include <tessera/snapshot/detail/saved_form.hpp>
#include <tessera/world/detail/vacant_slots.hpp>

namespace tessera {

namespace detail {

/// Each list has a hash of its own, so that the result does not depend on where chunks end.
class world_hash : pinned {
public:
    explicit world_hash(const schema_pass& pass)
        : pass_{pass}, memory_{stack_, sizeof stack_, &pass.state.memory}, encoder_{memory_},
          bytes_{&memory_}, sparse_{memory_} {
        stream_hash free_handles;
        for (free_list_walk walk{pass.state}; const entity next = walk.next();) {
            free_handles.add(next.bits());
        }
        total_.add(entity_index_limit(pass.state));
        total_.add(free_handles.value());
        find_sparse_columns();
        add_component(entity_column_id, nullptr);
        for (const saved_type& saved : pass.types.types) {
            add_component(pass.id_of(saved), &saved);
            add_resource(saved);
        }
    }

    [[nodiscard]] std::uint64_t value() const noexcept { return total_.value(); }

private:
    static constexpr std::uint32_t batch_bytes = 4096;

    struct sparse_column {
        const saved_type* saved;
        std::size_t turn;
        chunk_ref home;
        column_ref values;
    };

    /// In one walk, since any archetype may have any of them.
    void find_sparse_columns() {
        for_each_chunk_having(
            pass_.state, entity_column_id, [&](chunk_ref home, column_ref /*handles*/) {
                home.for_each_column([&](column_ref values) {
                    const saved_type* const saved = values.type().sparse && !values.is_empty()
                                                        ? pass_.saved_as(values.id())
                                                        : nullptr;
                    if (saved != nullptr) {
                        sparse_.push_back({saved, sparse_.size(), home, values});
                    }
                });
            });
        sparse_.sort([](const sparse_column& a, const sparse_column& b) {
            return a.saved != b.saved ? a.saved < b.saved : a.turn < b.turn;
        });
    }

    /// A type of which there is no value adds nothing, so peers' schemas may differ in those.
    void add_component(component_id id, const saved_type* saved) {
        stream_hash owners;
        stream_hash disabled;
        stream_hash values;
        const auto add_column = [&](chunk_ref home, column_ref each) {
            add_handles(owners, home, each.present_rows());
            if (const row_mask* const rows = each.disabled_rows()) {
                add_handles(disabled, home, rows);
            }
            if (saved != nullptr) { add_values(values, *saved, home, each); }
        };
        if (!pass_.state.components.is_sparse(id)) {
            for_each_chunk_having(pass_.state, id, add_column);
        }
        for (; next_sparse_ < sparse_.size() && sparse_[next_sparse_].saved == saved;
             ++next_sparse_) {
            add_column(sparse_[next_sparse_].home, sparse_[next_sparse_].values);
        }
        if (owners.empty()) { return; }
        if (saved != nullptr) { add_name(*saved); }
        for (const stream_hash* list : {&owners, &disabled, &values}) { total_.add(list->value()); }
    }

    static void add_handles(stream_hash& hash, chunk_ref home, const row_mask* mask) noexcept {
        for (row_range rest = home.rows(); !rest.empty();) {
            const row_range run = mask != nullptr ? mask->first_run(rest) : rest;
            hash.add(std::as_bytes(home.entities().subspan(run.first, run.size())));
            rest.first = run.last;
        }
    }

    void add_values(stream_hash& hash, const saved_type& saved, chunk_ref home, column_ref values) {
        require_comparable(saved);
        if (!saved.save && saved.value_bits.empty() && !values.type().sparse) {
            hash.add(values.bytes(home.rows()));
            return;
        }
        const row_index step = saved.save ? 1 : larger(batch_bytes / (saved.type->size + 1), 1U);
        for (row_index first = 0; first < home.size(); first += step) {
            bytes_.clear();
            encoder_.write(saved, values, {first, smaller(first + step, home.size())}, bytes_);
            hash.add(bytes_.bytes());
        }
    }

    void add_resource(const saved_type& saved) {
        const void* const value = pass_.resource(saved);
        if (value == nullptr || !saved.is_compared) { return; }
        require_comparable(saved);
        bytes_.clear();
        encoder_.write(saved, value, bytes_);
        add_name(saved);
        total_.add(hash_bytes(bytes_.bytes()));
    }

    void add_name(const saved_type& saved) noexcept {
        total_.add(hash_bytes(std::as_bytes(std::span{saved.name})));
    }

    const schema_pass& pass_;
    std::byte stack_[8 * batch_bytes];
    std::pmr::monotonic_buffer_resource memory_;
    value_encoder encoder_;
    byte_writer bytes_;
    buffer<sparse_column> sparse_;
    std::size_t next_sparse_ = 0;
    stream_hash total_;
};

} // namespace detail

TESSERA_DETAIL_BODY std::uint64_t checksum(const world& source, const schema& types) {
    const detail::schema_pass pass{source, types, "took a checksum"};
    return detail::world_hash{pass}.value();
}

} // namespace tessera
