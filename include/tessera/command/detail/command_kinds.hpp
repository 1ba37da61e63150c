// One recorded command, and what each kind of command does.
#pragma once

#include <tessera/command/detail/pending.hpp>
#include <tessera/world/world.hpp>

namespace tessera::detail {

enum class action : std::uint8_t { create, add, remove, other };

/// A value is null where a component is removed.
using component_visitor = function_ref<void(const component_type&, void* value)>;

struct command;

struct command_kind {
    action does;
    /// Returns false if the command was skipped. A `create` gets its pending handle; the others
    /// their real one, which may be dead.
    bool (*apply)(world_state&, pending_entities&, entity target, void* payload);
    /// Lists what it adds or removes, for folding. Null for `action::other`.
    void (*list)(void* payload, component_visitor);
    /// Null if the payload needs no destructor.
    void (*dispose)(void* payload) noexcept;
    /// Set if neighbouring commands of this kind can move their entities together.
    const change_key* run_key = nullptr;
    /// Gives the rows of such a run their commands' values. Null if there are none.
    void (*place)(const command*, const edge&, const chunk&, row_range) noexcept = nullptr;
    bool destroys = false;
};

struct command {
    const command_kind* kind;
    entity target;
    void* payload;
};

template <class Payload>
[[nodiscard]] constexpr auto disposer_of() noexcept -> void (*)(void*) noexcept {
    if constexpr (std::is_trivially_destructible_v<Payload>) {
        return nullptr;
    } else {
        return [](void* payload) noexcept { static_cast<Payload*>(payload)->~Payload(); };
    }
}

/// `Kind` has `does`, `apply`, a `payload` type and, if it can be folded, `list`.
template <class Kind>
TESSERA_DETAIL_PER_MODULE inline constexpr command_kind kind_of = [] {
    command_kind made{Kind::does, &Kind::apply, nullptr, disposer_of<typename Kind::payload>()};
    if constexpr (Kind::does != action::other) { made.list = &Kind::list; }
    if constexpr (requires { requires Kind::can_run; }) {
        made.run_key = &Kind::key;
        if constexpr (Kind::does == action::add) { made.place = &Kind::place; }
    }
    made.destroys = requires { requires Kind::destroys; };
    return made;
}();

/// Turns the pending handles that a value shows into real ones.
TESSERA_DETAIL_INLINE void resolve_references(pending_entities& pending, const component_type& type,
                                              void* value) {
    if (type.references != nullptr) {
        type.references(type, value, [&](entity& handle) { handle = pending.real(handle); });
    }
}

template <class T>
struct boxed {
    template <class From>
    TESSERA_DETAIL_INLINE boxed(std::in_place_t /*tag*/, From&& from)
        : value(static_cast<From&&>(from)) {}
    T value;
};

template <action Does, class... Ts>
struct values_command {
    static constexpr action does = Does;
    static constexpr const change_key& key = adding<Ts...>;
    static constexpr bool can_run =
        Does == action::add && ((!is_sparse<Ts> && !has_handles<Ts> && !has_needs<Ts>) && ...);
    struct payload : boxed<Ts>... {
        template <class... From>
        TESSERA_DETAIL_INLINE explicit payload(From&&... from)
            : boxed<Ts>{std::in_place, static_cast<From&&>(from)}... {}
    };

    template <class T>
    static T& value(void* from) noexcept {
        return static_cast<boxed<T>*>(static_cast<payload*>(from))->value;
    }
    static void list([[maybe_unused]] void* from, [[maybe_unused]] component_visitor visit) {
        (visit(type_of<Ts>, address_of(value<Ts>(from))), ...);
    }
    static void place([[maybe_unused]] const command* run, const edge& path, const chunk& home,
                      row_range rows) noexcept {
        for (row_index row = rows.first; row < rows.last; ++row, ++run) {
            place_values(home, row, path, value<Ts>(run->payload)...);
        }
    }
    static bool apply(world_state& state, pending_entities& pending, entity target,
                      [[maybe_unused]] void* from) {
        (resolve_references(pending, type_of<Ts>, address_of(value<Ts>(from))), ...);
        if constexpr (Does == action::create) {
            const scoped_count batch{state.batches}; // observers may ask for the real handle
            const entity created = create_typed(state, value<Ts>(from)...);
            *pending.seek(target) = created;
        } else {
            if (state.entities.find(target) == nullptr) { return false; }
            add_typed(state, target, value<Ts>(from)...);
        }
        return true;
    }
};

struct no_payload {};

template <class... Ts>
struct remove_command {
    static constexpr action does = action::remove;
    static constexpr const change_key& key = removing<Ts...>;
    static constexpr bool can_run = !(is_sparse<Ts> || ...);
    using payload = no_payload;

    static void list(void* /*from*/, component_visitor visit) {
        (visit(type_of<Ts>, nullptr), ...);
    }
    static bool apply(world_state& state, pending_entities& /*pending*/, entity target,
                      void* /*from*/) {
        if (state.entities.find(target) == nullptr) { return false; }
        remove_typed<Ts...>(state, target);
        return true;
    }
};

/// One component by id. It is always applied by folding.
template <action Does>
struct erased_command {
    static constexpr action does = Does;

    struct payload : pinned {
        explicit payload(const component_type& of) noexcept : type{of} {}
        ~payload() {
            if (value != nullptr) { destroy_values(type, value); }
        }
        const component_type& type;
        void* value = nullptr;
    };

    static void list(void* from, component_visitor visit) {
        visit(static_cast<payload*>(from)->type, static_cast<payload*>(from)->value);
    }
    static constexpr command_kind kind{Does, nullptr, &list, disposer_of<payload>()};
};

struct destroy_command {
    static constexpr action does = action::other;
    static constexpr bool destroys = true;
    using payload = no_payload;

    static bool apply(world_state& state, pending_entities& /*pending*/, entity target,
                      void* /*from*/) {
        return destroy_entity(state, target);
    }
};

struct enable_command {
    static constexpr action does = action::other;
    struct payload {
        const component_type* type; ///< that of the entity column for a whole entity
        bool on;
    };

    static bool apply(world_state& state, pending_entities& /*pending*/, entity target,
                      void* from) {
        const payload& wanted = *static_cast<payload*>(from);
        const location at = state.locate(target);
        column* const switched =
            at.home != nullptr ? at.find(state.components.find(*wanted.type)) : nullptr;
        if (switched != nullptr) { enable_entity(state, target, at, *switched, wanted.on); }
        return switched != nullptr;
    }
};

template <class Function, std::size_t Count>
struct call_command {
    static constexpr action does = action::other;
    struct payload {
        Function function;
        entity arguments[Count + 1];
    };

    static bool apply(world_state& state, pending_entities& pending, entity /*target*/,
                      void* from) {
        payload& call = *static_cast<payload*>(from);
        for (entity& each : call.arguments) {
            if (!each) { continue; }
            each = pending.real(each);
            if (state.entities.find(each) == nullptr) { return false; }
        }
        [&]<std::size_t... Is>(std::index_sequence<Is...>) {
            call.function(*state.owner, call.arguments[Is]...);
        }(std::make_index_sequence<Count>{});
        return true;
    }
};

} // namespace tessera::detail
