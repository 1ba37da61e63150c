// The time to compile the README's program as it is written, with the suite's compiler.
#include "harness/host.hpp"
#include "harness/workload.hpp"

#include "compile_command.hpp"

#include <fstream>
#include <map>
#include <stdexcept>
#include <string>
#include <vector>

namespace bench::compile_rows {
namespace {

using words = std::vector<std::string>;

bool run_compiler(const words& flags, const words& arguments) {
    words command{compile_command.begin(), compile_command.end()};
    command.insert(command.end(), flags.begin(), flags.end());
    command.insert(command.end(), arguments.begin(), arguments.end());
    return run_program(command);
}

/// The object file of the compiled mode. A project builds it once, so it is not timed.
std::string compiled_library() {
    static const scratch_folder scratch;
    static const bool built = run_compiler({"-DTESSERA_COMPILED"},
                                           {"-c", library_source, "-o", scratch.file("library.o")});
    if (!built) { throw std::runtime_error{"the library does not compile"}; }
    return scratch.file("library.o");
}

/// A file to give to `-include`, with the header precompiled beside it. That is not timed either.
std::string precompiled(const std::string& header, const words& flags) {
    static std::map<std::pair<std::string, words>, scratch_folder> folders;
    const auto [place, is_new] = folders.try_emplace({header, flags});
    std::string file = place->second.file("precompiled.hpp");
    if (is_new) {
        std::ofstream{file} << "#include <" << header << ">\n";
        if (!run_compiler(flags, {"-x", "c++-header", file, "-o", file + ".gch"})) {
            throw std::runtime_error{header + " cannot be precompiled"};
        }
    }
    return file;
}

struct recipe {
    std::string source;
    std::string level;
    bool links_library = false;
    std::string precompiled_header{};
};

class compile_time {
public:
    compile_time(std::size_t /*size*/, const recipe& how) : how_{how}, flags_{"-" + how.level} {
        if (how.links_library) { flags_.emplace_back("-DTESSERA_COMPILED"); }
        if (!how.precompiled_header.empty()) {
            const std::string file = precompiled(how.precompiled_header, flags_);
            flags_.insert(flags_.end(), {"-include", file, "-Werror=invalid-pch"});
        }
    }

    double measure() {
        const stopwatch watch;
        compiled_ = run_compiler(flags_, {"-c", how_.source, "-o", object_});
        return watch.seconds();
    }

    void check(result_check& result) const {
        const std::string program = scratch_.file("program.exe");
        const std::string output = scratch_.file("output.txt");
        words objects{object_};
        if (how_.links_library) { objects.push_back(compiled_library()); }
        result.expect(compiled_, "the program compiles");
        result.expect(compiled_ && run_compiler(objects, {"-o", program}) &&
                          run_program({program}, output),
                      "the program links and runs");
        std::string answer;
        std::ifstream printed{output};
        std::getline(printed, answer);
        result.expect(answer == "6, 4", "the program prints 6, 4");
    }

private:
    recipe how_;
    words flags_;
    scratch_folder scratch_;
    std::string object_ = scratch_.file("program.o");
    bool compiled_ = false;
};

contender with_entt(const std::string& label, const recipe& how) {
    return has_entt ? contender_of<compile_time>(label, how) : contender{label};
}

row compile_row(const std::string& mode, double target, const recipe& ours) {
    return {.name = "compile/" + mode + "/" + ours.level,
            .size = 1,
            .max_size = 1,
            .per = "",
            .target = target,
            .least_rounds = 3,
            .ours = contender_of<compile_time>("Tessera", ours),
            .baseline = with_entt("EnTT", {entt_program, ours.level})};
}

add_rows at_level(const std::string& level, double compiled_target) {
    row with_header =
        compile_row("precompiled", 0.25, {readme_program, level, true, "tessera/tessera.hpp"});
    with_header.peers = {
        with_entt("EnTT precompiled", {entt_program, level, false, "entt/entt.hpp"})};
    return {compile_row("header_only", 1.8, {readme_program, level}),
            compile_row("compiled", compiled_target, {readme_program, level, true}), with_header};
}

const add_rows unoptimised = at_level("O0", 0.7);
const add_rows optimised = at_level("O2", 0.4);

} // namespace
} // namespace bench::compile_rows
