// Relation terms with their types erased: the links that they follow, and what they ask at the end.
#pragma once

#include <tessera/query/detail/visit_table.hpp>
#include <tessera/scene/detail/link_lists.hpp>

namespace tessera::detail {

enum class step_kind : std::uint8_t {
    follow,   ///< go on from each target
    optional, ///< if the rest finds nothing, the term is absent but still matches
    // Each of the others ends a path.
    value,     ///< the entity's component
    nearest,   ///< that of the first entity above it that has one
    lacks,     ///< the entity has no such component
    linked,    ///< it has a link
    unlinked,  ///< it has none
    handle,    ///< the entity itself
    is_sought, ///< it is the one that the term names
    link_data, ///< the data of the link that led to it
};

struct link_step : far_path {
    step_kind kind;
};

/// Limits a search to the links of one relation that lead straight to one target.
struct link_choice {
    const relation_type* relation = nullptr;
    entity target;
};

/// The paths of some terms, merged into a tree, so that terms of one relation share their link.
template <class Lazy>
class basic_link_paths {
public:
    static constexpr std::size_t most_hops = 16;
    static constexpr std::size_t most_values = 16;
    static constexpr std::uint32_t no_value = ~0U;

    /// A link to follow. The first stands for the entity in hand, and a parent comes before its
    /// children.
    struct hop {
        const relation_type* relation = nullptr;
        std::uint32_t parent = 0;
        bool is_required = false;
        /// If not, it only has to have one link that passes, and makes no further visits.
        bool has_values = false;
    };
    /// What is asked of the entity that a hop leads to.
    struct question {
        step_kind kind;
        bool is_required;
        std::uint32_t hop;
        std::uint32_t value; ///< its place in a visit
        component_id id;     ///< `no_component` if the world had not met the type
        const component_type* type;
        const relation_type* relation; ///< for the kinds that look at links
        entity sought;
    };

    explicit basic_link_paths(const world_state& state);

    /// After a failure it is as it was.
    void add(const term_entry& term);

    [[nodiscard]] const world_state& state() const noexcept { return *state_; }
    [[nodiscard]] slice<const hop> hops() const noexcept { return hops_.view(); }
    [[nodiscard]] slice<const question> questions() const noexcept { return questions_.view(); }
    /// How many values a visit has.
    [[nodiscard]] std::size_t width() const noexcept { return width_; }
    /// Whether an entity can have more than one visit.
    [[nodiscard]] bool has_several() const noexcept { return has_several_; }
    /// False if every hop has values.
    [[nodiscard]] bool has_tests() const noexcept { return has_tests_; }

    /// The column of a row's component, if a query with these options sees it.
    [[nodiscard]] TESSERA_DETAIL_INLINE column_ref find(row_ref at, const question& asked,
                                                        query_options options) const noexcept {
        const column_ref values =
            at.find(asked.id != no_component ? asked.id : state_->components.find(*asked.type));
        return values && (options.ignore_enable_bits || !values.is_disabled(at.row)) ? values
                                                                                     : column_ref{};
    }

private:
    /// The place of a child in `hops_`, or their number if there is none.
    [[nodiscard]] std::uint32_t child_of(std::uint32_t parent, const component_type& link) const;

    const world_state* state_;
    buffer<hop> hops_;
    buffer<question> questions_;
    std::size_t width_ = 0;
    bool has_several_ = false;
    bool has_tests_ = false;
};
using link_paths = basic_link_paths<lazy>;

/// Where long climbs have ended, so that no stretch of a chain is climbed twice.
struct climb_memory {
    explicit climb_memory(memory_resource& memory) noexcept : passed{memory}, ends{memory} {}

    entity_set passed;
    buffer<entity> ends; ///< by place in `passed`
};

/// Finds the visits of entities. It allocates only in the `climb_memory` that it is given.
template <class Lazy>
class basic_path_search {
public:
    /// `climbs` has one for each question, or is null.
    basic_path_search(const link_paths& paths, query_options options, link_choice chosen = {},
                      climb_memory* const* climbs = nullptr) noexcept
        : paths_{paths}, options_{options}, chosen_{chosen}, climbs_{climbs} {}

    /// Shows `receive` each visit, by the order of the links, oldest first. With no receiver it
    /// stops at the first. Returns whether there is any.
    bool run(row_ref source, visit_receiver receive = {});

    /// Those of the visit at which it stopped.
    [[nodiscard]] const far_value* values() const noexcept { return values_; }

private:
    struct place {
        row_ref at;
        entity handle;
        entity holder;        ///< of the link that led here
        bool is_seen = false; ///< it exists, and is neither switched off nor a prefab
    };

    template <class Visitor>
    void for_each_link(std::uint32_t hop, Visitor visit);

    [[nodiscard]] bool follow_only_links();
    void choose_links(std::uint32_t hop);
    [[nodiscard]] TESSERA_DETAIL_INLINE bool passes(std::uint32_t hop);
    [[nodiscard]] bool children_pass(std::uint32_t hop);
    [[nodiscard]] TESSERA_DETAIL_INLINE bool answer(const link_paths::question& asked);
    [[nodiscard]] far_value climb(entity from, const link_paths::question& asked) const;

    const link_paths& paths_;
    query_options options_;
    link_choice chosen_;
    climb_memory* const* climbs_;
    visit_receiver receive_;
    bool has_found_ = false;
    place places_[link_paths::most_hops + 1];
    far_value values_[link_paths::most_values];
};
using path_search = basic_path_search<lazy>;

/// Whether a query with these options sees an entity at all.
[[nodiscard]] inline bool is_seen(row_ref at, query_options options) noexcept {
    return at && (options.include_prefabs || !at.home.owner().is_hidden()) &&
           (options.include_disabled || !at.home.handles().is_disabled(at.row));
}

} // namespace tessera::detail

#if !defined(TESSERA_COMPILED)
#include <tessera/scene/detail/link_paths.ipp>
#endif
