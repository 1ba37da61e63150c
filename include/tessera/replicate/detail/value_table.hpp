// The values of replicated entities in the form in which they travel. Both ends keep them: the
// server to find what differs, and the client to map handles again and to undo predictions.
#pragma once

#include <tessera/replicate/detail/envelope.hpp>
#include <tessera/replicate/detail/fifo.hpp>
#include <tessera/replicate/detail/node_pool.hpp>

namespace tessera::detail::net {

/// A value begins with its rounded fields, each as a number of steps.
using steps = std::int64_t;

/// For how many ticks both ends remember the earlier values of rounded fields.
inline constexpr tick remembered_ticks = 64;

enum class presence : std::uint8_t { absent, enabled, disabled };

/// One value of one entity, followed in memory by its bytes. An entity has a list of them, by
/// ascending type. A value that is removed stays, as `absent`, so that peers can be told.
struct kept_value {
    static constexpr std::uint64_t no_history = ~std::uint64_t{0};

    kept_value* next = nullptr;
    tick changed = 0;
    std::uint64_t history = no_history; ///< where its last earlier value is remembered
    std::uint32_t size = 0;
    std::uint16_t type = 0; ///< its place among the `travelling_types`
    presence state = presence::absent;
    std::uint8_t owed = 0; ///< on a client, what the world has yet to be given

    [[nodiscard]] byte_span bytes() const noexcept {
        return {static_cast<const std::byte*>(static_cast<const void*>(this + 1)), size};
    }
    [[nodiscard]] TESSERA_DETAIL_INLINE bool has_bytes(byte_span other) const noexcept {
        const std::size_t count = other.size();
        if (count != size || count == 0) { return count == size; }
        if (count - 8 > 8) { return std::memcmp(this + 1, other.data(), count) == 0; }
        // Most values are small, and a comparison of a fixed size needs no call.
        return std::memcmp(this + 1, other.data(), 8) == 0 &&
               std::memcmp(bytes().last(8).data(), other.last(8).data(), 8) == 0;
    }
};

/// The pointer that leads to the value of a type, or at which that would be inserted.
[[nodiscard]] TESSERA_DETAIL_INLINE kept_value*& place_in(kept_value*& list,
                                                          std::uint32_t type) noexcept {
    kept_value** at = &list;
    while (*at != nullptr && (*at)->type < type) { at = &(*at)->next; }
    return *at;
}

/// Null if the list has never had that type.
[[nodiscard]] TESSERA_DETAIL_INLINE kept_value* find_in(kept_value* list,
                                                        std::uint32_t type) noexcept {
    kept_value* const found = place_in(list, type);
    return found != nullptr && found->type == type ? found : nullptr;
}

/// The steps of one rounded field, in bytes that begin with a value's rounded fields.
[[nodiscard]] inline steps steps_in(const void* fields, std::size_t field) noexcept {
    steps found = 0;
    std::memcpy(&found, static_cast<const std::byte*>(fields) + field * sizeof found, sizeof found);
    return found;
}

/// Owns the values, and remembers what their rounded fields were.
class value_table : pinned {
public:
    explicit value_table(memory_resource& memory) : pool_{memory}, earlier_{memory} {}

    struct change {
        std::uint32_t type;
        std::size_t rounded_fields;
        presence state;
        byte_span bytes;
    };

    kept_value& assign(kept_value*& list, const change& given, tick now) {
        kept_value*& place = place_in(list, given.type);
        kept_value* const old = place != nullptr && place->type == given.type ? place : nullptr;
        kept_value made = old != nullptr ? *old : kept_value{.next = place};
        const bool goes_on = made.state != presence::absent && given.state != presence::absent;
        made.history = goes_on && given.rounded_fields != 0
                           ? remember(*old, given.rounded_fields, now)
                           : kept_value::no_history;
        made.changed = now;
        made.size = static_cast<std::uint32_t>(given.bytes.size());
        made.type = static_cast<std::uint16_t>(given.type);
        made.state = given.state;

        void* room = old;
        if (old == nullptr || old->size != made.size) {
            room = pool_.get()->allocate(size_with_bytes(made), alignof(kept_value));
            if (old != nullptr) { release(old); }
        }
        place = ::new (room) kept_value{made};
        if (made.size != 0) { copy_bytes(place + 1, given.bytes.data(), made.size); }
        return *place;
    }

    /// A quicker `assign`, for new bytes of the same size with no rounded fields among them.
    TESSERA_DETAIL_INLINE static void overwrite(kept_value& value, byte_span bytes,
                                                tick now) noexcept {
        value.changed = now;
        if (!bytes.empty()) { copy_bytes(&value + 1, bytes.data(), bytes.size()); }
    }

    void clear(kept_value*& list) noexcept {
        while (list != nullptr) { release(std::exchange(list, list->next)); }
    }

    /// The rounded fields that a value had at a tick. Null if it has been absent since, or if they
    /// are forgotten.
    [[nodiscard]] const void* fields_at(const kept_value& value, tick when) const noexcept {
        if (value.state == presence::absent) { return nullptr; }
        if (value.changed <= when) { return value.bytes().data(); }
        for (std::uint64_t at = value.history;
             at != kept_value::no_history && at >= earlier_.first();
             at = earlier_[at + word_previous]) {
            if (earlier_[at + word_began] <= when) { return &earlier_[at + word_fields]; }
        }
        return nullptr;
    }

    void forget_old(tick now) noexcept {
        while (!earlier_.empty() &&
               earlier_[earlier_.first() + word_ended] + remembered_ticks <= now) {
            earlier_.drop(word_fields + earlier_[earlier_.first() + word_count]);
        }
    }

private:
    /// The words of one earlier value.
    enum : std::uint8_t { word_began, word_ended, word_previous, word_count, word_fields };

    std::uint64_t remember(const kept_value& old, std::size_t rounded_fields, tick now) {
        const std::uint64_t at = earlier_.next();
        std::uint64_t* const words = earlier_.extend(word_fields + rounded_fields);
        words[word_began] = old.changed;
        words[word_ended] = now;
        words[word_previous] = old.history;
        words[word_count] = rounded_fields;
        std::memcpy(words + word_fields, old.bytes().data(), rounded_fields * sizeof(steps));
        return at;
    }

    static std::size_t size_with_bytes(const kept_value& value) noexcept {
        return sizeof value + value.size;
    }
    void release(kept_value* value) noexcept {
        pool_.get()->deallocate(value, size_with_bytes(*value), alignof(kept_value));
    }

    node_pool pool_;
    fifo<std::uint64_t> earlier_;
};

} // namespace tessera::detail::net
