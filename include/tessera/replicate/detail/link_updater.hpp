// Gives the client's entities the links that the server's have.
#pragma once

#include <tessera/replicate/detail/localiser.hpp>

namespace tessera::detail::net {

/// A link whose target the client lacks is made when that arrives. Links to the client's own
/// entities are left alone, unless an exclusive relation needs their place.
class link_updater : pinned {
public:
    /// By the client's handle.
    using remote_table = std::pmr::unordered_map<entity, entity>;

    link_updater(world_state& state, received_world& record, localiser& values,
                 const remote_table& remotes) noexcept
        : state_{state}, record_{record}, values_{values}, remotes_{remotes},
          wanted_{state.memory} {}

    /// Returns false if a link would close a loop, because another entity's update is still to
    /// come. The source is then left with none.
    bool update(std::uint32_t slot, entity source, const kept_value& value) {
        const travelling_type& type = record_.types[value.type];
        record_.forget_mentions(slot, type.number, type.number + 1);
        return type.kind == type_kind::single_link ? update_single(slot, source, value)
                                                   : update_list(slot, source, value);
    }

private:
    struct wanted_link {
        entity target;
        byte_span data;
    };

    bool update_single(std::uint32_t slot, entity source, const kept_value& value) {
        const link_lists links{state_, *record_.types[value.type].relation};
        const single_link sent = single_link::in(value.bytes());
        const mention noted{sent.target, value.type, sent.rank, slot};
        record_.add_mention(noted);
        const entity target = values_.living(sent.target);
        if (!target || closes_loop(links, source, target)) {
            if (remotes_.contains(links.first_target(source))) { drop_link(state_, links, source); }
            return !target;
        }
        entity before;
        record_.for_each_later(noted, [&](const received_slot& sibling) {
            if (links.first_target(sibling.local) == target) { before = sibling.local; }
            return static_cast<bool>(before);
        });
        make_link(state_, links,
                  {.source = source, .target = target, .reorders = true, .before = before});
        if (links.link_in(source) != nullptr) {
            state_.owner->enable_by_id(source, record_.types[value.type].id,
                                       value.state == presence::enabled);
        }
        return true;
    }

    bool update_list(std::uint32_t slot, entity source, const kept_value& value) {
        const travelling_type& type = record_.types[value.type];
        const link_lists links{state_, *type.relation};
        wanted_.clear();
        for_each_listed(type, value.bytes(), [&](entity target, byte_span data) {
            record_.add_mention({target, value.type, 0, slot});
            if (const entity local = values_.living(target)) { wanted_.push_back({local, data}); }
        });
        drop_unwanted(links, source);
        for (const wanted_link& each : wanted_) {
            if (closes_loop(links, source, each.target)) {
                links.for_each(source, side_source, [&](entity holder, const link_fields& /*old*/) {
                    drop_link(state_, links, holder);
                });
                return false;
            }
            if (type.link_data == nullptr && links.holder_of(source, each.target)) { continue; }
            void* const data = type.link_data != nullptr
                                   ? values_.make(*type.link_data, each.data, slot, value.type)
                                   : nullptr;
            make_link(state_, links, {source, each.target, data});
        }
        return true;
    }

    /// A new link goes last, so those that stay have to be the first of `wanted_`, in its order.
    void drop_unwanted(const link_lists& links, entity source) {
        if (links.type().exclusive && !wanted_.empty()) { return; } // it gets another target
        std::size_t kept = 0;
        links.for_each(source, side_source, [&](entity holder, const link_fields& link) {
            if (kept < wanted_.size() && wanted_[kept].target == link.ends[side_target]) {
                ++kept;
            } else if (remotes_.contains(link.ends[side_target])) {
                drop_link(state_, links, holder);
            }
        });
    }

    world_state& state_;
    received_world& record_;
    localiser& values_;
    const remote_table& remotes_;
    buffer<wanted_link> wanted_;
};

} // namespace tessera::detail::net
