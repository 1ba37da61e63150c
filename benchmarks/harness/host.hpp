// What the suite asks of the operating system.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace bench {

/// The model, the number of hardware threads and the data caches.
[[nodiscard]] std::string describe_cpu();

/// At least 1.
[[nodiscard]] std::size_t hardware_threads();

/// Today in UTC, as year-month-day.
[[nodiscard]] std::string today();

/// Runs a program with its arguments and waits. True if it exited with zero. What it prints goes
/// to the file `output`, if one is named.
[[nodiscard]] bool run_program(const std::vector<std::string>& words,
                               const std::string& output = {});

/// A new folder among the temporary files, removed with all it holds.
class scratch_folder {
public:
    scratch_folder();
    ~scratch_folder();
    scratch_folder(const scratch_folder&) = delete;
    scratch_folder& operator=(const scratch_folder&) = delete;

    [[nodiscard]] std::string file(const char* name) const { return (path_ / name).string(); }

private:
    std::filesystem::path path_;
};

} // namespace bench
