// Holds, copies and compares values that are known only by their descriptions.
#pragma once

#include <tessera/fields/field_type.hpp>

#if !defined(TESSERA_DETAIL_SINGLE_HEADER)
#include <tessera/base/detail/buffer.hpp>
#endif

#include <cstring>

namespace tessera::detail {

/// Whether a kind has no parts, so that `get` and `set` apply to it.
[[nodiscard]] constexpr bool is_leaf(field_kind kind) noexcept {
    return kind < field_kind::structure;
}

/// A value in memory of its own, which starts as the type's default.
class default_value : pinned {
public:
    default_value(const field_type& type, memory_resource& memory) : room_{type, memory} {
        type.construct(room_.address);
    }
    ~default_value() { room_.type.destroy(room_.address); }

    [[nodiscard]] void* get() const noexcept { return room_.address; }

private:
    struct room {
        room(const field_type& held, memory_resource& source)
            : type{held}, memory{source}, address{source.allocate(held.size, held.alignment)} {}
        ~room() { memory.deallocate(address, type.size, type.alignment); }

        const field_type& type;
        memory_resource& memory;
        void* address;
    };

    room room_;
};

/// Gives the fields of `to` the values that they have in `from`. Other members are not touched.
inline void assign_fields(const field_type& type, void* to, const void* from) {
    if (type.kind == field_kind::string) {
        type.set(to, type.get(from));
    } else if (is_leaf(type.kind)) {
        std::memcpy(to, from, type.size);
    } else if (type.kind == field_kind::structure) {
        for (const field_info& each : type.fields()) {
            assign_fields(*each.type, each.in(to), each.in(from));
        }
    } else if (type.kind == field_kind::array) {
        for (std::size_t i = 0, count = type.count(from); i < count; ++i) {
            const std::size_t offset = i * type.element()->size;
            assign_fields(*type.element(), static_cast<std::byte*>(to) + offset,
                          static_cast<const std::byte*>(from) + offset);
        }
    } else {
        const auto copy_of = [](const field_type* part, const void* original) {
            return [part, original](void* copy) {
                assign_fields(*part, copy, original);
                return true;
            };
        };
        type.clear(to);
        type.read_each(from, [&](const void* key, const void* element) {
            if (key == nullptr) {
                type.append(to, copy_of(type.element(), element));
            } else {
                type.insert(to, copy_of(type.key(), key), copy_of(type.element(), element));
            }
        });
    }
}

} // namespace tessera::detail
