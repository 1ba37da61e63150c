// Objects that higher layers keep with a world, and that are no part of its contents.
#pragma once

#include <tessera/base/buffer.hpp>
#include <tessera/storage/component_type.hpp>

namespace tessera::detail {

/// Holds one object of each type, until the world and its last borrower have gone.
class attachment_table : pinned {
public:
    explicit attachment_table(memory_resource& memory) noexcept : entries_{memory} {}
    ~attachment_table() {
        for (const entry& each : entries_) { each.dispose(each.object, entries_.memory()); }
    }

    /// The first call builds it from the world's memory resource, so is not thread-safe.
    template <class T>
    T& get() {
        for (const entry& each : entries_) {
            if (is_same_type(*each.key, type_of<key<T>>)) { return *static_cast<T*>(each.object); }
        }
        entries_.make_room(1);
        T* const made = make<T>(entries_.memory(), entries_.memory());
        entries_.push_back({&type_of<key<T>>, made, [](void* object, memory_resource& memory) {
                                auto* typed = static_cast<T*>(object);
                                unmake(memory, typed);
                            }});
        return *made;
    }

private:
    template <class T>
    struct key {};
    struct entry {
        const component_type* key;
        void* object;
        void (*dispose)(void*, memory_resource&);
    };

    buffer<entry> entries_;
};

} // namespace tessera::detail
