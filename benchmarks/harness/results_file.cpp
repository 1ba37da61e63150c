// The JSON form of a run's results.
#include "harness/results_file.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <fstream>
#include <stdexcept>

namespace bench {
namespace {

constexpr std::string_view format_name = "tessera_bench 1";

using json = nlohmann::ordered_json;

json encode(double value) { return value; }

json encode(const measurement& found) {
    return {{"label", found.label},
            {"median", found.median},
            {"spread", found.spread},
            {"samples", found.samples}};
}

template <class T>
json encode(const std::optional<T>& value) {
    return value ? encode(*value) : json(nullptr);
}

json encode(const row_result& entry) {
    json peers = json::array();
    for (const measurement& peer : entry.peers) { peers.push_back(encode(peer)); }
    return {{"name", entry.name},
            {"size", entry.size},
            {"unit", entry.unit},
            {"per", entry.per},
            {"ratio", encode(entry.ratio())},
            {"target", encode(entry.target)},
            {"limit", encode(entry.limit)},
            {"verdict", name_of(entry.judge())},
            {"failure", entry.failure},
            {"ours", encode(entry.ours)},
            {"baseline", encode(entry.baseline)},
            {"peers", peers}};
}

std::size_t decode_count(const json& value) {
    if (!value.is_number_unsigned()) { throw std::runtime_error{"a count is not a whole number"}; }
    return value.get<std::size_t>();
}

const json::array_t& items_of(const json& value) { return value.get_ref<const json::array_t&>(); }

std::optional<double> decode_bound(const json& value) {
    return value.is_null() ? std::nullopt : std::optional{value.get<double>()};
}

measurement decode_measurement(const json& value) {
    measurement found;
    found.label = value.at("label").get<std::string>();
    found.median = value.at("median").get<double>();
    found.spread = value.at("spread").get<double>();
    found.samples = decode_count(value.at("samples"));
    return found;
}

row_result decode_row(const json& value) {
    row_result entry;
    entry.name = value.at("name").get<std::string>();
    entry.size = decode_count(value.at("size"));
    entry.per = value.at("per").get<std::string>();
    entry.unit = value.at("unit").get<std::string>();
    entry.target = decode_bound(value.at("target"));
    entry.limit = decode_bound(value.at("limit"));
    entry.failure = value.at("failure").get<std::string>();
    entry.ours = decode_measurement(value.at("ours"));
    if (!value.at("baseline").is_null()) {
        entry.baseline = decode_measurement(value.at("baseline"));
    }
    for (const json& peer : items_of(value.at("peers"))) {
        entry.peers.push_back(decode_measurement(peer));
    }
    return entry;
}

run_results decode_run(const json& root) {
    if (root.at("format").get<std::string>() != format_name) {
        throw std::runtime_error{fmt::format("its format is not \"{}\"", format_name)};
    }
    run_results results;
    results.context.compiler = root.at("compiler").get<std::string>();
    results.context.flags = root.at("flags").get<std::string>();
    results.context.cpu = root.at("cpu").get<std::string>();
    results.context.date = root.at("date").get<std::string>();
    for (const json& note : items_of(root.at("notes"))) {
        results.context.notes.push_back(note.get<std::string>());
    }
    for (const json& entry : items_of(root.at("rows"))) {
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
    json rows = json::array();
    for (const row_result& entry : results.rows) { rows.push_back(encode(entry)); }
    const json root{
        {"format", format_name}, {"compiler", context.compiler}, {"flags", context.flags},
        {"cpu", context.cpu},    {"date", context.date},         {"notes", context.notes},
        {"rows", rows}};
    write_text(file, root.dump(2, ' ', false, json::error_handler_t::replace) + "\n");
}

run_results load_results(const std::filesystem::path& file) {
    std::ifstream stream{file, std::ios::binary};
    if (!stream || std::filesystem::is_directory(file)) {
        throw std::runtime_error{fmt::format(
            "cannot read {}. A run with --out FILE.json writes a results file.", file.string())};
    }
    try {
        return decode_run(json::parse(stream));
    } catch (const std::exception& error) {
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
