// Reading every entity's payload through its handle, in random order.
#pragma once

#include "contenders/populations.hpp"

namespace bench {

/// The sum of the keys read in all runs.
struct key_total {
    std::int64_t sum = 0;

    void check(result_check& result, std::size_t size) const {
        std::int64_t one_run = 0;
        for (std::size_t i = 0; i < size; ++i) { one_run += key_at(i); }
        result.expect_equal(sum, one_run * static_cast<std::int64_t>(result.runs()),
                            "the sum of the keys");
    }
};

template <class Shape>
struct tessera_get : tessera_population<Shape> {
    using tessera_population<Shape>::tessera_population;

    std::vector<ts::entity> order = shuffled(this->handles);
    key_total total;

    void run() {
        std::int64_t sum = 0;
        for (const ts::entity entity : order) {
            sum += this->world.template get<const typename Shape::payload>(entity).key();
        }
        total.sum += sum;
    }

    void check(result_check& result) { total.check(result, order.size()); }
};

template <class Shape>
struct array_get : array_population<Shape> {
    using array_population<Shape>::array_population;

    std::vector<std::uint32_t> order = shuffled_indexes(this->payloads.size());
    key_total total;

    void run() {
        std::int64_t sum = 0;
        for (const std::uint32_t index : order) { sum += this->payloads[index].key(); }
        total.sum += sum;
    }

    void check(result_check& result) { total.check(result, order.size()); }
};

#ifdef TESSERA_BENCH_HAS_ENTT

template <class Handle, class Shape, class Idiom>
struct entt_get : entt_population<Handle, Shape> {
    using entt_population<Handle, Shape>::entt_population;

    std::vector<Handle> order = shuffled(this->handles);
    key_total total;

    void run() {
        auto&& payloads = Idiom::template pool<typename Shape::payload>(this->registry);
        std::int64_t sum = 0;
        for (const Handle entity : order) { sum += payloads.get(entity).key(); }
        total.sum += sum;
    }

    void check(result_check& result) { total.check(result, order.size()); }
};

#endif

template <class Shape>
[[nodiscard]] row get_row(const std::string& name, double target) {
    return {.name = name,
            .target = target,
            .ours = contender_of<tessera_get<Shape>>(),
            .baseline = TESSERA_BENCH_ENTT("EnTT", entt_get, Shape, by_pool),
            .peers = {TESSERA_BENCH_ENTT("EnTT registry", entt_get, Shape, by_registry),
                      contender_of<array_get<Shape>>("arrays")}};
}

} // namespace bench
