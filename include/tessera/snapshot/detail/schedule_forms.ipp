// Saving and loading kept events.
#pragma once

#include <tessera/snapshot/detail/schedule_forms.hpp>

namespace tessera::detail {

/// The log with events that has the next key after that of `last`, which may be null.
inline const event_log<std::byte>* next_log(const std::pmr::vector<event_log<std::byte>>& logs,
                                            const event_log<std::byte>* last) noexcept {
    const event_log<std::byte>* next = nullptr;
    for (const event_log<std::byte>& each : logs) {
        if (each.size() == 0 || (last != nullptr && each.key <= last->key)) { continue; }
        if (next == nullptr || each.key < next->key) { next = &each; }
    }
    return next;
}

TESSERA_DETAIL_COLD_BODY void plain_events_form::save(const void* value, byte_writer& out) {
    const auto& logs = static_cast<const plain_event_logs*>(value)->logs;
    for (const event_log<std::byte>* log = next_log(logs, nullptr); log != nullptr;
         log = next_log(logs, log)) {
        out.write(log->key);
        save_cursors(log->cursors, out);
        out.write_count(log->width);
        out.write_count(log->size());
        out.write_bytes(log->values);
    }
}

TESSERA_DETAIL_COLD_BODY void plain_events_form::load(byte_reader& in, void* place) {
    plain_event_logs made{std::pmr::get_default_resource()};
    while (in.remaining() != 0) {
        event_log<std::byte> log;
        log.key = in.read<std::uint64_t>();
        load_cursors(in, log.cursors);
        log.width = in.read_count();
        const auto bytes = in.read_bytes(in.read_count(log.width) * log.width);
        if (bytes.empty() || (!made.logs.empty() && made.logs.back().key >= log.key)) {
            in.fail();
            break;
        }
        log.values.assign(bytes.begin(), bytes.end());
        made.logs.push_back(std::move(log));
    }
    ::new (place) plain_event_logs{std::move(made)};
}

TESSERA_DETAIL_BODY void save_cursors(const std::pmr::vector<reader_cursor>& cursors,
                                      byte_writer& out) {
    out.write_count(cursors.size());
    out.write_bytes(std::as_bytes(std::span{cursors}));
}

TESSERA_DETAIL_BODY void load_cursors(byte_reader& in, std::pmr::vector<reader_cursor>& cursors) {
    for (std::size_t left = in.read_count(sizeof(reader_cursor)); left != 0; --left) {
        const reader_cursor next{in.read<std::uint64_t>(), in.read<std::uint64_t>()};
        if (!cursors.empty() && cursors.back().reader >= next.reader) { in.fail(); }
        cursors.push_back(next);
    }
}

} // namespace tessera::detail
