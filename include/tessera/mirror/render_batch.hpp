// One instanced draw, as the last sync left it.
#pragma once

#include <tessera/mirror/detail/property_table.hpp>

namespace tessera {

template <mirror_device Device, class... Terms>
class mirror;
class gl_device;

/// The entities of one render id, and the buffers that hold their properties. It is valid until its
/// mirror next syncs, binds or shrinks.
template <mirror_buffer Buffer>
class render_batch {
public:
    /// The id that its entities share.
    [[nodiscard]] render_id id() const noexcept { return state_->id; }
    /// How many instances to draw. Never zero.
    [[nodiscard]] std::uint32_t size() const noexcept { return state_->instances; }

    /// The mirror's properties, each with the mode that it got.
    [[nodiscard]] std::span<const shader_property> properties() const noexcept {
        return properties_->all();
    }
    /// The buffer of the property with this name.
    [[nodiscard]] const Buffer& buffer(std::string_view name) const {
        return buffer_at(properties_->position_of(name));
    }
    /// The buffer that maps an instance to its slot. Null if every property is each-update.
    [[nodiscard]] const Buffer* pointers() const noexcept {
        return properties_->need_slots() ? &held::in(state_->pointer_buffer) : nullptr;
    }

    /// The entity that an instance showed at the sync, for picking. It may have died since.
    [[nodiscard]] entity entity_of(std::uint32_t instance) const {
        if (instance >= size()) {
            detail::fail({"instance ", instance, " was asked of a batch of ", size()},
                         "Pass a number below the batch's size.");
        }
        return state_->entity_of(instance);
    }

private:
    template <mirror_device, class...>
    friend class mirror;
    friend gl_device;
    using held = detail::held_buffer<Buffer>;

    render_batch(const detail::batch_state& state,
                 const detail::property_table& properties) noexcept
        : state_{&state}, properties_{&properties} {}

    [[nodiscard]] const Buffer& buffer_at(std::size_t property) const noexcept {
        return held::in(state_->buffers[property]);
    }

    const detail::batch_state* state_;
    const detail::property_table* properties_;
};

} // namespace tessera
