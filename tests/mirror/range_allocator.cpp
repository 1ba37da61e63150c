#include <tessera/mirror/detail/range_allocator.hpp>

#include <catch2/catch_test_macros.hpp>

#include <random>
#include <string>
#include <vector>

namespace range_allocator_tests {

using tessera::detail::range_allocator;

TEST_CASE("ranges come from the first gap that fits, and freed neighbours merge") {
    constexpr std::size_t size = 200;
    range_allocator ranges{*std::pmr::get_default_resource()};
    ranges.reset(size);
    std::string cells(size, '.');
    std::vector<std::pair<std::size_t, std::size_t>> taken;
    std::mt19937 random{1};

    for (int step = 0; step < 3000; ++step) {
        if (taken.empty() || random() % 2 == 0) {
            const std::size_t length = 1 + random() % 20;
            const std::size_t first = ranges.take(length);
            REQUIRE(first == cells.find(std::string(length, '.')));
            if (first == range_allocator::no_room) { continue; }
            cells.replace(first, length, length, '#');
            taken.emplace_back(first, length);
        } else {
            std::swap(taken[random() % taken.size()], taken.back());
            const auto [first, length] = taken.back();
            taken.pop_back();
            ranges.give_back(first, length);
            cells.replace(first, length, length, '.');
        }
    }
}

} // namespace range_allocator_tests
