// Keeps GPU buffers in step with the entities of a query.
#pragma once

#include <tessera/computed/sorted_group.hpp>
#include <tessera/mirror/detail/mirror_core.hpp>
#include <tessera/mirror/render_batch.hpp>
#include <tessera/query/query.hpp>
#include <tessera/schedule/resource.hpp>

namespace tessera {

/// Holds, for each `render_id` among the entities that match `Terms`, one buffer for each bound
/// property. It borrows the world and the device.
template <mirror_device Device, class... Terms>
class mirror : detail::pinned {
    static_assert(((detail::term<Terms>::kind != detail::role::data || std::is_const_v<Terms>) &&
                   ...),
                  "tessera: a mirror only reads, so its component terms are const");
    static_assert(((detail::term<Terms>::kind != detail::role::optional &&
                    detail::term<Terms>::kind != detail::role::changed &&
                    detail::term<Terms>::kind != detail::role::added) &&
                   ...),
                  "tessera: a mirror takes no maybe, changed or added term");
    static_assert(((detail::term<Terms>::kind < detail::role::far_data) && ...),
                  "tessera: of the relation terms, a mirror takes only related and unrelated");

public:
    /// One instanced draw, as `batches` lists them.
    using batch = render_batch<detail::buffer_of<Device>>;

    /// Mirrors `source` on `device`. It has no property until `bind`, and no buffer until `sync`.
    mirror(world& source, Device& device)
        : core_{detail::state_of(source), detail::table_of<with<render_id>, Terms...>.view(),
                detail::erase_device(device)},
          batches_{core_.state().memory} {}

    /// Fills a property from the component `T`, or from a projection of it: a pointer to a member,
    /// or a callable that takes `const T&`. Returns the mode that the property got.
    template <class T, class Projection = detail::whole_component>
    update_mode bind(const shader_property& property, Projection projection = {}) {
        return bind_all<std::remove_const_t<T>>(property, std::move(projection));
    }

    /// Fills a property from several components, with a callable that takes each by const
    /// reference, in this order. A write to any of them makes a reactive value due. If the callable
    /// reads anything else that changes, such as the time, use `update_mode::each_update`.
    template <class T, class U, class... More, class Function>
        requires(!std::is_same_v<U, Function>)
    update_mode bind(const shader_property& property, Function function) {
        return bind_all<std::remove_const_t<T>, std::remove_const_t<U>,
                        std::remove_const_t<More>...>(property, std::move(function));
    }

    /// Draws in the group's order, and only the entities that it has. The mirror shares the group,
    /// and each sync reads it.
    template <class Key, class Compare>
    void follow(const sorted_group<Key, Compare>& order) {
        core_.follow({detail::node_ref{&detail::handle_access::node(order)},
                      [](detail::computed_node& group) {
                          auto& sorted = static_cast<detail::sorted_node<Key, Compare>&>(group);
                          return sorted.prefix(sorted.size());
                      }});
    }

    /// Brings the buffers and `batches` up to date with the world, uploading what each property's
    /// mode calls for. Returns the counts of what it sent.
    sync_report sync() {
        core_.require_idle("sync");
        batches_.clear();
        const detail::slice<detail::batch_state* const> synced = core_.sync();
        batches_.make_room(synced.size());
        for (const detail::batch_state* each : synced) {
            if (each->allocated && each->instances != 0) {
                batches_.push_back({*each, core_.properties()});
            }
        }
        return core_.report();
    }

    /// A system that syncs. It only reads the world, and never overlaps the sync of another mirror
    /// with this type of device. It borrows the mirror.
    [[nodiscard]] auto system() noexcept { return sync_system{this}; }

    /// What to draw, by ascending id. A batch that is empty or has failed is left out.
    [[nodiscard]] std::span<const batch> batches() const noexcept { return batches_.view(); }
    /// The properties in the order they were bound, each with the mode that it got.
    [[nodiscard]] std::span<const shader_property> properties() const noexcept {
        return core_.properties().all();
    }
    /// What the last sync uploaded and allocated.
    [[nodiscard]] sync_report last_sync() const noexcept { return core_.report(); }

    /// Makes the next sync upload every value, static ones too.
    void invalidate() noexcept { core_.start_over(); }

    /// Frees every buffer and all working memory. The next sync makes what it needs.
    void shrink_to_fit() {
        core_.require_idle("shrink_to_fit");
        batches_.reset();
        core_.release();
    }

private:
    template <class... Ts, class Projection>
    update_mode bind_all(const shader_property& property, Projection projection) {
        static_assert((detail::is_one_of<const Ts, Terms...> && ...),
                      "tessera: a bound component must be a const term of its mirror");
        static_assert(std::is_invocable_v<const Projection&, const Ts&...>,
                      "tessera: a projection takes the bound component by const reference, or each "
                      "of them in order");
        if constexpr (std::is_invocable_v<const Projection&, const Ts&...>) {
            using value = detail::projected<Projection, Ts...>;
            static_assert(std::is_trivially_copyable_v<value>,
                          "tessera: this value cannot be copied as bytes, so a shader cannot read "
                          "it; bind a projection that returns plain data");
            core_.check_property(property, detail::type_name<value>(), sizeof(value));
            core_.add_property({property.name, property.stride, effective_mode(property.mode)},
                               detail::make_source<Ts...>(core_.state(), std::move(projection)));
            batches_.clear();
        }
        return effective_mode(property.mode);
    }

    struct sync_system {
        mirror* target;

        void operator()() const { target->sync(); }
        void declare(runtime_access& access) const {
            access.add(access_set<query<Terms...>, const render_id,
                                  resource<detail::device_use<Device>>>{});
            target->core_.declare_order(access);
        }
    };

    detail::mirror_core core_;
    detail::buffer<batch> batches_;
};

} // namespace tessera
