#include "support/components.hpp"

#include <tessera/storage/detail/component_type.hpp>

#include <array>
#include <functional>
#include <map>
#include <optional>
#include <queue>
#include <string>
#include <tuple>
#include <variant>
#include <vector>

namespace component_type_tests {

using owner = std::unique_ptr<int>;
using owners = std::vector<owner>;

struct inventory {
    int gold;
    owners items;
};
struct nested {
    std::string name;
    std::optional<inventory> bag;
};
struct derived : inventory {
    int more;
};
struct with_array {
    owners slots[3];
};
struct tree {
    int value;
    std::vector<tree> children;
};
struct owning_tree {
    std::vector<owning_tree> children;
    owners items;
};
struct record {
    std::string name;
    std::optional<int> age;
    std::function<void()> greet;
    test::counted friends{0};
    std::array<float, 3> at;
};
struct with_reference {
    int& target;
    std::string name;
};
struct long_array {
    int cells[100];
    std::string name;
};
class opaque {
    owners items_;
};

} // namespace component_type_tests

template <>
struct tessera::component_traits<component_type_tests::opaque> {
    static constexpr bool copyable = false;
};

namespace component_type_tests {

using tessera::detail::type_of;

// Describing a type instantiates its copy function, so a wrong "yes" does not compile either.
template <class... Ts>
constexpr bool all_copy = (type_of<Ts>.copyable && ...);
template <class... Ts>
constexpr bool none_copy = (!type_of<Ts>.copyable && ...);

static_assert(all_copy<int, std::string, test::counted, tree, record, with_reference, long_array>);
static_assert(none_copy<owner, owners, test::move_only, opaque>);
static_assert(none_copy<inventory, nested, derived, with_array, owning_tree>);
static_assert(none_copy<std::map<int, owners>, std::queue<owner>, std::array<owners, 2>>);
static_assert(none_copy<std::tuple<int, owners>, std::variant<int, owners>>);

static_assert(type_of<test::frozen>.size == 0 && type_of<test::selected>.size == 0);
static_assert(type_of<test::over_aligned>.alignment == 256);
static_assert(type_of<test::burning>.sparse && type_of<test::fragile>.sparse);
static_assert(!type_of<test::counted>.sparse && !type_of<test::move_only>.sparse);
static_assert(type_of<test::exact>.exact_changes && !type_of<test::health>.exact_changes);

} // namespace component_type_tests
