// Finds the archetypes of a `temp_query` through the index by component.
#pragma once

#include <tessera/query/description.hpp>
#include <tessera/query/detail/query_layers.hpp>
#include <tessera/world/world.hpp>

namespace tessera::detail {

/// Appends the far terms of a description, as filters.
void append_far_terms(const world_state& state, const set_members& all, const set_members& any,
                      const set_members& none, borrowed_terms links, buffer<term_entry>& out);

/// The archetype layer of a temp query. It holds all that it needs, so it may outlive the query.
class indexed_archetypes {
public:
    indexed_archetypes(const world_state& state, const query_description& wanted)
        : link_{const_cast<world_state&>(state)}, all_{members_of(wanted.all)},
          any_{members_of(wanted.any)}, none_{members_of(wanted.none)}, options_{wanted.options},
          links_{wanted.links} {
        prepare(state);
    }
    indexed_archetypes(const indexed_archetypes& other) noexcept
        : link_{other.link_}, all_{other.all_}, any_{other.any_}, none_{other.none_} {
        adopt_filter(other);
        if (wanted_.far_terms != nullptr) { // each copy makes a join of its own
            wanted_.far_terms = nullptr;
            known_ = 0;
        }
    }
    indexed_archetypes(indexed_archetypes&& other) noexcept
        : link_{std::move(other.link_)}, all_{other.all_}, any_{other.any_}, none_{other.none_},
          join_{std::move(other.join_)} {
        adopt_filter(other);
    }
    indexed_archetypes& operator=(indexed_archetypes other) noexcept {
        link_ = std::move(other.link_);
        all_ = other.all_;
        any_ = other.any_;
        none_ = other.none_;
        join_ = std::move(other.join_);
        adopt_filter(other);
        return *this;
    }
    ~indexed_archetypes() = default;

    /// It locks the world until it reaches the end or is destroyed.
    class iterator : public layer_iterator<iterator, archetype_view> {
    public:
        explicit iterator(const indexed_archetypes& of)
            : of_{&of}, lock_{of.state()}, rest_{of.wanted_.candidates(of.state())} {
            skip();
        }

        archetype_view operator*() const noexcept {
            return view_access::view(*of_->link_.unchecked(), *rest_.front().type);
        }
        void advance() noexcept {
            rest_ = rest_.subspan(1);
            skip();
        }
        [[nodiscard]] bool done() const noexcept { return rest_.empty(); }

    private:
        void skip() noexcept {
            rest_ = of_->from_first_match(rest_);
            if (done()) { lock_.unlock(); }
        }

        const indexed_archetypes* of_;
        pass_lock lock_;
        slice<const archetype_entry> rest_;
    };

    [[nodiscard]] iterator begin() {
        catch_up();
        if (wanted_.far_terms != nullptr) { wanted_.far_terms->refresh(wanted_, 0); }
        return iterator{*this};
    }
    [[nodiscard]] range_end end() const noexcept { return {}; }

    [[nodiscard]] const world_state& state() const { return link_.state("a temp query"); }
    [[nodiscard]] const filter& wanted() const noexcept { return wanted_; }

    /// Whether the world has met no type since the ids were looked up.
    [[nodiscard]] bool is_current() const { return known_ == state().components.all().size(); }
    void catch_up() {
        if (!is_current()) { prepare(state()); }
    }

private:
    void prepare(const world_state& state);
    void adopt_filter(const indexed_archetypes& other) noexcept {
        options_ = other.options_;
        links_ = other.links_;
        known_ = other.known_;
        any_signature_ = other.any_signature_;
        wanted_ = other.wanted_;
        point_at_ids();
    }
    void point_at_ids() noexcept {
        group_ = any_.ids();
        wanted_.all = all_.ids();
        wanted_.any = {&group_, group_.empty() ? 0U : 1U};
        wanted_.none = none_.ids();
    }

    /// Signatures lie in the index itself, so most archetypes are ruled out without a visit.
    [[nodiscard]] slice<const archetype_entry>
    from_first_match(slice<const archetype_entry> among) const noexcept;

    world_link link_;
    set_members all_;
    set_members any_;
    set_members none_;
    query_options options_;
    borrowed_terms links_;
    owned_join join_;
    id_span group_;
    filter wanted_;
    std::uint64_t any_signature_ = 0;
    std::size_t known_ = 0;
};

} // namespace tessera::detail

#if !defined(TESSERA_COMPILED)
#include <tessera/query/detail/indexed_archetypes.ipp>
#endif
