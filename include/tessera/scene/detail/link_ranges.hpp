// Ranges of the entities that links lead to.
#pragma once

#include <tessera/query/enumerators.hpp>
#include <tessera/scene/detail/link_lists.hpp>

namespace tessera::detail {

/// For a borrower that only reads.
[[nodiscard]] inline world_link borrow(const world& lender) {
    return world_link{state_of(*state_of(lender).owner)};
}

/// The far ends of one entity's links, in order. The entity in hand may be unlinked or destroyed.
class linked_range {
public:
    class iterator : public layer_iterator<iterator, entity> {
    public:
        iterator(link_lists links, entity owner, side end)
            : links_{links}, owner_{owner}, end_{end} {
            const list_ends list = links.list_of(owner, end);
            next_ = list.first;
            left_ = list.count;
            advance();
        }

        entity operator*() const noexcept { return current_; }
        void advance() {
            current_ = {};
            if (left_ == 0 || !next_) { return; }
            const link_fields& link = links_.listed(next_);
            if (link.ends[end_] != owner_) { links_.refuse_damage(next_); }
            current_ = link.ends[end_ == side_source ? side_target : side_source];
            next_ = link.lists[end_].next;
            --left_;
        }
        [[nodiscard]] bool done() const noexcept { return !current_; }

    private:
        link_lists links_;
        entity owner_;
        entity current_;
        entity next_;
        std::uint64_t left_ = 0;
        side end_;
    };

    linked_range(link_lists links, entity owner, side end) noexcept
        : links_{links}, owner_{owner}, end_{end} {}

    [[nodiscard]] iterator begin() const { return {links_, owner_, end_}; }
    [[nodiscard]] range_end end() const noexcept { return {}; }
    [[nodiscard]] std::size_t size() const noexcept {
        return static_cast<std::size_t>(links_.list_of(owner_, end_).count);
    }
    [[nodiscard]] bool empty() const noexcept { return size() == 0; }

private:
    link_lists links_;
    entity owner_;
    side end_;
};

/// All that lies below an entity, depth first. An iterator locks the world until it reaches the end
/// or is destroyed.
class descendant_range {
public:
    class iterator : public layer_iterator<iterator, entity> {
    public:
        iterator(const world_state& state, const relation_type& type, entity root)
            : links_{state, type}, lock_{state}, root_{root}, current_{root} {
            advance();
        }

        entity operator*() const noexcept { return current_; }
        void advance() {
            current_ = links_.next_below(root_, current_);
            if (done()) { lock_.unlock(); }
        }
        [[nodiscard]] bool done() const noexcept { return !current_; }

    private:
        link_lists links_;
        pass_lock lock_;
        entity root_;
        entity current_;
    };

    descendant_range(const world_state& state, const relation_type& type, entity root) noexcept
        : state_{&state}, type_{&type}, root_{root} {}

    [[nodiscard]] iterator begin() const { return {*state_, *type_, root_}; }
    [[nodiscard]] range_end end() const noexcept { return {}; }

private:
    const world_state* state_;
    const relation_type* type_;
    entity root_;
};

} // namespace tessera::detail
