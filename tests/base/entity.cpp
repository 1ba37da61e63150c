#include <tessera/base/entity.hpp>

#include <catch2/catch_test_macros.hpp>

#include <unordered_set>

namespace entity_tests {

using tessera::entity;

static_assert(sizeof(entity) == 8 && std::is_trivially_copyable_v<entity>);
static_assert(!std::is_convertible_v<entity, bool> && !std::is_convertible_v<int, entity>);

TEST_CASE("a default handle is null, and all zero") {
    CHECK_FALSE(entity{});
    CHECK(entity{}.bits() == 0);
    CHECK(entity{0, 1});
}

TEST_CASE("a handle keeps all 32 bits of its index and of its generation") {
    const entity handle{0xFFFFFFFEU, 0xFFFFFFFDU};

    CHECK(handle.index() == 0xFFFFFFFEU);
    CHECK(handle.generation() == 0xFFFFFFFDU);
    CHECK(entity::from_bits(handle.bits()) == handle);
}

TEST_CASE("handles are keys of ordered and unordered containers") {
    CHECK(entity{1, 1} < entity{2, 1});
    CHECK(entity{1, 1} < entity{1, 2});
    CHECK(std::unordered_set<entity>{{1, 1}, {1, 2}, {2, 1}, {1, 1}}.size() == 3);
}

} // namespace entity_tests
