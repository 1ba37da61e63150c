// A pass through `mut` that writes nothing, against a pass that can only read.
#include "contenders/populations.hpp"

namespace bench::mut_rows {
namespace {

/// Looks for velocities that are too high, of which there are none, while a query watches them.
/// Both sides say that it is rare, or g++ lays out only the one that makes a call for that case.
template <bool CanWrite>
struct speed_check : tessera_population<plain_shape> {
    using term = std::conditional_t<CanWrite, ts::mut<velocity>, const velocity>;

    ts::query<term> speeds{world};
    ts::query<ts::changed<velocity>> written{world};
    float limit = 100;
    std::vector<float> too_fast;

    explicit speed_check(std::size_t size) : tessera_population{size} { written.mark_seen(); }

    void run() {
        speeds.each([&, most = limit](auto& speed) {
            if constexpr (CanWrite) {
                if (speed->x > most) [[unlikely]] { speed.write().x = most; }
            } else if (speed.x > most) [[unlikely]] {
                too_fast.push_back(speed.x);
            }
        });
    }

    void check(result_check& result) {
        result.expect_equal(written.count() + too_fast.size(), 0, "the number written or too fast");
        limit = 11.5F;
        run();
        result.expect(written.count() + too_fast.size() != 0, "a lower limit is noticed");
    }
};

const add_rows rows{{.name = "iterate/mut_that_writes_nothing",
                     .target = 1.2,
                     .ours = contender_of<speed_check<true>>(),
                     .baseline = contender_of<speed_check<false>>("const")}};

} // namespace
} // namespace bench::mut_rows
