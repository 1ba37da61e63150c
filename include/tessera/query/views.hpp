// What the enumerators yield. A view lasts until the next structural change.
#pragma once

#include <tessera/query/detail/matcher.hpp>
#include <tessera/world/detail/checks.hpp>

namespace tessera {

namespace detail {
struct view_access;
} // namespace detail

/// The entities that have exactly one set of table components.
class archetype_view {
public:
    /// A view of nothing, which can only be assigned to or compared.
    archetype_view() = default;

    /// How many entities it has.
    [[nodiscard]] std::size_t size() const noexcept { return type_->size(); }
    /// Its table components, ascending.
    [[nodiscard]] std::span<const component_id> components() const noexcept {
        return type_->ids.view().subspan(1);
    }
    /// Whether this is one of its table components.
    [[nodiscard]] bool has(component_id id) const noexcept { return type_->has(id); }
    /// Whether `T` is one of its table components.
    template <class T>
    [[nodiscard]] bool has() const noexcept {
        return has(state_->components.find(detail::type_of<std::remove_const_t<T>>));
    }

    friend bool operator==(archetype_view, archetype_view) noexcept = default;

private:
    friend struct detail::view_access;
    archetype_view(const detail::world_state& state, detail::archetype& type) noexcept
        : state_{&state}, type_{&type} {}

    const detail::world_state* state_ = nullptr;
    detail::archetype* type_ = nullptr;
};

/// Some rows of an archetype that lie side by side.
class chunk_view {
public:
    /// A view of nothing, which can only be assigned to.
    chunk_view() = default;

    /// How many rows it has.
    [[nodiscard]] std::size_t size() const noexcept { return home_->size; }
    /// The entity of each row.
    [[nodiscard]] std::span<const entity> entities() const noexcept {
        return {home_->entities(), home_->size};
    }
    /// A small number that no other chunk of its world has now, to index data of your own by. The
    /// chunk keeps it for life, and a later chunk may get it.
    [[nodiscard]] std::size_t index() const noexcept { return home_->index; }
    /// The archetype that it belongs to.
    [[nodiscard]] archetype_view archetype() const noexcept;

private:
    friend struct detail::view_access;
    chunk_view(const detail::world_state& state, detail::chunk& home) noexcept
        : state_{&state}, home_{&home} {}

    const detail::world_state* state_ = nullptr;
    detail::chunk* home_ = nullptr;
};

/// A chunk, and which of its rows are wanted.
class masked_chunk {
public:
    /// No chunk, and no row wanted.
    masked_chunk() = default;
    /// Every row of the chunk.
    explicit masked_chunk(chunk_view whole) noexcept : chunk_{whole} {
        matched_.rows = {0, static_cast<detail::row_index>(whole.size())};
    }

    /// The whole chunk.
    [[nodiscard]] chunk_view chunk() const noexcept { return chunk_; }
    /// False if every row is wanted, so that a loop need not ask.
    [[nodiscard]] bool has_mask() const noexcept { return matched_.masked; }
    /// Whether a row of the chunk is wanted.
    [[nodiscard]] bool contains(std::size_t row) const noexcept {
        return row < matched_.rows.last &&
               (!matched_.masked || matched_.mask.test(static_cast<detail::row_index>(row)));
    }
    /// How many rows are wanted.
    [[nodiscard]] std::size_t count() const noexcept { return matched_.count(); }

    /// Drops the rows for which `wanted(row)` is false.
    template <class Predicate>
    void keep_if(Predicate wanted) {
        matched_.keep_if([&](detail::row_index row) { return wanted(std::size_t{row}); });
    }

private:
    friend struct detail::view_access;

    chunk_view chunk_;
    detail::matched_rows matched_;
};

namespace detail {

struct view_access {
    static archetype_view view(const world_state& state, archetype& type) noexcept {
        return {state, type};
    }
    static chunk_view view(const world_state& state, chunk& home) noexcept { return {state, home}; }

    static const world_state& state(archetype_view of) noexcept { return *of.state_; }
    static const world_state& state(chunk_view of) noexcept { return *of.state_; }
    static archetype& raw(archetype_view of) noexcept { return *of.type_; }
    static chunk& raw(chunk_view of) noexcept { return *of.home_; }
    static matched_rows& matched(masked_chunk& of) noexcept { return of.matched_; }
    static const matched_rows& matched(const masked_chunk& of) noexcept { return of.matched_; }

    /// Points `out` at the matches in a chunk, and returns whether there are any.
    static bool select(const filter& wanted, chunk_view from, masked_chunk& out) noexcept {
        out.chunk_ = from;
        return wanted.select(*from.home_, out.matched_);
    }
};

/// The world that a view is of.
[[nodiscard]] inline const world_state& state_of(archetype_view of) noexcept {
    return view_access::state(of);
}

} // namespace detail

inline archetype_view chunk_view::archetype() const noexcept {
    return detail::view_access::view(*state_, *home_->owner);
}

} // namespace tessera
