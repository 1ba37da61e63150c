// What lets an explorer find, time and pause the objects that borrow a world.
#pragma once

#include <tessera/base/detail/utility.hpp>

#include <cstdint>

namespace tessera::detail {

class listing;

/// The living objects of one kind, the newest first.
struct object_list {
    listing* first = nullptr;
    std::uint64_t made = 0;
};

/// Keeps an object in a list for as long as it lives. It allocates nothing.
class listing : pinned {
public:
    listing(object_list& list, void* listed) noexcept
        : object{listed}, number{++list.made}, next{list.first}, link_{&list.first} {
        if (next != nullptr) { next->link_ = &next; }
        list.first = this;
    }
    ~listing() {
        *link_ = next;
        if (next != nullptr) { next->link_ = link_; }
    }

    void* const object;
    const std::uint64_t number; ///< from one, and never given to another object of the list
    listing* next;

private:
    listing** link_; ///< what points at this one
};

/// No part of a world's contents, so neither saved nor restored.
struct inspection_hooks {
    object_list schedules;
    object_list computeds;
    object_list rings;
    /// Reads a time in nanoseconds. Null unless an explorer is attached.
    std::int64_t (*clock)() noexcept = nullptr;
    std::uint32_t explorers = 0;
    bool is_recorded = false; ///< an explorer is listening to the schedules
    bool paused = false;      ///< schedules do not run, and rings do not capture

    [[nodiscard]] std::int64_t now() const noexcept { return clock != nullptr ? clock() : 0; }
};

} // namespace tessera::detail
