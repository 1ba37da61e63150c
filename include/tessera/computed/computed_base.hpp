// The interface that computeds and groups share.
#pragma once

#include <tessera/computed/detail/node.hpp>

namespace tessera {

namespace detail {
struct handle_access;
} // namespace detail

/// What `computed` and every group have; it is not for deriving from. Each starts dirty and lazy.
/// Copies share one value, which lives for as long as a copy, a system or another computed uses it.
class computed_base {
public:
    /// Whether a change is waiting. It computes nothing.
    [[nodiscard]] bool dirty() const { return node().is_dirty(reader()); }
    /// Makes the next read recompute. In a system, it takes effect when the running systems end.
    void mark_dirty() { node().mark_dirty(); }
    /// Recomputes now, dirty or not.
    void force_refresh() { node().force_refresh(); }
    /// An eager one refreshes now, and after each change, without being read.
    void set_eager(bool eager = true) { node().set_eager(eager); }

    /// A number that grows whenever the value changes. It counts as a read.
    [[nodiscard]] std::uint64_t version() const { return fresh().version(); }

    /// Marks it dirty whenever `source` is published.
    template <class... Args>
    void depends_on(signal<Args...>& source) {
        detail::computed_node& target = node();
        detail::require_unfrozen(target.state(), "gave a computed or group an input");
        target.keep(source.subscribe([&target](const auto&... /*args*/) { target.mark_dirty(); }));
    }

    /// Calls `callback()` once each time that clean turns to dirty.
    template <class Callback>
    subscription on_dirty(Callback callback) {
        return node().on_dirty(std::move(callback));
    }
    /// Calls `callback()` after each refresh that changes the value.
    template <class Callback>
    subscription on_changed(Callback callback) {
        return node().on_changed(std::move(callback));
    }

protected:
    explicit computed_base(detail::node_ref node) noexcept : node_{std::move(node)} {}

    template <class Node = detail::computed_node>
    [[nodiscard]] Node& node() const {
        if (node_.get() == nullptr) [[unlikely]] {
            detail::fail({"a computed or group was used after being moved from"},
                         "Use the one it was moved to.");
        }
        return static_cast<Node&>(*node_.get());
    }
    template <class Node = detail::computed_node>
    [[nodiscard]] Node& fresh() const {
        Node& found = node<Node>(); // a callback may move or destroy this handle
        found.read(reader());
        return found;
    }
    [[nodiscard]] TESSERA_DETAIL_INLINE detail::node_reader reader() const noexcept {
        return {this, is_parameter_};
    }

private:
    friend struct detail::handle_access;
    detail::node_ref node_;
    bool is_parameter_ = false;
};

/// Has eager computeds and `on_dirty` catch up with writes made through `get` or another reference.
/// Any structural change, writing pass or schedule does so too.
inline void notify_computeds(world& changed) { detail::settle(detail::state_of(changed)); }

} // namespace tessera
