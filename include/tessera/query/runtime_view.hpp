// Component values as bytes, within an access set that is known only at run time.
#pragma once

#include <tessera/query/access_runtime.hpp>
#include <tessera/query/temp_query.hpp>

namespace tessera {

/// One component's values in one chunk, enabled or not. `Byte` is `std::byte`, const for a read. It
/// lasts until the next structural change.
template <class Byte>
class byte_column {
public:
    /// The first row's value. Null if the chunk lacks the component, or if that is sparse.
    [[nodiscard]] Byte* data() const noexcept { return is_dense() ? values_->data : nullptr; }
    /// The bytes from one row of `data` to the next. Zero for a tag, and where `data` is null.
    [[nodiscard]] std::size_t stride() const noexcept { return is_dense() ? values_->stride : 0; }
    /// How many rows the chunk has.
    [[nodiscard]] std::size_t size() const noexcept { return size_; }

    /// A row's value, for either storage. Null if the row has none, or is past the end.
    [[nodiscard]] Byte* operator[](std::size_t row) const noexcept {
        const auto at = static_cast<detail::row_index>(row);
        const bool present = row < size_ && values_ != nullptr && values_->is_present(at);
        return present ? static_cast<Byte*>(values_->value(at)) : nullptr;
    }

private:
    friend class runtime_view;
    byte_column(const detail::column* values, std::size_t size) noexcept
        : values_{values}, size_{size} {}

    [[nodiscard]] bool is_dense() const noexcept {
        return values_ != nullptr && !values_->type->sparse;
    }

    const detail::column* values_;
    std::size_t size_;
};

/// Reaches components by id. As a system parameter it takes a `runtime_access` as its argument, and
/// refuses to go beyond that in every build.
class runtime_view {
public:
    /// Borrows `source`, and may reach all of it.
    explicit runtime_view(world& source) noexcept : world_{&source} {}

    /// A temp query. The structure stands still while systems run, so this needs no access.
    [[nodiscard]] temp_query query(const query_description& wanted) const {
        return {*world_, wanted};
    }

    /// An entity's value. Null if it is absent or the entity dead.
    [[nodiscard]] const void* read(entity handle, component_id id) const {
        require_access(id, false);
        return world_->read_by_id(handle, id);
    }
    /// An entity's value, which counts as written. Null if it is absent or the entity dead.
    [[nodiscard]] void* write(entity handle, component_id id) const {
        require_access(id, true);
        return world_->write_by_id(handle, id);
    }

    /// A chunk's values.
    [[nodiscard]] byte_column<const std::byte> read(chunk_view rows, component_id id) const {
        return {column_of(rows, id, false), rows.size()};
    }
    /// A chunk's values. The rows that the mask wants count as written, so write only those.
    [[nodiscard]] byte_column<std::byte> write(const masked_chunk& rows, component_id id) const {
        const detail::column* const values = column_of(rows.chunk(), id, true);
        if (values != nullptr && values->stamps(detail::stamp_written) != nullptr) {
            stamp_present(*values, detail::view_access::matched(rows));
        }
        return {values, rows.chunk().size()};
    }

private:
    friend struct system_parameter<runtime_view>;
    runtime_view(world& source, const runtime_access& rights) noexcept
        : world_{&source}, rights_{&rights} {}

    void require_access(component_id id, bool writes) const {
        const detail::world_state& state = detail::state_of(*world_);
        detail::require_known(state, id);
        const detail::component_type& type = *state.components[id].type;
        if (rights_ == nullptr) {
            TESSERA_DETAIL_DEBUG_CHECK(
                detail::check_access(state, type, writes, detail::route::world));
        } else if (!detail::grants(detail::entries_of(*rights_), detail::access_kind::component,
                                   type, writes, true)) {
            refuse_undeclared(detail::access_to(state), type, writes);
        }
    }
    [[noreturn]] TESSERA_DETAIL_COLD static void
    refuse_undeclared(const detail::access_scope* scope, const detail::component_type& type,
                      bool writes) {
        const bool named = scope != nullptr;
        detail::fail({named ? "system \"" : "a function", named ? scope->system : "",
                      named ? "\" " : " ", writes ? "wrote " : "read ", type.name,
                      " without declaring it"},
                     "Add it to the runtime_access that its runtime_view was given.");
    }

    [[nodiscard]] const detail::column* column_of(chunk_view rows, component_id id,
                                                  bool writes) const {
        require_access(id, writes);
        if (&detail::view_access::state(rows) != &detail::state_of(*world_)) {
            detail::fail({"a runtime_view was given a chunk of another world"},
                         "Use a view of the world that the chunk came from.");
        }
        return detail::view_access::raw(rows).find(id);
    }

    void stamp_present(const detail::column& values, detail::matched_rows chosen) const {
        if (const detail::row_mask* const present = values.present_rows()) {
            chosen.keep([&](detail::block_index block, std::uint64_t bits) {
                return bits & present->words[block];
            });
        }
        if (chosen.empty()) { return; }
        values.note(detail::stamp_written, chosen.rows, chosen.mask_or_null(),
                    detail::state_of(*world_).clock.now());
    }

    world* world_;
    const runtime_access* rights_ = nullptr;
};

template <>
struct system_parameter<runtime_view> {
    static constexpr bool takes_argument = true;

    system_parameter(world& source, const runtime_access& rights)
        : link_{detail::state_of(source)}, rights_{source} {
        rights_.add(rights);
    }
    void declare(runtime_access& out) const { out.add(rights_); }
    [[nodiscard]] runtime_view get() const {
        return {*link_.state("a runtime_view").owner, rights_};
    }

private:
    detail::world_link link_;
    runtime_access rights_;
};

} // namespace tessera
