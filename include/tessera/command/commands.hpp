// Structural changes that are recorded now and made later.
#pragma once

#include <tessera/command/detail/piece_commands.hpp>

namespace tessera {

class commands;

namespace detail {
inline command_stream& stream_of(commands& recorded) noexcept;
/// It is defined with the events.
template <class Event>
struct send_command;
} // namespace detail

/// Records changes, even while the world is locked, and makes them in order. Successive additions
/// and removals on one entity cost one move. One thread uses it at a time, and what it has not
/// applied when it is destroyed is dropped.
class commands {
public:
    /// Borrows the world that the changes are for.
    explicit commands(world& target) : stream_{detail::state_of(target)} {}

    /// Records a creation. It returns a *pending* entity, which later commands here may name, as a
    /// target or in a field of a value. The world does not know it: see
    /// `resolve`.
    template <class... Ts>
    entity create(Ts&&... values) {
        const entity pending = stream_.issue();
        record_values<detail::action::create>(pending, static_cast<Ts&&>(values)...);
        return pending;
    }

    /// Records an `add` of these components. One that the entity has by then gets the new value.
    template <class... Ts>
    TESSERA_DETAIL_INLINE void add(entity target, Ts&&... values) {
        static_assert(sizeof...(Ts) != 0, "tessera: add takes values, as in add(e, frozen{})");
        stream_.check_target(target);
        record_values<detail::action::add>(target, static_cast<Ts&&>(values)...);
    }
    /// Records an `add` of tags, or of other components with their default values.
    template <class T, class... Ts>
    TESSERA_DETAIL_INLINE void add(entity target) {
        add(target, T(), Ts()...);
    }

    /// Records the removal of these components. Absent ones are ignored.
    template <class T, class... Ts>
    TESSERA_DETAIL_INLINE void remove(entity target) {
        record_removal(target, detail::flattened<T, Ts...>{});
    }

    /// Records switching a component on or off. It is skipped if the component is absent by then.
    template <class T>
    void enable(entity target, bool on = true) {
        record<detail::enable_command>(target, &detail::type_of<std::remove_cv_t<T>>, on);
    }
    /// Records switching a whole entity on or off.
    void enable(entity target, bool on = true) { enable<detail::entity_column>(target, on); }

    /// Records the destruction of an entity.
    void destroy(entity target) { record<detail::destroy_command>(target); }

    /// Calls `function(world&, entities...)` in its turn, with pending entities made real. It is
    /// skipped if one of them is dead; a null one is passed on.
    template <class Function, std::same_as<entity>... Entities>
    void call(Function function, Entities... entities) {
        static_assert(std::is_invocable_v<Function&, world&, Entities...>,
                      "tessera: call needs a function of a tessera::world& and the entities given");
        using kind = detail::call_command<Function, sizeof...(Entities)>;
        using payload = typename kind::payload;
        (stream_.check_target(entities), ...);
        stream_.push(detail::kind_of<kind>, {},
                     ::new (stream_.prepare<payload>())
                         payload{std::move(function), {entities...}});
    }

    /// Sends an event in its turn, with the pending entities in it made real. It needs
    /// <tessera/schedule.hpp>.
    template <class Event>
    void send(Event event) {
        using kind = detail::send_command<Event>;
        using payload = typename kind::payload;
        stream_.push(detail::kind_of<kind>, {},
                     ::new (stream_.prepare<payload>()) payload{std::in_place, std::move(event)});
    }

    /// Records a creation with components given by id, and returns a pending entity. It moves from
    /// their values now.
    entity create_by_id(std::span<const component_value> values) {
        detail::scope_guard undo{[this, before = size()] { stream_.keep_first(before); }};
        const entity pending = create();
        stream_.add_by_id(pending, values);
        undo.dismiss();
        return pending;
    }
    /// Records an `add` of components given by id. It moves from their values now.
    void add_by_id(entity target, std::span<const component_value> values) {
        stream_.check_target(target);
        stream_.add_by_id(target, values);
    }
    /// Records the removal of components given by id.
    void remove_by_id(entity target, std::span<const component_id> ids) {
        stream_.check_target(target);
        stream_.remove_by_id(target, ids);
    }
    /// Records switching the component of this id on or off.
    void enable_by_id(entity target, component_id id, bool on = true) {
        detail::require_known(stream_.state(), id);
        record<detail::enable_command>(target, stream_.state().components[id].type, on);
    }

    /// Makes the changes, and returns how many commands were skipped because their target had died.
    /// If one throws, it is dropped and the later ones stay recorded.
    std::size_t apply() { return stream_.apply(); }

    /// The entity that the last `apply` created for a pending one. Any other handle is returned as
    /// it is.
    [[nodiscard]] entity resolve(entity pending) const { return stream_.resolve(pending); }

    /// How many commands are waiting.
    [[nodiscard]] std::size_t size() const noexcept { return stream_.size(); }
    /// Whether no command is waiting.
    [[nodiscard]] bool empty() const noexcept { return size() == 0; }
    /// Drops the commands that are waiting.
    void clear() noexcept { stream_.clear(); }

private:
    friend detail::command_stream& detail::stream_of(commands& recorded) noexcept;
    friend class detail::piece_commands<commands>;

    explicit commands(detail::command_stream&& stream) noexcept : stream_{std::move(stream)} {}

    template <detail::action Does, class... Ts>
    TESSERA_DETAIL_INLINE void record_values(entity target, Ts&&... values) {
        detail::require_components<std::remove_cvref_t<Ts>...>();
        (detail::refuse_if_link<std::remove_cvref_t<Ts>>(), ...);
        if constexpr ((detail::is_stray_tuple<std::remove_cvref_t<Ts>> || ...)) {
            detail::warn_of_tuples<std::remove_cvref_t<Ts>...>(stream_.state());
        }
        using kind = detail::values_command<Does, std::remove_cvref_t<Ts>...>;
        using payload = typename kind::payload;
        stream_.push(detail::kind_of<kind>, target,
                     ::new (stream_.prepare<payload>()) payload{static_cast<Ts&&>(values)...});
    }

    template <detail::action Does, class... Ts>
        requires detail::has_bundle<Ts...>
    void record_values(entity target, Ts&&... values) {
        detail::with_parts(
            [&]<class... Parts>(Parts&&... parts) {
                record_values<Does>(target, static_cast<Parts&&>(parts)...);
            },
            static_cast<Ts&&>(values)...);
    }

    template <class... Ts>
    TESSERA_DETAIL_INLINE void record_removal(entity target, detail::type_list<Ts...> /*types*/) {
        record<detail::remove_command<Ts...>>(target);
    }

    template <class Kind, class... Fields>
    TESSERA_DETAIL_INLINE void record(entity target, Fields... fields) {
        using payload = typename Kind::payload;
        stream_.check_target(target);
        void* const place = stream_.prepare<payload>();
        if constexpr (sizeof...(Fields) != 0) { ::new (place) payload{fields...}; }
        stream_.push(detail::kind_of<Kind>, target, place);
    }

    detail::command_stream stream_;
};

inline detail::command_stream& detail::stream_of(commands& recorded) noexcept {
    return recorded.stream_;
}

} // namespace tessera
