// A mirror with its types erased.
#pragma once

#include <tessera/computed/detail/node.hpp>
#include <tessera/mirror/detail/property_table.hpp>
#include <tessera/mirror/sync_report.hpp>
#include <tessera/query/access_runtime.hpp>
#include <tessera/query/detail/query_core.hpp>

namespace tessera::detail {

/// Stands for the devices of one type in access sets, since a device need not be thread-safe.
template <class Device>
struct device_use {};

/// A share in a sorted group.
struct instance_order {
    node_ref group;
    /// The group is held.
    std::span<const entity> (*entities)(computed_node& group) = nullptr;
};

class mirror_core : pinned {
public:
    /// The terms require `render_id`.
    mirror_core(world_state& state, slice<const term_entry> terms, const any_device& device);
    ~mirror_core();

    [[nodiscard]] world_state& state() const { return link_.state("a mirror"); }
    [[nodiscard]] const property_table& properties() const noexcept { return properties_; }
    [[nodiscard]] const sync_report& report() const noexcept { return report_; }

    /// Refuses a change to the mirror itself in the middle of a sync.
    void require_idle(const char* call) const;
    void check_property(const shader_property& wanted, std::string_view type,
                        std::size_t size) const;
    void add_property(const shader_property& added, const property_source& source);
    void follow(instance_order order);
    /// Adds what refreshing the followed group reaches, which is then fixed.
    void declare_order(runtime_access& access);

    /// The next sync uploads every value.
    void start_over() noexcept { start_over_ = true; }
    /// Frees all that syncs have made.
    void release() noexcept;
    /// Returns the batches that have rows, by ascending id.
    slice<batch_state* const> sync();

private:
    struct contents;

    /// As `start_over`, and the buffers are allocated again first.
    void reallocate_buffers() noexcept;
    /// Catches up with the rows. Returns false if none has come, gone or moved.
    bool rearrange(stamp since, bool restored);
    void order_instances(bool rearranged);

    world_link link_; ///< first, since it keeps the memory of the rest alive
    query_core query_;
    component_id render_ids_;
    watcher_list watchers_;
    property_table properties_;
    any_device device_;
    contents* contents_ = nullptr; ///< made by the first sync
    sync_report report_;
    stamp seen_ = 0;
    stamp static_seen_ = 0; ///< the last sync that left every static value up to date
    instance_order order_;
    std::uint64_t order_version_ = 0;
    std::uint32_t syncs_ = 0;
    bool start_over_ = true;
    bool reorder_ = false;
    bool scheduled_ = false;
};

} // namespace tessera::detail

#if !defined(TESSERA_COMPILED)
#include <tessera/mirror/detail/mirror_core.ipp>
#endif
