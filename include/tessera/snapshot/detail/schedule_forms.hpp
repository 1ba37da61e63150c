// The bytes that stand for clocks, states and kept events in a file.
#pragma once

#include <tessera/schedule/detail/event_log.hpp>
#include <tessera/snapshot/bytes.hpp>
#include <tessera/snapshot/file_format.hpp>

namespace tessera::detail {

/// A count, and then the entries of a `keyed_table`, each of which is some 64-bit numbers.
template <class Table>
struct table_form {
    static constexpr std::uint32_t size = save_format::counted_size;

    static void save(const void* value, byte_writer& out) {
        const auto& table = *static_cast<const Table*>(value);
        out.write_count(table.count);
        out.write_bytes(std::as_bytes(std::span{table.entries, table.count}));
    }
    static void load(byte_reader& in, void* place) {
        Table& table = *::new (place) Table{};
        const std::size_t count = in.read_count();
        if (count > Table::capacity) { in.fail(); }
        for (; table.count < count && !in.failed(); ++table.count) {
            auto& entry = table.entries[table.count];
            const std::span<const std::byte> bytes = in.read_bytes(sizeof entry);
            if (!in.failed()) {
                std::memcpy(static_cast<void*>(&entry), bytes.data(), sizeof entry);
            }
            if (table.find(entry.key) != nullptr) { in.fail(); }
        }
    }
};

void save_cursors(const std::pmr::vector<reader_cursor>& cursors, byte_writer& out);

void load_cursors(byte_reader& in, std::pmr::vector<reader_cursor>& cursors);

/// The logs that have events, in ascending order of key.
struct plain_events_form {
    static constexpr std::uint32_t size = save_format::counted_size;

    static void save(const void* value, byte_writer& out);
    static void load(byte_reader& in, void* place);
};

/// Whether the events of a type are kept in a resource of their own, which a schema has to know.
template <class Event>
concept has_typed_log = kept_event<Event> && !plain_event<Event>;

/// From the save function of an event, makes that of its log.
template <class Event, class Save>
[[nodiscard]] auto log_saver(Save save) {
    return [save](const typed_event_log<Event>& log, byte_writer& out) {
        save_cursors(log.cursors, out);
        out.write_count(log.size());
        for (const Event& each : log.values) {
            out.write(std::byte{}); // so that the size of a file bounds the count
            save(each, out);
        }
    };
}

template <class Event, class Load>
[[nodiscard]] auto log_loader(Load load) {
    return [load](byte_reader& in) {
        typed_event_log<Event> log;
        load_cursors(in, log.cursors);
        for (std::size_t left = in.read_count(); left != 0 && !in.failed(); --left) {
            in.read_bytes(1);
            log.values.push_back(load(in));
        }
        return log;
    };
}

} // namespace tessera::detail

#if !defined(TESSERA_COMPILED)
#include <tessera/snapshot/detail/schedule_forms.ipp>
#endif
