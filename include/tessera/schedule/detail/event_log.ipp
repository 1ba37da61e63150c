// The bodies of event_log.hpp.
#pragma once

#include <tessera/schedule/detail/event_log.hpp>

namespace tessera::detail {

TESSERA_DETAIL_BODY plain_event_logs::plain_event_logs(const plain_event_logs& other) {
    for (const event_log<std::byte>& each : other.logs) {
        if (each.size() != 0) { logs.push_back(each); }
    }
}

} // namespace tessera::detail
