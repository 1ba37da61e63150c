// test::warnings heard; ...; CHECK(heard.count("which is not alive") == 1);
#pragma once

#include <tessera/base/warning.hpp>

#include <mutex>
#include <string>
#include <vector>

namespace test {

/// Collects the warnings that are given while it lives.
class warnings {
public:
    warnings() : previous_{tessera::set_warning_handler(&hear)} { active = this; }
    warnings(const warnings&) = delete;
    warnings& operator=(const warnings&) = delete;
    ~warnings() { tessera::set_warning_handler(previous_); }

    /// How many contain a phrase.
    [[nodiscard]] int count(std::string_view phrase = "") const {
        int found = 0;
        for (const std::string& each : all) { found += each.find(phrase) != each.npos ? 1 : 0; }
        return found;
    }

    mutable std::vector<std::string> all;

private:
    static void hear(std::string_view message) {
        const std::lock_guard lock{active->mutex_};
        active->all.emplace_back(message);
    }

    static inline warnings* active = nullptr;
    tessera::warning_handler previous_;
    mutable std::mutex mutex_;
};

} // namespace test
