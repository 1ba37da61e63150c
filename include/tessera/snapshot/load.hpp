// Replaces a world by the one in a save file.
#pragma once

#include <tessera/snapshot/detail/file_parser.hpp>
#include <tessera/snapshot/detail/hash.hpp>
#include <tessera/snapshot/detail/link_check.hpp>
#include <tessera/snapshot/schema.hpp>
#include <tessera/world/detail/replace.hpp>
#include <tessera/world/world.hpp>

namespace tessera {

/// How a load treats a file.
struct load_options {
    /// Loads the rest of a file that has components or resources which the schema lacks.
    bool skip_unknown = false;
};

namespace detail {

/// Checks the bytes that start a file of `size` bytes.
inline file_result check_header(std::span<const std::byte> file, std::uint64_t size) {
    using namespace save_format;
    if (!file.empty() && std::memcmp(file.data(), magic, smaller(file.size(), sizeof magic)) != 0) {
        return {file_error::not_a_save, "the file is not a Tessera save file"};
    }
    byte_reader header{file};
    header.read_bytes(sizeof magic);
    const auto format = header.read<std::uint32_t>();
    if (format > version) {
        return {file_error::newer_format, "the file has the newer format " +
                                              std::to_string(format) + ", and this release reads " +
                                              "up to format " + std::to_string(version)};
    }
    const auto length = header.read<std::uint64_t>();
    if (size < header_size + trailer_size || size < length) {
        return {file_error::truncated,
                "the file is truncated: it ends after " + std::to_string(size) + " bytes"};
    }
    if (format == 0 || size != length) {
        return {file_error::damaged, "the file is damaged: its header is wrong, or it has bytes "
                                     "after its end"};
    }
    return {};
}

/// Checks the header and the trailer.
inline file_result check_envelope(std::span<const std::byte> file) {
    using save_format::trailer_size;
    if (file_result result = check_header(file, file.size()); !result) { return result; }
    if (byte_reader{file.last(trailer_size)}.read<std::uint64_t>() !=
        hash_bytes(file.first(file.size() - trailer_size))) {
        return {file_error::damaged, "the file is damaged: its checksum does not match"};
    }
    return {};
}

/// Parses a file whose envelope is sound into an image, through a world of its own.
inline file_result read_image(const world_state& target, const schema_contents& types,
                              std::span<const std::byte> file, load_options options, image& out) {
    world parsed{&target.memory};
    world_state& data = state_of(parsed);
    copy_limits(target, data);
    const std::span<const std::byte> body =
        file.first(file.size() - save_format::trailer_size).subspan(save_format::header_size);
    file_result result = file_parser{body, types, data}.run();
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
    if (result) { fill_image(data, baseline{target.memory}, out); }
    return result;
}

} // namespace detail

/// Replaces the world as `restore` does. On an error, or if something throws, the world stays as
/// it was.
inline file_result load(world& target, const schema& types, std::span<const std::byte> file,
                        load_options options = {}) {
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
        detail::replace_contents(state, loaded, detail::baseline{state.memory}, scratch, {},
                                 contents.left_out());
        ++state.loads;
    }
    detail::announce_replacement(state);
    return result;
}

} // namespace tessera
