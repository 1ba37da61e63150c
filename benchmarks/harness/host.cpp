// The CPU's name, child processes and temporary files.
#include "harness/host.hpp"

#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <random>
#include <thread>

namespace bench {
namespace {

std::string cpu_model() {
    std::ifstream info{"/proc/cpuinfo"};
    for (std::string line; std::getline(info, line);) {
        const std::size_t colon = line.find(": ");
        if (line.starts_with("model name") && colon != line.npos) { return line.substr(colon + 2); }
    }
    return "unknown model";
}

std::string quote_for_shell(const std::string& word) {
#ifdef _WIN32
    return '"' + word + '"';
#else
    std::string quoted = "'";
    for (const char letter : word) { quoted += letter == '\'' ? "'\\''" : std::string{letter}; }
    return quoted + "'";
#endif
}

} // namespace

std::string describe_cpu() {
    const benchmark::CPUInfo& cpu = benchmark::CPUInfo::Get();
    std::string text = fmt::format("{}, {} threads", cpu_model(), cpu.num_cpus);
    for (const auto& cache : cpu.caches) {
        if (cache.type == "Instruction") { continue; }
        text += fmt::format(", L{} {} KiB", cache.level, cache.size / 1024);
    }
    return text;
}

std::size_t hardware_threads() { return std::max(1U, std::thread::hardware_concurrency()); }

std::string today() {
    const std::chrono::year_month_day date{
        std::chrono::floor<std::chrono::days>(std::chrono::system_clock::now())};
    return fmt::format("{}-{:02}-{:02}", static_cast<int>(date.year()),
                       static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()));
}

bool run_program(const std::vector<std::string>& words, const std::string& output) {
    std::string command;
    for (const std::string& word : words) { command += quote_for_shell(word) + ' '; }
    if (!output.empty()) { command += '>' + quote_for_shell(output); }
#ifdef _WIN32
    command = quote_for_shell(command); // cmd.exe strips the outermost quotes.
#endif
    std::fflush(nullptr);
    return std::system(command.c_str()) == 0;
}

scratch_folder::scratch_folder() {
    std::random_device random;
    do {
        path_ =
            std::filesystem::temp_directory_path() / fmt::format("tessera_bench_{:x}", random());
    } while (!std::filesystem::create_directory(path_));
}

scratch_folder::~scratch_folder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
}

} // namespace bench
