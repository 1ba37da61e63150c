#include "support/counting_resource.hpp"
#include "support/refusal.hpp"

#include <tessera/mirror/host_device.hpp>

#include <array>

namespace host_device_tests {

namespace ts = tessera;

constexpr std::array two_bytes{std::byte{1}, std::byte{2}};

TEST_CASE("a host buffer takes writes that lie inside it, and no others") {
    test::counting_resource memory;
    ts::host_device device{&memory};
    ts::host_buffer buffer = device.make_buffer();
    CHECK_FALSE(buffer.write(0, two_bytes));
    REQUIRE(buffer.allocate(100));
    REQUIRE(buffer.allocate(8));
    CHECK(memory.bytes_in_use() == 8);

    CHECK(buffer.write(6, two_bytes));
    CHECK(buffer.bytes()[7] == std::byte{2});
    CHECK_FALSE(buffer.write(7, two_bytes));
    CHECK_FALSE(buffer.write(~std::size_t{0}, two_bytes));
}

TEST_CASE("mapped buffers are aligned parts of the mapping, which are reused") {
    std::array<std::byte, 256> mapping{};
    ts::host_device device{mapping, 64};
    ts::host_buffer first = device.make_buffer();
    ts::host_buffer last = device.make_buffer();
    REQUIRE(first.allocate(4));
    {
        ts::host_buffer middle = device.make_buffer();
        REQUIRE(middle.allocate(65));
        CHECK(middle.offset() == 64);
        CHECK(middle.write(1, two_bytes));
        CHECK(mapping[66] == std::byte{2});
        CHECK_FALSE(last.allocate(65));
        CHECK_FALSE(last.allocate(~std::size_t{0}));
    }
    CHECK(last.allocate(192));
    CHECK(last.offset() == 64);
}

TEST_CASE("remapping loses every buffer and leaves the old mapping alone") {
    std::array<std::byte, 64> before{};
    std::array<std::byte, 128> after{};
    ts::host_device device{before, 64};
    ts::host_buffer buffer = device.make_buffer();
    ts::host_buffer other = device.make_buffer();
    REQUIRE(buffer.allocate(64));
    CHECK_FALSE(buffer.lost());

    device.remap(after);
    CHECK(buffer.lost());
    CHECK_FALSE(buffer.write(0, two_bytes));
    CHECK(before[0] == std::byte{0});

    REQUIRE(other.allocate(64));
    REQUIRE(buffer.allocate(64));
    CHECK(buffer.offset() == 64);
    CHECK_FALSE(buffer.lost());
}

TEST_CASE("a mapping's alignment is a power of two") {
    CHECK_REFUSED((ts::host_device{{}, 48}), "48", "power of two");
}

} // namespace host_device_tests
