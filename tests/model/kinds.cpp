#include "model/kinds.hpp"

namespace model {
namespace {

template <class T>
std::string_view name_of() {
    const std::string_view name = ts::detail::type_name<T>();
    if constexpr (std::is_trivially_copyable_v<T>) { return name.substr(name.rfind(':') + 1); }
    if constexpr (std::is_same_v<T, test::fragile>) { return "fragile"; }
    return std::is_same_v<T, test::counted> ? "counted" : "sparse_counted";
}

template <class T>
kind_calls calls_for() {
    return {
        .name = name_of<T>(),
        .is_tag = std::is_empty_v<T>,
        .id = [](ts::world& world) { return world.id_of<T>(); },
        .read =
            [](const ts::world& world, ts::entity e) {
                const T* const found = world.try_get<T>(e);
                return found != nullptr ? std::optional{value_of(*found)} : std::nullopt;
            },
        .write = [](ts::world& world, ts::entity e,
                    int value) { world.get<T>(e) = make<T>(value); },
        .enabled = [](const ts::world& world, ts::entity e) { return world.enabled<T>(e); },
        .enable = [](ts::world& world, ts::entity e, bool on) { world.enable<T>(e, on); },
        .box = [](int value) { return std::shared_ptr<void>{std::make_shared<T>(make<T>(value))}; },
    };
}

template <class... Ts>
bundle bundle_of() {
    std::string name;
    ((name += (name.empty() ? "" : " + ") + std::string{name_of<Ts>()}), ...);
    return {
        .name = name,
        .kinds = {kind_of<Ts>...},
        .create = [](ts::world& world, int value) { return world.create(make<Ts>(value)...); },
        .create_many = [](ts::world& world, std::span<ts::entity> out,
                          int value) { world.create_many(out, make<Ts>(value)...); },
        .add = [](ts::world& world, ts::entity e, int value) { world.add(e, make<Ts>(value)...); },
        .remove = [](ts::world& world, ts::entity e) { world.remove<Ts...>(e); },
    };
}

/// The same calls, with the values in a `ts::bundle` that holds another.
template <class First, class... Rest>
bundle nested_bundle_of() {
    using nested = ts::bundle<First, ts::bundle<Rest...>>;
    static constexpr auto pack = [](int value) {
        return nested{make<First>(value), {make<Rest>(value)...}};
    };
    bundle calls = bundle_of<First, Rest...>();
    calls.name += " in a bundle";
    calls.create = [](ts::world& world, int value) { return world.create(pack(value)); };
    calls.create_many = [](ts::world& world, std::span<ts::entity> out, int value) {
        world.create_many(out, pack(value));
    };
    calls.add = [](ts::world& world, ts::entity e, int value) { world.add(e, pack(value)); };
    calls.remove = [](ts::world& world, ts::entity e) { world.remove<nested>(e); };
    return calls;
}

} // namespace

const std::vector<kind_calls>& kinds() {
    static const auto all = []<class... Ts>(types<Ts...>) {
        return std::vector{calls_for<Ts>()...};
    }(component_types{});
    return all;
}

const std::vector<bundle>& bundles() {
    static const auto all = []<class... Ts>(types<Ts...>) {
        return std::vector{bundle_of<Ts>()...,
                           bundle_of<test::exact, test::health>(),
                           bundle_of<test::health, test::burning>(),
                           bundle_of<test::counted, test::frozen, test::health>(),
                           nested_bundle_of<test::counted, test::frozen, test::health>(),
                           bundle_of<test::sparse_counted, test::counted, test::fragile>()};
    }(component_types{});
    return all;
}

} // namespace model
