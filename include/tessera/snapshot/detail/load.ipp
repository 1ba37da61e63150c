// Parses a save file, and puts its contents in place of a world's.
#pragma once

#include <tessera/snapshot/detail/envelope.hpp>
#include <tessera/snapshot/detail/file_parser.hpp>
#include <tessera/snapshot/detail/link_check.hpp>
#include <tessera/snapshot/detail/world_patcher.hpp>
#include <tessera/snapshot/load.hpp>
#include <tessera/world/detail/replace.hpp>

namespace tessera {

namespace detail {

/// Parses a file whose envelope is sound into an image, through a world of its own.
inline file_result read_image(const world_state& target, const schema_contents& types,
                              std::span<const std::byte> file, load_options options, image& out) {
    world parsed{&target.memory};
    world_state& data = state_of(parsed);
    copy_limits(target, data);
    const bool may_patch = !types.kept.empty() || !types.defaults.empty();
    buffer<entity> in_order{target.memory};
    file_result result = file_parser{file, types, data}.run(may_patch ? &in_order : nullptr);
    if (result && !result.unknown.empty() && !options.skip_unknown) {
        result.error = file_error::unknown_component;
        result.message = "the file has types that the schema lacks:";
        for (const std::string& each : result.unknown) {
            result.message.append(" \"").append(each).append("\"");
        }
        result.message += "; add them, or load with skip_unknown";
    }
    for (const saved_relation& each : types.relations) {
        if (result && !link_check{data, *each.type}.passes()) {
            result.error = file_error::damaged;
            result.message = "the file is damaged: the links of \"" + each.name +
                             "\" contradict each other, or the relation's traits have changed";
        }
    }
    if (!result) { return result; }
    if (!needs_patch(data, types)) {
        fill_image(data, baseline{target.memory}, out);
        return result;
    }
    world patched{&target.memory};
    copy_limits(target, state_of(patched));
    if (!world_patcher{data, target, types, state_of(patched)}.run(in_order.view())) {
        return {file_error::too_large, "the file and the kept entities do not fit in one world"};
    }
    fill_image(state_of(patched), baseline{target.memory}, out);
    return result;
}

} // namespace detail

TESSERA_DETAIL_BODY file_result load(world& target, const schema& types,
                                     std::span<const std::byte> file, load_options options) {
    detail::world_state& state = detail::state_of(target);
    detail::require_free(state, "loaded a world");
    file_result result = detail::check_envelope(file);
    if (!result) { return result; }

    const detail::schema_contents& contents = detail::contents_of(types);
    {
        detail::image_store shared{state.memory, {}, detail::passage::by_move};
        detail::image loaded{state.memory, shared};
        {
            const detail::pass_lock lock{state};
            result = detail::read_image(state, contents, file, options, loaded);
        }
        if (!result) { return result; }
        detail::restore_scratch scratch{state.memory};
        if (!detail::has_room_for(state, loaded)) {
            return {file_error::too_large, "the file needs more chunks than the world has room for "
                                           "beside its own; clear it and call shrink_to_fit first"};
        }
        detail::buffer<detail::excluded_type> kept_resources{state.memory};
        kept_resources.append(contents.excluded);
        kept_resources.append(contents.kept);
        detail::replace_contents(state, loaded, detail::baseline{state.memory}, scratch, {},
                                 {kept_resources.view()});
        ++state.loads;
    }
    detail::announce_replacement(state);
    return result;
}

} // namespace tessera
