// The bodies of event_log.hpp.
#pragma once

#include <tessera/schedule/detail/event_log.hpp>

namespace tessera::detail {

TESSERA_DETAIL_BODY void advance_cursor(std::pmr::vector<reader_cursor>& cursors,
                                        std::uint64_t reader, std::size_t count) {
    if (count == 0) { return; }
    auto at = cursors.begin();
    while (at != cursors.end() && at->reader < reader) { ++at; }
    if (at == cursors.end() || at->reader != reader) { at = cursors.insert(at, {reader, 0}); }
    at->position += count;
}

TESSERA_DETAIL_BODY void rewind_cursors(std::pmr::vector<reader_cursor>& cursors,
                                        std::size_t count) noexcept {
    std::erase_if(cursors, [&](const reader_cursor& each) { return each.position <= count; });
    for (reader_cursor& each : cursors) { each.position -= count; }
}

TESSERA_DETAIL_BODY plain_event_logs::plain_event_logs(memory_resource* memory) noexcept
    : logs{memory} {}
TESSERA_DETAIL_DEFAULT_BODY
plain_event_logs::plain_event_logs(plain_event_logs&& other) noexcept = default;
TESSERA_DETAIL_DEFAULT_BODY plain_event_logs::~plain_event_logs() = default;

TESSERA_DETAIL_BODY plain_event_logs::plain_event_logs(const plain_event_logs& other) {
    for (const event_log<std::byte>& each : other.logs) {
        if (each.size() != 0) { logs.push_back(each); }
    }
}

} // namespace tessera::detail
