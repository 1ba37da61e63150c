// A folder that lasts as long as one test.
#pragma once

#include <filesystem>
#include <fstream>
#include <iterator>
#include <random>
#include <string>

namespace test {

struct temporary_folder {
    temporary_folder() { std::filesystem::create_directory(folder); }
    temporary_folder(const temporary_folder&) = delete;
    temporary_folder& operator=(const temporary_folder&) = delete;
    ~temporary_folder() {
        std::error_code ignored;
        std::filesystem::remove_all(folder, ignored);
    }

    [[nodiscard]] std::ptrdiff_t file_count() const {
        return std::distance(std::filesystem::directory_iterator{folder}, {});
    }

    std::filesystem::path folder = std::filesystem::temp_directory_path() /
                                   ("tessera-test-" + std::to_string(std::random_device{}()));
};

[[nodiscard]] inline std::string text_in(const std::filesystem::path& file) {
    std::ifstream stream{file, std::ios::binary};
    return {std::istreambuf_iterator<char>{stream}, {}};
}

} // namespace test
