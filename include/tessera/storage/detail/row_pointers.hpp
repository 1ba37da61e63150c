// Keeping a caller's pointers into table columns valid while their chunk grows.
#pragma once

#include <tessera/storage/detail/store.hpp>

namespace tessera::detail {

/// A pointer that a caller gave, and the column that it points into, if any.
struct row_pointer {
    const void* address;
    const column* within = nullptr;
    std::size_t offset = 0;

    template <class T>
    [[nodiscard]] T* as() const noexcept {
        return static_cast<T*>(const_cast<void*>(address));
    }
};

/// Makes room for `count` more rows. Only the archetype's last chunk can move, and the pointers
/// into it follow.
TESSERA_DETAIL_NOINLINE void reserve_rows(store& data, archetype& target, std::size_t count,
                                          slice<row_pointer> pointers) {
    for (row_pointer& each : pointers) {
        each.within = nullptr;
        for (const column& values :
             target.tail != nullptr ? target.tail->table() : slice<column>{}) {
            const std::size_t offset = reinterpret_cast<std::uintptr_t>(each.address) -
                                       reinterpret_cast<std::uintptr_t>(values.data);
            if (offset < std::size_t{target.tail->size} * values.stride) {
                each = {each.address, &values, offset};
            }
        }
    }
    data.entities.make_room(count);
    data.reserve(target, count);
    for (row_pointer& each : pointers) {
        if (each.within != nullptr) { each.address = each.within->data + each.offset; }
    }
}

} // namespace tessera::detail
