// Results on disk. Every function throws `std::runtime_error`, naming the file, when it fails.
#pragma once

#include "harness/results.hpp"

#include <filesystem>
#include <string_view>

namespace bench {

void save_results(const std::filesystem::path& file, const run_results& results);
[[nodiscard]] run_results load_results(const std::filesystem::path& file);

void write_text(const std::filesystem::path& file, std::string_view text);

/// Makes the file's folder and tries the file, so that a long run does not end in an error.
void require_writable(const std::filesystem::path& file);

} // namespace bench
