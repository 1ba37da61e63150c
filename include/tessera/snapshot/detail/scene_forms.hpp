// The bytes that stand for the library's own components in a file. They are part of the save
// format, so they are written field by field, whatever the layout in memory.
#pragma once

#include <tessera/scene/detail/link_lists.hpp>
#include <tessera/scene/name.hpp>
#include <tessera/snapshot/bytes.hpp>

#include <array>

namespace tessera::detail {

struct name_form {
    static constexpr std::uint32_t size = 64;
    static_assert(name::capacity <= size, "a longer name needs a new version of this form");

    static void save(const void* value, byte_writer& out) {
        char padded[size] = {};
        static_cast<const name*>(value)->text().copy(padded, size);
        out.write(padded);
    }
    static void load(byte_reader& in, void* place) {
        const std::string_view padded = as_text(in.read_bytes(size));
        const std::string_view text = padded.substr(0, padded.find('\0'));
        if (!name::valid(text)) { in.fail(); }
        ::new (place) name{in.failed() ? std::string_view{} : text};
    }
};

struct link_form {
    static constexpr std::uint32_t size = 48;

    static void save(const void* value, byte_writer& out) {
        link_fields link = *static_cast<const link_fields*>(value);
        for (const entity* each : fields_of(link)) { out.write(each->bits()); }
    }
    static void load(byte_reader& in, void* place) {
        for (entity* each : fields_of(*::new (place) link_fields{})) {
            *each = entity::from_bits(in.read<std::uint64_t>());
        }
    }

private:
    static std::array<entity*, 6> fields_of(link_fields& link) noexcept {
        return {&link.ends[side_source],           &link.ends[side_target],
                &link.lists[side_source].previous, &link.lists[side_source].next,
                &link.lists[side_target].previous, &link.lists[side_target].next};
    }
};

struct list_form {
    static constexpr std::uint32_t size = 24;

    static void save(const void* value, byte_writer& out) {
        const list_ends& list = *static_cast<const list_ends*>(value);
        out.write(list.first.bits());
        out.write(list.last.bits());
        out.write(std::uint64_t{list.count});
    }
    static void load(byte_reader& in, void* place) {
        list_ends& list = *::new (place) list_ends{};
        list.first = entity::from_bits(in.read<std::uint64_t>());
        list.last = entity::from_bits(in.read<std::uint64_t>());
        list.count = in.read<std::uint64_t>();
    }
};

} // namespace tessera::detail
