// Rows with known costs and known faults, which show that the harness reports what happened.
#include "harness/heap.hpp"
#include "harness/workload.hpp"

#include <vector>

namespace bench {
namespace {

/// Keeps `BytesEach` bytes for each entity, and frees as many again before it is measured.
template <std::size_t BytesEach>
struct holds {
    std::size_t size;
    std::vector<char> kept;

    explicit holds(std::size_t count) : size{count} {}

    double measure() {
        const heap_meter meter;
        kept = std::vector<char>(size * BytesEach);
        benchmark::DoNotOptimize(kept.data());
        kept = std::vector<char>(size * BytesEach);
        return static_cast<double>(meter.live_bytes());
    }

    void check(result_check& result) const {
        result.expect_equal(kept.size(), size * BytesEach, "the size");
    }
};

struct holds_the_square : holds<1> {
    explicit holds_the_square(std::size_t count) : holds(count * count) {}
};

template <std::size_t Step>
struct counts {
    std::size_t prepared = 0;
    std::size_t total = 0;

    explicit counts(std::size_t /*size*/) {}

    void prepare() { ++prepared; }
    void run() { total += Step; }

    void check(result_check& result) const {
        result.expect_equal(prepared, result.runs(), "the number of preparations");
        result.expect_equal(total, result.runs(), "the total");
    }
};

struct checks_nothing : counts<1> {
    using counts::counts;

    void check(result_check& /*result*/) const {}
};

template <class Ours>
row bytes_row(const std::string& name) {
    return {.name = name,
            .size = 10,
            .unit = unit::bytes,
            .target = 0.5,
            .ours = contender_of<Ours>(),
            .baseline = contender_of<holds<40>>("forty")};
}

const add_rows rows{
    bytes_row<holds<10>>("sound/quarter"),
    bytes_row<holds<80>>("sound/double"),
    bytes_row<holds_the_square>("sound/square"),
    {.name = "sound/over_limit", .unit = unit::bytes, .limit = 7, .ours = contender_of<holds<8>>()},
    {.name = "sound/absent_baseline",
     .target = 1,
     .ours = contender_of<counts<1>>(),
     .baseline = {"absent"}},
    {.name = "faulty/peer",
     .ours = contender_of<counts<1>>(),
     .peers = {contender_of<counts<2>>("skipper")}},
    {.name = "faulty/unchecked", .ours = contender_of<checks_nothing>()},
};

} // namespace
} // namespace bench
