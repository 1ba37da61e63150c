// The last few frames of a world, for rollback.
#pragma once

#include <tessera/snapshot/exclude.hpp>
#include <tessera/world/watch.hpp>

namespace tessera {

namespace detail {

/// A ring as an explorer finds it in the world's list.
struct listed_ring {
    void* body;

    /// In ascending order.
    void for_each_frame(function_ref<void(std::uint64_t)> visit) const;
    [[nodiscard]] exclusions excluded() const noexcept;
    /// Makes a free world, the ring's own or another, what a frame was. False if that is not held.
    [[nodiscard]] bool restore(std::uint64_t frame, world& target) const;
};

} // namespace detail

/// Frames share what did not change between them, so a capture or a restore copies only what was
/// written. Once it has been round twice it allocates nothing, unless more changes than before.
///
/// It watches every captured component, and so misses a write through a reference that was taken
/// before the last capture or restore.
class snapshot_ring {
public:
    /// Holds the newest `capacity` frames. An `exclude<Ts...>{}` names the types to leave out.
    snapshot_ring(world& source, std::size_t capacity, detail::exclusions excluded = {});
    /// Takes over the other's frames.
    snapshot_ring(snapshot_ring&& other) noexcept
        : link_{std::move(other.link_)}, body_{std::exchange(other.body_, nullptr)} {}
    /// Drops these frames, and takes over the other's world and frames.
    snapshot_ring& operator=(snapshot_ring other) noexcept {
        std::swap(link_, other.link_);
        std::swap(body_, other.body_);
        return *this;
    }
    ~snapshot_ring();

    /// Keeps the world as `frame`, and forgets any frame of that number or a later one. If a copy
    /// or an allocation throws, the ring stays as it was.
    void capture(std::uint64_t frame);

    /// Makes the world what it was at a frame, as `tessera::restore` does for a snapshot. Returns
    /// false, and changes nothing, if the frame is not held. Later frames stay until the next
    /// capture.
    [[nodiscard]] bool restore(std::uint64_t frame);

    /// Whether a frame can be restored.
    [[nodiscard]] bool contains(std::uint64_t frame) const noexcept;
    /// How many frames are held.
    [[nodiscard]] std::size_t size() const noexcept;
    /// Forgets every frame, and keeps the memory.
    void clear() noexcept;

private:
    friend struct detail::listed_ring;
    struct body;

    detail::world_link link_;
    body* body_ = nullptr;
};

} // namespace tessera

#if !defined(TESSERA_COMPILED)
#include <tessera/snapshot/detail/snapshot_ring.ipp>
#endif
