// Reads and writes levels as JSON files that people edit. docs/scene-files.md defines the format.
#pragma once

#include <tessera/text/detail/scene_builder.hpp>
#include <tessera/text/detail/scene_writer.hpp>

namespace tessera {

/// The outcome of reading a scene file. Give it to `read_scene` again to update what it made.
class [[nodiscard]] scene_result {
public:
    /// The place and the cause of the mistake. It is empty on success.
    std::string message;
    /// The file's entities, each before its children, with those that instances got from prefabs.
    std::vector<entity> entities;

    /// Whether it succeeded.
    explicit operator bool() const noexcept { return message.empty(); }

private:
    friend scene_result read_scene(world& target, const schema& types, std::string_view text,
                                   const scene_result& earlier);

    detail::scene_record record_;
};

/// Reads a changed scene file over what `earlier` made in this world. Entities that are still in
/// the file keep their handles and the components that the game has added. After a mistake the
/// world is untouched and the result stands for the same entities, so it can replace `earlier`.
inline scene_result read_scene(world& target, const schema& types, std::string_view text,
                               const scene_result& earlier) {
    detail::world_state& state = detail::state_of(target);
    detail::require_free(state, "read a scene file");
    if (earlier.record_.state != nullptr && earlier.record_.state != &state) {
        detail::fail({"read_scene was to update what it had read into another world"},
                     "Keep a scene_result for each world.");
    }
    detail::finish_interrupted(state);

    scene_result result;
    detail::scene_draft draft{state, detail::contents_of(types)};
    detail::scene_builder builder{draft, earlier.record_, result.record_};
    if (!builder.fill_draft(text)) {
        result = earlier;
        result.message = draft.error;
        return result;
    }
    builder.build();
    result.entities.reserve(result.record_.entities.size());
    for (const auto& each : result.record_.entities) { result.entities.push_back(each.handle); }
    detail::settle(state);
    return result;
}

/// Adds the entities of a scene file to a world, and sets its resources. Observers hear of them
/// when all are complete. After a mistake the result is false and the world is untouched.
inline scene_result read_scene(world& target, const schema& types, std::string_view text) {
    return read_scene(target, types, text, scene_result{});
}

/// The text of a scene file that holds a world's entities and resources. Each of their types is a
/// tag in the schema, or was given to `add_fields` or `exclude`. Any other is refused.
[[nodiscard]] inline std::string write_scene(const world& source, const schema& types) {
    const detail::world_state& state = detail::state_of(source);
    detail::require_unfrozen(state, "wrote a scene file");
    detail::finish_interrupted(state);
    detail::scene_writer writer{state, detail::contents_of(types)};
    if (!writer.omissions.empty()) {
        detail::fail({std::string_view{writer.omissions[0].cause}}, writer.omissions[0].remedy);
    }
    return std::move(writer.text);
}

} // namespace tessera
