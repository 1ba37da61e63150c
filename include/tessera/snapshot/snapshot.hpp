// A world as it was at one moment.
#pragma once

#include <tessera/snapshot/exclude.hpp>
#include <tessera/world/world.hpp>

namespace tessera {

class snapshot;

/// Copies all that a world holds. A type that cannot be copied is refused unless it is `excluded`,
/// which is an `exclude<Ts...>{}`.
[[nodiscard]] snapshot capture(const world& source, detail::exclusions excluded = {});

/// Makes any world what the captured one was: its handles and those it will give out next, the
/// order of its rows, its values, enable bits and resources. What differs counts as written, and no
/// observer is called. If a copy or an allocation throws, the world stays as it was.
void restore(world& target, const snapshot& saved);

/// It never changes, so copies share one body and threads may restore from it at once. It may
/// outlive its world, but not that world's memory resource.
class snapshot {
public:
    /// Holds nothing, and cannot be restored.
    snapshot() = default;
    /// Shares the body, and copies no value.
    snapshot(const snapshot& other) noexcept;
    /// Takes over the other's body, and leaves it empty.
    snapshot(snapshot&& other) noexcept : body_{std::exchange(other.body_, nullptr)} {}
    /// Lets go of this body, and shares or takes over the other's.
    snapshot& operator=(snapshot other) noexcept {
        std::swap(body_, other.body_);
        return *this;
    }
    ~snapshot();

    /// Whether it holds a world.
    explicit operator bool() const noexcept { return body_ != nullptr; }

private:
    friend snapshot capture(const world& source, detail::exclusions excluded);
    friend void restore(world& target, const snapshot& saved);

    struct body;

    body* body_ = nullptr;
};

/// A new world, on the same memory resource, that is what `restore` would make it. It has none of
/// the original's observers or borrowers.
[[nodiscard]] world copy_world(const world& source, detail::exclusions excluded = {});

} // namespace tessera

#if !defined(TESSERA_COMPILED)
#include <tessera/snapshot/detail/snapshot.ipp>
#endif
