// The time to compile one small program, with the compiler and flags that built the suite.
#include "harness/host.hpp"
#include "harness/workload.hpp"

#include "compile_command.hpp"

#include <string>
#include <vector>

namespace bench {
namespace {

struct with_tessera {
    static constexpr const char* source = "/with_tessera.cpp";
};

struct with_entt {
    static constexpr const char* source = "/with_entt.cpp";
};

template <class Program>
class compile_time {
public:
    explicit compile_time(std::size_t /*size*/) {}

    double measure() {
        const stopwatch watch;
        compiled_ =
            run_compiler({"-c", programs_folder + std::string{Program::source}, "-o", object_});
        return watch.seconds();
    }

    void check(result_check& result) const {
        const std::string program = scratch_.file("program.exe");
        result.expect(compiled_, "the program compiles");
        result.expect(compiled_ && run_compiler({object_, "-o", program}) && run_program({program}),
                      "the program links and gets the right answer");
    }

private:
    static bool run_compiler(const std::vector<std::string>& arguments) {
        std::vector<std::string> words{compile_command.begin(), compile_command.end()};
        words.insert(words.end(), arguments.begin(), arguments.end());
        return run_program(words);
    }

    scratch_folder scratch_;
    std::string object_ = scratch_.file("program.o");
    bool compiled_ = false;
};

const add_rows rows{
    {.name = "compile/small_program",
     .size = 1,
     .max_size = 1,
     .per = "",
     .target = 0.7,
     .ours = contender_of<compile_time<with_tessera>>(),
     .baseline = has_entt ? contender_of<compile_time<with_entt>>("EnTT") : contender{"EnTT"}},
};

} // namespace
} // namespace bench
