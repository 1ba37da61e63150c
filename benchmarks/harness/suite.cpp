// Chooses rows, runs them and reports.
#include "harness/suite.hpp"

#include "harness/heap.hpp"
#include "harness/host.hpp"
#include "harness/options.hpp"
#include "harness/reports.hpp"
#include "harness/results_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <stdexcept>

namespace bench {
namespace {

constexpr int check_failed = 1;
constexpr int could_not_run = 2;

std::vector<row> chosen_rows(const options& chosen) {
    std::vector<row> rows = declared_rows();
    std::erase_if(rows, [&](const row& entry) { return !chosen.selects(entry.name); });
    return rows;
}

run_context context_of(const options& chosen, const build_description& build, bool heap_is_warm) {
    run_context context{build.compiler, build.flags, describe_cpu(), today(), {}};
    std::vector<std::string>& notes = context.notes;
    notes.push_back(*build.entt_version != '\0'
                        ? fmt::format("EnTT: {}", build.entt_version)
                        : "EnTT was not found, so its sides are left out. Install it to compare.");
    notes.emplace_back(heap_is_warm
                           ? "Heap: freed pages stay mapped, so no side is timed on page faults"
                           : "Heap: the allocator's defaults, so timings may include page faults");
    if (context.flags.find("NDEBUG") == std::string::npos) {
        notes.emplace_back("This is not a release build, so the targets do not apply");
    }
    if (chosen.effort == effort::quick) { notes.emplace_back("A quick run, with few samples"); }
    if (chosen.scale != 1) { notes.push_back(fmt::format("Sizes times {}", chosen.scale)); }
    return context;
}

std::string progress_of(const row_result& result, effort level) {
    if (!result.failure.empty()) { return "CHECK FAILED. " + result.failure; }
    if (level == effort::check) { return "ok"; }
    const std::optional<double> ratio = result.ratio();
    return fmt::format("{:>8}  {}",
                       ratio ? format_ratio(*ratio) : format_cost(result.ours.median, result.unit),
                       name_of(result.judge()));
}

std::vector<std::string> companion_command(const char* program, const options& chosen) {
    std::vector<std::string> words{program, "--companion", "--scale", std::to_string(chosen.scale)};
    if (!chosen.filter.empty()) { words.insert(words.end(), {"--filter", chosen.filter}); }
    if (chosen.effort == effort::quick) { words.emplace_back("--quick"); }
    if (chosen.effort == effort::check) { words.emplace_back("--check"); }
    return words;
}

void run_companion(const std::vector<std::string>& command) {
    if (!run_program(command)) {
        throw std::runtime_error{
            fmt::format("{} did not finish. If it is missing, build it again.", command.front())};
    }
}

run_results measure(const options& chosen, const build_description& build) {
    run_results results{.context = context_of(chosen, build, keep_heap_warm())};
    const std::vector<row> rows = chosen_rows(chosen);
    for (const row& entry : rows) {
        fmt::print(stderr, "[{:2}/{:2}] {:<42}", results.rows.size() + 1, rows.size(), entry.name);
        std::fflush(stderr);
        const std::size_t size = std::min(entry.size * chosen.scale, entry.max_size);
        results.rows.push_back(run_row(entry, size, chosen.effort));
        fmt::print(stderr, " {}\n", progress_of(results.rows.back(), chosen.effort));
    }
    for (const char* program : build.companions) {
        const scratch_folder scratch;
        std::vector<std::string> command = companion_command(program, chosen);
        command.insert(command.end(), {"--out", scratch.file("rows.json")});
        run_companion(command);
        const run_results part = load_results(command.back());
        if (part.rows.empty()) { continue; }
        results.rows.insert(results.rows.end(), part.rows.begin(), part.rows.end());
        const std::string& name = part.rows.front().name;
        results.context.notes.push_back(fmt::format("Flags for {}, in a process of its own: {}",
                                                    name.substr(0, name.find('/')),
                                                    part.context.flags));
    }
    if (results.rows.empty() && !chosen.companion) {
        throw std::runtime_error{
            fmt::format("no row's name matches \"{}\". --list names them all.", chosen.filter)};
    }
    return results;
}

int status_of(const run_results& results) {
    const auto failed = [](const row_result& entry) { return !entry.failure.empty(); };
    return std::any_of(results.rows.begin(), results.rows.end(), failed) ? check_failed : 0;
}

int list(const options& chosen, const build_description& build) {
    for (const row& entry : chosen_rows(chosen)) { fmt::print("{}\n", entry.name); }
    for (const char* program : build.companions) {
        std::vector<std::string> command = companion_command(program, chosen);
        command.emplace_back("--list");
        run_companion(command);
    }
    return 0;
}

int compare(const options& chosen) {
    run_results before = load_results(chosen.before);
    run_results after = load_results(chosen.after);
    for (run_results* results : {&before, &after}) {
        std::erase_if(results->rows,
                      [&](const row_result& entry) { return !chosen.selects(entry.name); });
    }
    fmt::print("{}", comparison_report(before, after));
    return 0;
}

void write_beside(const std::filesystem::path& results_file, const char* extension,
                  const std::string& text) {
    write_text(std::filesystem::path{results_file}.replace_extension(extension), text);
}

int redraw(const options& chosen) {
    const run_results results = load_results(chosen.out);
    write_beside(chosen.out, ".md", ratio_report(results, table_style::markdown));
    write_beside(chosen.out, ".svg", ratio_chart(results));
    return 0;
}

int check(const options& chosen, const build_description& build) {
    const run_results results = measure(chosen, build);
    std::size_t passed = 0;
    for (const row_result& entry : results.rows) {
        if (entry.failure.empty()) {
            ++passed;
        } else {
            fmt::print("{} failed its check. {}\n", entry.name, entry.failure);
        }
    }
    if (*build.entt_version == '\0') { fmt::print("EnTT was not found; its sides did not run.\n"); }
    fmt::print("Result checks passed: {} of {}.\n", passed, results.rows.size());
    return status_of(results);
}

/// With `--growth`, the files hold the larger run, and the Markdown ends with the growth table.
int measure_and_report(const options& chosen, const build_description& build) {
    const std::filesystem::path out = chosen.out.empty() ? build.default_out : chosen.out;
    require_writable(out);

    const bool growth = chosen.action == action::growth;
    options unscaled = chosen;
    unscaled.scale = 1;
    const run_results smaller = growth ? measure(unscaled, build) : run_results{};
    const run_results results = measure(chosen, build);
    const auto report = [&](table_style style) {
        std::string text = ratio_report(results, style);
        if (growth) { text += fmt::format("\n{}", growth_report(smaller, results, style)); }
        return text;
    };

    fmt::print("\n{}", report(table_style::terminal));
    save_results(out, results);
    write_beside(out, ".md", report(table_style::markdown));
    write_beside(out, ".svg", ratio_chart(results));
    fmt::print("\nWrote {}, with .md and .svg beside it.\n", out.string());
    return std::max(status_of(smaller), status_of(results));
}

int perform(const options& chosen, const build_description& build) {
    if (chosen.action == action::help) {
        fmt::print("{}", usage);
        return 0;
    }
    if (chosen.action == action::list) { return list(chosen, build); }
    if (chosen.action == action::compare) { return compare(chosen); }
    if (chosen.action == action::redraw) { return redraw(chosen); }
    if (chosen.companion) {
        save_results(chosen.out, measure(chosen, build));
        return 0;
    }
    return chosen.effort == effort::check ? check(chosen, build)
                                          : measure_and_report(chosen, build);
}

} // namespace

int run_suite(std::span<const char* const> arguments, const build_description& build) {
    try {
        return perform(parse_options(arguments), build);
    } catch (const std::exception& error) {
        fmt::print(stderr, "tessera_bench: {}\n", error.what());
        return could_not_run;
    }
}

} // namespace bench
