// Several components, given as one value.
#pragma once

#include <tessera/storage/detail/bundle_parts.hpp>

namespace tessera {

/// Stands for its parts wherever components are given: `world.create(bundle{position{}, tag{}})`
/// gives the entity a `position` and a `tag`. A part may be another bundle, and a type that derives
/// from a bundle is one too. A bundle is never stored, so a query cannot name it.
template <class... Ts>
class bundle : public detail::bundle_base {
public:
    /// Gives each part its default value.
    bundle() = default;
    /// Takes a value for each part.
    constexpr bundle(Ts... values)
        requires(sizeof...(Ts) != 0)
        : parts_(static_cast<Ts&&>(values)...) {}

private:
    friend struct detail::bundle_base;

    std::tuple<Ts...> parts_;
};

} // namespace tessera
