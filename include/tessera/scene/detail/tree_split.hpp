// The nodes of a tree pass, in groups that threads can visit side by side.
#pragma once

#include <tessera/scene/detail/tree_order.hpp>

namespace tessera::detail {

/// The first group is the *trunk*: the few nodes that have much below them. Each other group has
/// whole subtrees, so once the trunk is done it waits for nothing. All keep their order of visit.
class tree_split : pinned {
public:
    explicit tree_split(memory_resource& memory) noexcept
        : route_{memory}, ends_{memory}, marks_{memory}, sorted_{memory} {}

    /// `visited` has nodes in their order of visit, and with each node all that lie below it.
    void rebuild(const tree_order& order, slice<const std::uint32_t> visited, std::uint32_t pieces);

    [[nodiscard]] const visit_order& route() const noexcept { return route_; }
    /// The runs of one group in `route`: the trunk is 0, and the pieces follow.
    [[nodiscard]] slice<const visit_order::run> group(std::uint32_t at) const noexcept {
        const std::uint32_t first = at != 0 ? ends_[at - 1] : 0;
        return route_.runs.view().subspan(first, ends_[at] - first);
    }

private:
    /// By node. Both are zero between calls.
    struct mark {
        std::uint32_t size = 0; ///< of its subtree
        std::uint32_t group = 0;
    };

    /// Marks each node with its group, and counts each group's nodes in `ends_`.
    void choose_groups(const tree_order& order, slice<const std::uint32_t> visited) noexcept;

    visit_order route_;
    buffer<std::uint32_t> ends_;
    buffer<mark> marks_;
    buffer<std::uint32_t> sorted_;
};

} // namespace tessera::detail

#if !defined(TESSERA_COMPILED)
#include <tessera/scene/detail/tree_split.ipp>
#endif
