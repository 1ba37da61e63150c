// The command line of the particle simulation.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <span>
#include <string>
#include <string_view>
#include <thread>

namespace particles {

inline constexpr std::string_view usage = R"(usage: particles [flags]
  --count N       particles alive at once, up to 100000000 (default 1000000)
  --frames N      frames to run, each 1/60 s of simulated time (default 600)
  --threads N     threads in all, up to 256 (default: one for each core)
  --picture FILE  where to write the last frame, as a BMP (default particles.bmp)
  --trace FILE    also write a trace of the frames, for ui.perfetto.dev
  --help
)";

struct options {
    unsigned count = 1'000'000;
    unsigned frames = 600;
    unsigned threads = std::clamp(std::thread::hardware_concurrency(), 1U, 256U);
    std::string picture = "particles.bmp";
    std::string trace;
    bool help = false;
    std::string error; ///< empty if the command line is valid
};

/// These two return what the flag wants if `text` is not that, and otherwise nothing.
inline std::string read_number(std::string_view text, unsigned most, unsigned& number) {
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    const bool whole = error == std::errc{} && end == text.data() + text.size();
    if (whole && number >= 1 && number <= most) { return {}; }
    return fmt::format("a whole number from 1 to {}", most);
}

inline std::string read_path(std::string_view text, std::string& path) {
    path = text;
    return text.empty() || text.starts_with("--") ? "a file name" : "";
}

/// Accepts `--flag value` and `--flag=value`.
inline options parse_options(std::span<char* const> arguments) {
    options parsed;
    for (std::size_t at = 1; at < arguments.size() && parsed.error.empty(); ++at) {
        std::string_view flag = arguments[at];
        if (flag == "--help" || flag == "-h") {
            parsed.help = true;
            continue;
        }
        std::string_view value;
        if (const std::size_t equals = flag.find('='); equals != std::string_view::npos) {
            value = flag.substr(equals + 1);
            flag = flag.substr(0, equals);
        } else if (at + 1 < arguments.size()) {
            value = arguments[++at];
        }

        std::string wanted;
        if (flag == "--count") {
            wanted = read_number(value, 100'000'000, parsed.count);
        } else if (flag == "--frames") {
            wanted = read_number(value, 1'000'000'000, parsed.frames);
        } else if (flag == "--threads") {
            wanted = read_number(value, 256, parsed.threads);
        } else if (flag == "--picture") {
            wanted = read_path(value, parsed.picture);
        } else if (flag == "--trace") {
            wanted = read_path(value, parsed.trace);
        } else {
            parsed.error = fmt::format("there is no flag '{}'", flag);
        }
        if (!wanted.empty()) {
            parsed.error = fmt::format("{} needs {}", flag, wanted);
            if (!value.empty()) { parsed.error += fmt::format(", not '{}'", value); }
        }
    }
    return parsed;
}

} // namespace particles
