// Filling a new world. No side reserves for one-by-one creation; each may in bulk.
#pragma once

#include "contenders/populations.hpp"

#include <optional>
#include <span>

namespace bench {

/// Starts each run from an empty population, and tears the last one down untimed.
template <class Population>
struct starts_empty {
    std::size_t size;
    std::optional<Population> made;

    explicit starts_empty(std::size_t count) : size{count} {}

    void prepare() { made.emplace(size, unfilled{}); }
};

template <class Shape>
struct tessera_create : starts_empty<tessera_population<Shape>> {
    using starts_empty<tessera_population<Shape>>::starts_empty;

    void run() { this->made->fill(); }

    void check(result_check& result) {
        expect_intact(result, *this->made);
        result.expect_equal(this->made->alive(), this->size, "the number of entities");
    }
};

constexpr int bulk_key = key_at(7);

template <class Shape>
struct tessera_create_many : starts_empty<tessera_population<Shape>> {
    using starts_empty<tessera_population<Shape>>::starts_empty;

    void run() {
        this->made->world.create_many(std::span{this->made->handles}, position_at(bulk_key),
                                      Shape::payload::from_key(bulk_key));
    }

    void check(result_check& result) { expect_uniform(result, *this->made, bulk_key); }
};

/// Only writes the values, which no way of creating entities can avoid.
template <class Shape>
struct array_create_many {
    std::size_t size;
    std::optional<array_population<Shape>> made;

    explicit array_create_many(std::size_t count) : size{count} {}

    void prepare() { made.emplace(0); }
    void run() {
        made->positions.assign(size, position_at(bulk_key));
        made->payloads.assign(size, Shape::payload::from_key(bulk_key));
    }

    void check(result_check& result) {
        const auto as_made = [&](std::size_t i) { return made->payloads[i].key() == bulk_key; };
        result.expect_equal(count_indexes(size, as_made), size, "the number of values as made");
    }
};

#ifdef TESSERA_BENCH_HAS_ENTT

template <class Handle, class Shape, class Idiom>
struct entt_create : starts_empty<entt_population<Handle, Shape>> {
    using starts_empty<entt_population<Handle, Shape>>::starts_empty;

    void run() { this->made->template fill<Idiom>(); }

    void check(result_check& result) {
        expect_intact(result, *this->made);
        result.expect_equal(this->made->alive(), this->size, "the number of entities");
    }
};

template <class Handle, class Shape>
struct entt_create_many : starts_empty<entt_population<Handle, Shape>> {
    using starts_empty<entt_population<Handle, Shape>>::starts_empty;

    void run() {
        this->made->template pool<Handle>().reserve(this->size);
        this->made->registry.create(this->made->handles.begin(), this->made->handles.end());
        give_to_all(position_at(bulk_key));
        give_to_all(Shape::payload::from_key(bulk_key));
    }

    template <class T>
    void give_to_all(const T& value) {
        auto& pool = this->made->template pool<T>();
        pool.reserve(this->size);
        pool.insert(this->made->handles.begin(), this->made->handles.end(), value);
    }

    void check(result_check& result) { expect_uniform(result, *this->made, bulk_key); }
};

#endif

template <class Shape>
[[nodiscard]] row create_row(const std::string& name, double target) {
    return {.name = name,
            .target = target,
            .ours = contender_of<tessera_create<Shape>>(),
            .baseline = TESSERA_BENCH_ENTT("EnTT", entt_create, Shape, by_pool),
            .peers = {TESSERA_BENCH_ENTT("EnTT registry", entt_create, Shape, by_registry)}};
}

template <class Shape>
[[nodiscard]] row create_many_row(const std::string& name) {
    return {.name = name,
            .target = 0.12,
            .ours = contender_of<tessera_create_many<Shape>>(),
            .baseline = TESSERA_BENCH_ENTT("EnTT", entt_create_many, Shape),
            .peers = {contender_of<array_create_many<Shape>>("arrays")}};
}

} // namespace bench
