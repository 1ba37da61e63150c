// Objects that higher layers keep with a world, and that are no part of its contents.
#pragma once

#include <tessera/base/detail/buffer.hpp>
#include <tessera/storage/detail/component_type.hpp>

namespace tessera::detail {

/// Holds one object of each type, until the world and its last borrower have gone. Each binary that
/// uses an object has an entry for it, and the last of those destroys it, so an object holds no
/// pointer to code.
class attachment_table : pinned {
public:
    explicit attachment_table(memory_resource& memory) noexcept : entries_{memory} {}
    ~attachment_table() {
        for (entry& each : entries_) { let_go(each); }
    }

    /// The first call builds it from the world's memory resource. A binary's first call is not
    /// thread-safe. Binaries must agree on the layout of `Element`, which the object holds.
    template <class T, class Element = char>
    T& get() {
        const component_type& wanted = type_of<key<T, Element>>;
        for (const entry& each : entries_) {
            if (each.key == &wanted) { return *static_cast<T*>(each.object); }
        }
        void* object = prepare_for(wanted);
        if (object == nullptr) { object = make<T>(entries_.memory(), entries_.memory()); }
        entries_.push_back({&wanted, object, unmake_as<T>});
        return *static_cast<T*>(object);
    }

    /// As `get`, for working memory that holds nothing between calls.
    template <class T>
    T& scratch() {
        T& found = get<T>();
        for (entry& each : entries_) { each.is_scratch = each.is_scratch || each.object == &found; }
        return found;
    }
    void drop_scratch() noexcept {
        drop_if([](const entry& each) { return each.is_scratch; });
    }

    /// Drops a binary's entries, and the objects that no other has used.
    void release(const char* binary) noexcept {
        drop_if([&](const entry& each) { return each.key->module == binary; });
    }

private:
    template <class T, class Element>
    struct key {
        alignas(Element) std::byte layout[sizeof(Element)];
    };
    struct entry {
        const component_type* key;
        void* object;
        void (*dispose)(memory_resource&, void*) noexcept;
        bool is_scratch = false;
    };

    /// Makes room for an entry, and returns the object that another binary has made for it, if any.
    [[nodiscard]] TESSERA_DETAIL_COLD void* prepare_for(const component_type& wanted) {
        void* object = nullptr;
        for (const entry& each : entries_) {
            if (is_same_type(*each.key, wanted)) { object = each.object; }
            require_told_apart(*each.key, wanted);
        }
        entries_.make_room(1);
        return object;
    }

    void drop_if(function_ref<bool(const entry&)> is_dropped) noexcept {
        for (entry& each : entries_) {
            if (is_dropped(each)) { let_go(each); }
        }
        entries_.erase_if([](const entry& each) { return each.object == nullptr; });
    }

    void let_go(entry& leaving) noexcept {
        void* const object = std::exchange(leaving.object, nullptr);
        for (const entry& other : entries_) {
            if (other.object == object) { return; }
        }
        leaving.dispose(entries_.memory(), object);
    }

    buffer<entry> entries_;
};

} // namespace tessera::detail
