// The properties of one mirror, in the order they were bound.
#pragma once

#include <tessera/base/detail/arena.hpp>
#include <tessera/mirror/detail/property_source.hpp>
#include <tessera/mirror/property.hpp>
#include <tessera/world/detail/watchers.hpp>

namespace tessera::detail {

[[nodiscard]] bool is_identifier(std::string_view name) noexcept;

class property_table : pinned {
public:
    explicit property_table(world_state& state) noexcept
        : watchers_{state}, properties_{state.memory}, sources_{state.memory},
          names_{state.memory} {}
    ~property_table();

    /// Each has the mode that it got.
    [[nodiscard]] std::span<const shader_property> all() const noexcept {
        return properties_.view();
    }
    [[nodiscard]] const property_source& source(std::size_t at) const noexcept {
        return sources_[at];
    }
    /// Whether any property is laid out by chunk.
    [[nodiscard]] bool need_slots() const noexcept { return need_slots_; }

    /// Refuses a name that is not there.
    [[nodiscard]] std::size_t position_of(std::string_view name) const;
    /// Refuses a property that a shader could not read as `size` bytes of `type`.
    void check_fits(const shader_property& wanted, std::string_view type, std::size_t size) const;
    /// Takes over the source, even if it fails.
    void add(const shader_property& added, const property_source& source);

private:
    /// The number of properties, if none has the name.
    [[nodiscard]] std::size_t find(std::string_view name) const noexcept;

    watcher_list watchers_;
    buffer<shader_property> properties_;
    buffer<property_source> sources_;
    arena names_;
    bool need_slots_ = false;
};

} // namespace tessera::detail

#if !defined(TESSERA_COMPILED)
#include <tessera/mirror/detail/property_table.ipp>
#endif
