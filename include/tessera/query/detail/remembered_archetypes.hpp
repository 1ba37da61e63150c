// The archetypes of a `runtime_query`, and its terms.
#pragma once

#include <tessera/query/description.hpp>
#include <tessera/query/detail/query_core.hpp>
#include <tessera/query/detail/query_layers.hpp>

namespace tessera::detail {

/// Stands for `no_component` in a cached query: no entity ever has it.
struct unmet_component {};

/// The archetype layer of a `query_core`, which it borrows.
class remembered_archetypes {
public:
    explicit remembered_archetypes(const query_core& core) noexcept : core_{&core} {}

    /// It locks the world until it reaches the end or is destroyed.
    class iterator : public layer_iterator<iterator, archetype_view> {
    public:
        explicit iterator(const query_core& core)
            : lock_{core.state()}, use_{core.use()}, at_{core.walk().start()},
              state_{&core.state()} {
            unlock_if_done();
        }

        archetype_view operator*() const noexcept {
            return view_access::view(*state_, *at_.match().type);
        }
        void advance() noexcept {
            at_.next_archetype();
            unlock_if_done();
        }
        [[nodiscard]] bool done() const noexcept { return at_.done(); }

    private:
        void unlock_if_done() noexcept {
            if (!done()) { return; }
            lock_.unlock();
            use_.unlock();
        }

        pass_lock lock_;
        counted_use use_;
        walk_position at_;
        const world_state* state_;
    };

    [[nodiscard]] iterator begin() const { return iterator{*core_}; }
    [[nodiscard]] range_end end() const noexcept { return {}; }

    [[nodiscard]] const world_state& state() const { return core_->state(); }
    [[nodiscard]] const filter& wanted() const noexcept { return core_->wanted(); }

private:
    const query_core* core_;
};

inline void append_terms(const world_state& state, const component_set& set, role kind,
                         buffer<term_entry>& out) {
    set_members members = members_of(set);
    members.resolve(state);
    for (std::size_t i = 0; i < members.ids().size(); ++i) {
        const component_id id = members.ids()[i];
        const component_type* const type = id != no_component           ? state.components[id].type
                                           : members.types() != nullptr ? members.types()[i]
                                                                        : &type_of<unmet_component>;
        out.push_back({.type = type, .kind = kind, .opens_group = kind == role::any && i == 0});
    }
}

} // namespace tessera::detail
