// Collects the entities that lose a component.
#pragma once

#include <tessera/world/world.hpp>

namespace tessera::detail {

class removal_log : pinned {
public:
    removal_log(world_state& state, component_id id);

    [[nodiscard]] memory_resource& memory() const noexcept { return link_.unchecked()->memory; }
    static void destroy(removal_log* log) noexcept;

    [[nodiscard]] entity_span take() noexcept {
        taken_.swap(waiting_);
        waiting_.clear();
        certain_ = 0;
        return taken_.view();
    }

private:
    [[nodiscard]] const world_state& state() const noexcept { return *link_.unchecked(); }

    void note(entity_span losers);

    /// Observers are told before a removal, so one that fails has been noted already.
    void take_back() noexcept;

    /// Observers hear nothing of a restore, so the holders before and after it are compared.
    void list_holders();

    void note_former_holders() noexcept;

    world_link link_;
    buffer<entity> holders_;
    buffer<entity> waiting_;
    buffer<entity> taken_;
    component_id id_;
    std::uint64_t departure_ = 0; ///< the last that was heard of
    std::size_t certain_ = 0;     ///< how many of `waiting_` are from before that one
    subscription lost_;
    subscription interrupted_;
    subscription replacing_;
    subscription replaced_;
};

} // namespace tessera::detail

#if !defined(TESSERA_COMPILED)
#include <tessera/computed/detail/removal_log.ipp>
#endif
