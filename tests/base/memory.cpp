#include "support/components.hpp"
#include "support/counting_resource.hpp"

#include <tessera/base/detail/arena.hpp>
#include <tessera/base/detail/object_buffer.hpp>
#include <tessera/base/detail/pointer_table.hpp>

#include <catch2/catch_test_macros.hpp>

#include <algorithm>
#include <array>
#include <numeric>
#include <thread>
#include <vector>

namespace memory_tests {

using namespace tessera::detail;

std::vector<int> values_of(const buffer<int>& numbers) { return {numbers.begin(), numbers.end()}; }

TEST_CASE("copy_bytes copies exactly the bytes asked for, at every small size") {
    std::array<unsigned char, 80> from{};
    std::iota(from.begin(), from.end(), 1);
    for (std::size_t size = 0; size <= 70; ++size) {
        std::array<unsigned char, 80> copied{};
        std::array<unsigned char, 80> expected{};
        copy_bytes(&copied[3], &from[1], size);
        std::copy_n(&from[1], size, &expected[3]);
        REQUIRE(copied == expected);
    }
}

TEST_CASE("make gives the memory back if the constructor throws") {
    test::counting_resource memory;
    const test::counted original{1};
    test::constructor_failure.blow_after(0);

    CHECK_THROWS_AS(make<test::counted>(memory, original), test::constructor_error);
    CHECK(memory.bytes_in_use() == 0);
}

TEST_CASE("a buffer keeps its values in order as it grows and shrinks") {
    test::counting_resource memory;
    buffer<int> numbers{memory};
    numbers.push_back(1);
    numbers.append(std::array{2, 3, 4});
    numbers.pad_to(6, 9);
    numbers.pad_to(2, 0);
    numbers.erase_if([](int each) { return each % 2 == 0; });
    numbers.shrink_to_fit();

    CHECK(values_of(numbers) == std::vector{1, 3, 9, 9});
    CHECK(memory.bytes_in_use() == 4 * sizeof(int));
    numbers.reset();
    CHECK(memory.bytes_in_use() == 0);
}

TEST_CASE("a buffer that cannot grow is unchanged") {
    test::counting_resource memory;
    buffer<int> numbers{memory};
    numbers.push_back(1);
    memory.failure.blow_after(0);

    CHECK_THROWS_AS(numbers.push_back(2), std::bad_alloc);
    CHECK(values_of(numbers) == std::vector{1});
}

TEST_CASE("an object buffer moves its values as it grows, and destroys each once") {
    test::counting_resource memory;
    const std::ptrdiff_t before = test::living_values;
    {
        object_buffer<test::counted> first{memory};
        object_buffer<test::counted> second{memory};
        for (int i = 0; i < 9; ++i) { first.emplace_back(i); }
        first.erase_if([](const test::counted& each) { return each.value % 3 == 1; });
        first.pop_back();
        second.emplace_back(7);
        second.append_moved(first.begin() + 1, first.end());

        std::vector<int> found;
        for (const test::counted& each : second) { found.push_back(each.value); }
        CHECK(found == std::vector{7, 2, 3, 5, 6});
        CHECK(test::living_values - before == 10);
    }
    CHECK(test::living_values == before);
    CHECK(memory.bytes_in_use() == 0);
}

TEST_CASE("an object buffer leaks nothing when a move throws as it grows") {
    test::counting_resource memory;
    const std::ptrdiff_t before = test::living_values;
    {
        object_buffer<test::fragile> values{memory};
        for (int i = 0; i < 4; ++i) { values.emplace_back(i); }
        test::constructor_failure.blow_after(2);

        CHECK_THROWS_AS(values.emplace_back(4), test::constructor_error);
        CHECK(values.size() == 4);
        CHECK(test::living_values - before == 4);
    }
    CHECK(test::living_values == before);
    CHECK(memory.bytes_in_use() == 0);
}

TEST_CASE("leases nest, and reuse their memory") {
    test::counting_resource memory;
    buffer<int> spare{memory};
    {
        lease<int> outer{spare};
        outer.push_back(1);
        lease<int>{spare}.pad_to(100, 2);
        CHECK(values_of(outer) == std::vector{1});
    }
    const std::size_t before = memory.allocations();
    lease<int> again{spare};
    CHECK(again.empty());
    again.pad_to(100, 3);
    CHECK(memory.allocations() == before);
}

TEST_CASE("an arena's blocks are aligned and apart, and a second round allocates nothing") {
    test::counting_resource memory;
    arena pages{memory};
    const auto round = [&] {
        std::vector<std::span<unsigned char>> blocks;
        for (unsigned char i = 0; i < 100; ++i) {
            const std::size_t size = 1 + std::size_t{i} * i % 1500;
            const std::size_t alignment = std::size_t{1} << (i % 13U);
            void* block = pages.allocate(size, alignment);
            REQUIRE(reinterpret_cast<std::uintptr_t>(block) % alignment == 0);
            std::memset(block, i, size);
            blocks.emplace_back(static_cast<unsigned char*>(block), size);
        }
        for (std::size_t i = 0; i < blocks.size(); ++i) {
            REQUIRE((blocks[i].front() == i && blocks[i].back() == i));
        }
    };
    round();
    const std::size_t before = memory.allocations();
    arena moved{std::move(pages)};
    pages = std::move(moved);
    pages.rewind();
    round();

    CHECK(memory.allocations() == before);
}

TEST_CASE("a pointer table tells apart objects whose hashes collide") {
    struct object {
        std::uint64_t hash;
    };
    test::counting_resource memory;
    pointer_table<object> table{memory};
    std::array<object, 100> objects{};
    const auto find = [&](const object& wanted) {
        return table.find(wanted.hash, [&](const object& each) { return &each == &wanted; });
    };
    for (std::size_t i = 0; i < objects.size(); ++i) {
        objects[i].hash = ~std::uint64_t{i % 3}; // the last cells, so that probes wrap round
        REQUIRE(find(objects[i]) == nullptr);
        table.make_room();
        table.insert(objects[i]);
    }

    CHECK(std::ranges::all_of(objects, [&](const object& each) { return find(each) == &each; }));
}

TEST_CASE("threads can share a serialised resource, even after it has thrown") {
    test::counting_resource memory;
    std::pmr::unsynchronized_pool_resource unsafe{&memory};
    serialised_resource shared{unsafe};
    memory.failure.blow_after(0);
    CHECK_THROWS_AS(shared.allocate(1 << 24), std::bad_alloc);

    std::array<std::array<int*, 500>, 2> made{};
    const auto fill = [&](std::size_t which) {
        for (int*& each : made[which]) { each = make<int>(shared, static_cast<int>(which)); }
    };
    std::thread other{fill, 1U};
    fill(0);
    other.join();

    CHECK(std::ranges::all_of(made[0], [](const int* each) { return *each == 0; }));
    CHECK(std::ranges::all_of(made[1], [](const int* each) { return *each == 1; }));
    CHECK_FALSE(shared.is_equal(unsafe));
}

} // namespace memory_tests
