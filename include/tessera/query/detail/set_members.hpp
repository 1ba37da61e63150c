// The ids behind a `component_set`.
#pragma once

#include <tessera/query/detail/term_table.hpp>
#include <tessera/world/detail/typed_changes.hpp>

namespace tessera {
class component_set;
} // namespace tessera

namespace tessera::detail {

inline constexpr std::size_t most_kept_ids = 64;

/// Ids, or types and what a world calls them.
class set_members {
public:
    set_members() noexcept {} // NOLINT(modernize-use-equals-default): it leaves the array unset
    set_members(const component_type* const* types, std::size_t count) noexcept
        : types_{types}, size_{count} {
        for (std::size_t i = 0; i < count; ++i) { kept_[i] = no_component; }
    }
    set_members(id_span ids, bool is_temporary) : size_{ids.size()} {
        if (size_ <= most_kept_ids) {
            keep(ids);
        } else if (is_temporary) {
            fail({"a component_set was given a temporary list of ", size_, " ids"},
                 "It copies up to 64 and borrows a longer list: keep that in a variable.");
        } else {
            borrowed_ = ids.data();
        }
    }
    set_members(const set_members& other) noexcept { *this = other; }
    set_members& operator=(const set_members& other) noexcept {
        if (this == &other) { return *this; }
        types_ = other.types_;
        borrowed_ = other.borrowed_;
        size_ = other.size_;
        far_terms = other.far_terms;
        if (borrowed_ == nullptr) { keep(other.ids()); }
        return *this;
    }
    ~set_members() = default;

    /// A type is `no_component` until `resolve` has found it.
    [[nodiscard]] id_span ids() const noexcept {
        return {borrowed_ != nullptr ? borrowed_ : kept_, size_};
    }
    /// Null if it was given ids.
    [[nodiscard]] const component_type* const* types() const noexcept { return types_; }

    /// Refuses the ids that a world does not know, and looks up the types not found so far.
    void resolve(const world_state& state) {
        for (std::size_t i = 0; i < size_; ++i) {
            if (ids()[i] != no_component) {
                require_known(state, ids()[i]);
            } else if (types_ != nullptr) {
                kept_[i] = state.components.find(*types_[i]);
            }
        }
    }

    /// Those of a `type_pack` that are no components.
    slice<const term_entry> far_terms;

private:
    void keep(id_span ids) noexcept {
        for (std::size_t i = 0; i < ids.size(); ++i) { kept_[i] = ids[i]; }
    }

    const component_type* const* types_ = nullptr;
    const component_id* borrowed_ = nullptr;
    std::size_t size_ = 0;
    component_id kept_[most_kept_ids];
};

/// Sorts the types of a `type_pack` that has far terms. The layer that has those defines it.
template <class... Ts>
struct set_with_far_terms;

/// Far terms that were put together at run time, for one world.
struct borrowed_terms {
    const world_state* state = nullptr;
    const buffer<term_entry>* terms = nullptr;
};

[[nodiscard]] inline const set_members& members_of(const component_set& set) noexcept;

} // namespace tessera::detail
