// The bodies that the headers only declare. A program that defines TESSERA_COMPILED everywhere
// includes this in exactly one source file. The CMake target `tessera::compiled` does both.
#pragma once

#if !defined(TESSERA_COMPILED)
#error "tessera: define TESSERA_COMPILED for the whole program, or leave out implementation.hpp"
#endif

#include <tessera/base/detail/buffer.ipp>
#include <tessera/base/detail/failure.ipp>
#include <tessera/base/detail/mutex.ipp>
#include <tessera/command/detail/command_stream.ipp>
#include <tessera/command/detail/folding.ipp>
#include <tessera/command/detail/pending.ipp>
#include <tessera/computed/detail/entity_group.ipp>
#include <tessera/computed/detail/group_events.ipp>
#include <tessera/computed/detail/inputs.ipp>
#include <tessera/computed/detail/node.ipp>
#include <tessera/computed/detail/node_notify.ipp>
#include <tessera/mirror/detail/host_device.ipp>
#include <tessera/mirror/detail/mirror_core.ipp>
#include <tessera/mirror/detail/property_table.ipp>
#include <tessera/query/detail/changed_rows.ipp>
#include <tessera/query/detail/mismatch.ipp>
#include <tessera/scene/detail/hierarchy.ipp>
#include <tessera/scene/detail/link_changes.ipp>
#include <tessera/scene/detail/link_lists.ipp>
#include <tessera/scene/detail/linking.ipp>
#include <tessera/scene/detail/subtrees.ipp>
#include <tessera/scene/detail/unlinking.ipp>
#include <tessera/schedule/detail/frame_runner.ipp>
#include <tessera/schedule/detail/pass.ipp>
#include <tessera/schedule/detail/plan_text.ipp>
#include <tessera/schedule/detail/system.ipp>
#include <tessera/schedule/detail/system_table.ipp>
#include <tessera/schedule/detail/task_queue.ipp>
#include <tessera/schedule/detail/thread_pool.ipp>
#include <tessera/snapshot/detail/disk_files.ipp>
#include <tessera/snapshot/detail/snapshot.ipp>
#include <tessera/snapshot/detail/snapshot_ring.ipp>
#include <tessera/storage/detail/archetype_graph.ipp>
#include <tessera/storage/detail/archetype_list.ipp>
#include <tessera/storage/detail/bulk_rows.ipp>
#include <tessera/storage/detail/chunk_directory.ipp>
#include <tessera/storage/detail/component_registry.ipp>
#include <tessera/storage/detail/row_changes.ipp>
#include <tessera/storage/detail/row_marks.ipp>
#include <tessera/storage/detail/runtime_type.ipp>
#include <tessera/storage/detail/store.ipp>
#include <tessera/storage/detail/type_identity.ipp>
#include <tessera/storage/detail/upkeep.ipp>
#include <tessera/world/detail/arrivals.ipp>
#include <tessera/world/detail/bulk_changes.ipp>
#include <tessera/world/detail/checks.ipp>
#include <tessera/world/detail/departures.ipp>
#include <tessera/world/detail/entity_changes.ipp>
#include <tessera/world/detail/footprint.ipp>
#include <tessera/world/detail/image/exclusions.ipp>
#include <tessera/world/detail/observers.ipp>
#include <tessera/world/detail/plugin_release.ipp>
#include <tessera/world/detail/resources.ipp>
#include <tessera/world/detail/runtime_components.ipp>
#include <tessera/world/detail/typed_changes.ipp>
#include <tessera/world/detail/world.ipp>
#include <tessera/world/detail/world_state.ipp>
