// The JSON form of a run's results.
#include "harness/results_file.hpp"

#include "harness/json.hpp"

#include <fmt/format.h>

#include <fstream>
#include <sstream>
#include <stdexcept>

namespace bench {
namespace {

constexpr std::string_view format_name = "tessera_bench 1";

std::string encode(double value) { return fmt::format("{}", value); }
std::string encode(const std::string& text) { return json::quote(text); }
std::string encode(const row_result& entry);

std::string encode(const measurement& found) {
    return fmt::format(R"({{"label": {}, "median": {}, "spread": {}, "samples": {}}})",
                       encode(found.label), found.median, found.spread, found.samples);
}

template <class T>
std::string encode(const std::optional<T>& value) {
    return value ? encode(*value) : "null";
}

template <class T>
std::string encode(const std::vector<T>& values) {
    std::string items;
    for (const T& value : values) { items += (items.empty() ? "" : ", ") + encode(value); }
    return "[" + items + "]";
}

std::string encode(const row_result& entry) {
    return fmt::format(R"({{
    "name": {}, "size": {}, "unit": {}, "per": {},
    "ratio": {}, "target": {}, "limit": {}, "verdict": "{}", "failure": {},
    "ours": {},
    "baseline": {},
    "peers": {}
  }})",
                       encode(entry.name), entry.size, encode(entry.unit), encode(entry.per),
                       encode(entry.ratio()), encode(entry.target), encode(entry.limit),
                       name_of(entry.judge()), encode(entry.failure), encode(entry.ours),
                       encode(entry.baseline), encode(entry.peers));
}

std::size_t decode_count(const json& value) {
    constexpr double largest = 4e9;
    if (value.number() < 0 || value.number() > largest) {
        throw std::runtime_error{fmt::format("{} is not a count", value.number())};
    }
    return static_cast<std::size_t>(value.number());
}

std::optional<double> decode_bound(const json& value) {
    return value.is_null() ? std::nullopt : std::optional{value.number()};
}

measurement decode_measurement(const json& value) {
    measurement found;
    found.label = value.member("label").string();
    found.median = value.member("median").number();
    found.spread = value.member("spread").number();
    found.samples = decode_count(value.member("samples"));
    return found;
}

row_result decode_row(const json& value) {
    row_result entry;
    entry.name = value.member("name").string();
    entry.size = decode_count(value.member("size"));
    entry.per = value.member("per").string();
    entry.unit = value.member("unit").string();
    entry.target = decode_bound(value.member("target"));
    entry.limit = decode_bound(value.member("limit"));
    entry.failure = value.member("failure").string();
    entry.ours = decode_measurement(value.member("ours"));
    if (!value.member("baseline").is_null()) {
        entry.baseline = decode_measurement(value.member("baseline"));
    }
    for (const json& peer : value.member("peers").array()) {
        entry.peers.push_back(decode_measurement(peer));
    }
    return entry;
}

run_results decode_run(const json& root) {
    if (root.member("format").string() != format_name) {
        throw std::runtime_error{fmt::format("its format is not \"{}\"", format_name)};
    }
    run_results results;
    results.context.compiler = root.member("compiler").string();
    results.context.flags = root.member("flags").string();
    results.context.cpu = root.member("cpu").string();
    results.context.date = root.member("date").string();
    for (const json& note : root.member("notes").array()) {
        results.context.notes.push_back(note.string());
    }
    for (const json& entry : root.member("rows").array()) {
        results.rows.push_back(decode_row(entry));
    }
    return results;
}

[[noreturn]] void fail_to_write(const std::filesystem::path& file) {
    throw std::runtime_error{
        fmt::format("cannot write {}. Choose another place with --out.", file.string())};
}

} // namespace

void save_results(const std::filesystem::path& file, const run_results& results) {
    const run_context& context = results.context;
    write_text(file, fmt::format(R"({{
  "format": "{}",
  "compiler": {},
  "flags": {},
  "cpu": {},
  "date": {},
  "notes": {},
  "rows": {}
}}
)",
                                 format_name, encode(context.compiler), encode(context.flags),
                                 encode(context.cpu), encode(context.date), encode(context.notes),
                                 encode(results.rows)));
}

run_results load_results(const std::filesystem::path& file) {
    std::ifstream stream{file, std::ios::binary};
    if (!stream || std::filesystem::is_directory(file)) {
        throw std::runtime_error{fmt::format(
            "cannot read {}. A run with --out FILE.json writes a results file.", file.string())};
    }
    std::ostringstream text;
    text << stream.rdbuf();
    try {
        return decode_run(json::parse(text.str()));
    } catch (const std::runtime_error& error) {
        throw std::runtime_error{
            fmt::format("{} is not a results file: {}.", file.string(), error.what())};
    }
}

void write_text(const std::filesystem::path& file, std::string_view text) {
    std::ofstream stream{file, std::ios::binary};
    if (!(stream << text << std::flush)) { fail_to_write(file); }
}

void require_writable(const std::filesystem::path& file) {
    std::error_code ignored;
    std::filesystem::create_directories(file.parent_path(), ignored);
    const bool existed = std::filesystem::exists(file, ignored);
    if (!std::ofstream{file, std::ios::app}) { fail_to_write(file); }
    if (!existed) { std::filesystem::remove(file, ignored); }
}

} // namespace bench
