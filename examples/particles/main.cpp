// A million particles that spawn, move, age and die under a parallel schedule.
// The systems are in simulation.hpp; this file runs them and reports.
#include "particles/options.hpp"
#include "particles/picture.hpp"
#include "particles/simulation.hpp"

#include <tessera/inspect/memory_report.hpp>
#include <tessera/inspect/trace.hpp>

#include <bit>
#include <cerrno>
#include <chrono>
#include <cstring>
#include <fstream>
#include <optional>
#include <stdexcept>

namespace particles {
namespace {

using milliseconds = std::chrono::duration<double, std::milli>;
using clock = std::chrono::steady_clock;

/// Opened before the run, so that a bad path costs no waiting.
class output_file {
public:
    explicit output_file(const std::string& path) : path_{path}, stream_{path, std::ios::binary} {
        check();
    }
    void write(std::string_view bytes) {
        stream_ << bytes << std::flush;
        check();
        fmt::print("wrote {}\n", path_);
    }

private:
    void check() const {
        if (stream_) { return; }
        throw std::runtime_error{fmt::format("cannot write '{}': {}", path_, std::strerror(errno))};
    }

    std::string path_;
    std::ofstream stream_;
};

void run_frames(ts::world& world, ts::schedule& frame, const options& chosen) {
    ts::thread_pool pool{chosen.threads};
    const std::vector<std::string_view> systems = frame.systems();
    std::vector<milliseconds> spent(systems.size());
    const clock::time_point start = clock::now();
    const auto mean_frame = [&](unsigned done) {
        return milliseconds{clock::now() - start}.count() / done;
    };

    for (unsigned done = 1; done <= chosen.frames; ++done) {
        frame.run(pool);
        for (std::size_t i = 0; i < systems.size(); ++i) { spent[i] += frame.time_of(systems[i]); }
        if (done % ((chosen.frames + 9) / 10) == 0 || done == chosen.frames) {
            fmt::print("frame {:>5} of {}: {:>9} alive, {:>9} born, {:.2f} ms a frame so far\n",
                       done, chosen.frames, world.size(), world.resource<const census>().born,
                       mean_frame(done));
            std::fflush(stdout);
        }
    }

    const double whole = mean_frame(chosen.frames);
    fmt::print("\nmean time a frame; a system's is summed over threads\n");
    for (std::size_t i = 0; i < systems.size(); ++i) {
        fmt::print("  {:<12}{:>9.3f} ms\n", systems[i], spent[i].count() / chosen.frames);
    }
    fmt::print("  {:<12}{:>9.3f} ms on the clock, with applying commands\n", "whole frame", whole);
}

/// It covers handles, places and their order, and does not depend on the number of threads.
std::uint64_t checksum_of(ts::world& world) {
    std::uint64_t sum = 0;
    ts::query<const position>{world}.each([&](ts::entity self, const position& place) {
        sum = (sum ^ self.bits() ^ std::bit_cast<std::uint64_t>(place)) * 0x100000001B3U;
    });
    return sum;
}

std::string photograph(ts::world& world) {
    picture film;
    ts::query<const position, const colour>{world}.each([&](const position& p, const colour& c) {
        film.add_light(p.x / scene_width, p.y / scene_height, c.red, c.green, c.blue);
    });
    return film.as_bmp(1500 / static_cast<float>(world.size() + 10'000));
}

void run(const options& chosen) {
    output_file picture_file{chosen.picture};
    std::optional<output_file> trace_file;
    std::optional<ts::trace> trace;

    ts::world world;
    ts::schedule frame{world};
    add_systems(frame);
    if (!chosen.trace.empty()) {
        trace_file.emplace(chosen.trace);
        frame.set_profiler(&trace.emplace());
    }
    fmt::print("particles: {}, threads: {}\n\n{}\n", chosen.count, chosen.threads,
               frame.plan().text());

    populate(world, chosen.count);
    run_frames(world, frame, chosen);

    fmt::print("\n{}\nchecksum {:016x}\n", ts::report_memory(world), checksum_of(world));
    picture_file.write(photograph(world));
    if (trace) {
        trace_file->write(trace->json());
        if (trace->full()) { fmt::print("the trace filled up, and has only the first frames\n"); }
    }
}

} // namespace
} // namespace particles

int main(int count, char** arguments) {
    const auto chosen = particles::parse_options({arguments, static_cast<std::size_t>(count)});
    if (!chosen.error.empty()) {
        fmt::print(stderr, "particles: {}\n{}", chosen.error, particles::usage);
        return 2;
    }
    if (chosen.help) {
        fmt::print("{}", particles::usage);
        return 0;
    }
    try {
        particles::run(chosen);
    } catch (const std::bad_alloc&) {
        fmt::print(stderr, "particles: out of memory; try a smaller --count\n");
        return 1;
    } catch (const std::exception& error) {
        fmt::print(stderr, "particles: {}\n", error.what());
        return 1;
    }
}
