// World transforms of a tree, against a plain array in parent-first order, and on two threads.
#include "harness/workload.hpp"

#include <tessera/scene.hpp>
#include <tessera/schedule/thread_pool.hpp>

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <random>
#include <vector>

namespace bench::scene_rows {
namespace {

namespace ts = tessera;

/// The lightest transform, where any cost of walking the tree shows most.
struct offset {
    float x = 0;
    float y = 0;
    float z = 0;

    static offset of(std::size_t node) { return {static_cast<float>(node % 7), 1, -2}; }
    friend offset operator*(const offset& a, const offset& b) {
        return {a.x + b.x, a.y + b.y, a.z + b.z};
    }
    bool operator==(const offset&) const = default;
};

/// A 4 by 4 matrix, by columns. Quarter turns and whole steps keep the products exact.
struct matrix {
    float at[4][4] = {};

    static matrix of(std::size_t node) {
        return {
            {{0, 1, 0, 0}, {-1, 0, 0, 0}, {0, 0, 1, 0}, {static_cast<float>(node % 7), 1, -2, 1}}};
    }
    friend matrix operator*(const matrix& a, const matrix& b) {
        matrix product;
        for (int column = 0; column < 4; ++column) {
            for (int row = 0; row < 4; ++row) {
                product.at[column][row] =
                    a.at[0][row] * b.at[column][0] + a.at[1][row] * b.at[column][1] +
                    a.at[2][row] * b.at[column][2] + a.at[3][row] * b.at[column][3];
            }
        }
        return product;
    }
    bool operator==(const matrix&) const = default;
};

template <class Transform>
struct local {
    Transform value;
};
template <class Transform>
struct global {
    Transform value;
};
template <int>
struct variety {};

enum class shape : std::uint8_t {
    bushy,    ///< four children a node, level by level
    random,   ///< each node under any earlier one
    shuffled, ///< the same, but entities are created in random order, in four archetypes
    forest,   ///< random trees of ten nodes, as a game's characters are
};

constexpr std::uint32_t no_parent = 0xFFFFFFFFU;

/// In parent-first order.
std::vector<std::uint32_t> parents_of(shape kind, std::size_t size) {
    std::mt19937 random{7};
    std::vector<std::uint32_t> parents(size, no_parent);
    for (std::uint32_t i = 1; i < size; ++i) {
        const std::uint32_t root = kind == shape::forest ? i / 10 * 10 : 0;
        if (i == root) { continue; }
        parents[i] = kind == shape::bushy
                         ? (i - 1) / 4
                         : root + static_cast<std::uint32_t>(random() % (i - root));
    }
    return parents;
}

/// Checks every node against its parent, which proves them all.
template <class Transform, class Result>
void check_tree(result_check& result, const std::vector<std::uint32_t>& parents, Result result_of) {
    std::size_t right = 0;
    for (std::size_t i = 0; i < parents.size(); ++i) {
        const Transform own = Transform::of(i);
        right += result_of(i) == (parents[i] == no_parent ? own : result_of(parents[i]) * own);
    }
    result.expect_equal(right, parents.size(), "the number of right transforms");
}

template <class Transform, shape Shape>
class plain_tree {
public:
    explicit plain_tree(std::size_t size) : parents_{parents_of(Shape, size)}, globals_(size) {
        for (std::size_t i = 0; i < size; ++i) { locals_.push_back(Transform::of(i)); }
    }

    void run() {
        const std::uint32_t* const parents = parents_.data();
        const Transform* const locals = locals_.data();
        Transform* const globals = globals_.data();
        for (std::size_t i = 0, size = parents_.size(); i < size; ++i) {
            globals[i] = parents[i] != no_parent ? globals[parents[i]] * locals[i] : locals[i];
        }
    }
    void check(result_check& result) {
        check_tree<Transform>(result, parents_, [&](std::size_t i) { return globals_[i]; });
    }

private:
    std::vector<std::uint32_t> parents_;
    std::vector<Transform> locals_;
    std::vector<Transform> globals_;
};

template <class Transform, shape Shape>
class tessera_tree {
public:
    explicit tessera_tree(std::size_t size) : parents_{parents_of(Shape, size)}, nodes_(size) {
        std::vector<std::size_t> order(size);
        std::iota(order.begin(), order.end(), std::size_t{0});
        if (Shape == shape::shuffled) { std::shuffle(order.begin(), order.end(), std::mt19937{8}); }
        for (const std::size_t i : order) {
            nodes_[i] = world_.create(local<Transform>{Transform::of(i)}, global<Transform>{});
            if (Shape == shape::shuffled && i % 2 == 0) { world_.add(nodes_[i], variety<0>{}); }
            if (Shape == shape::shuffled && i % 4 < 2) { world_.add(nodes_[i], variety<1>{}); }
        }
        for (std::size_t i = 1; i < size; ++i) {
            if (parents_[i] != no_parent) {
                ts::set_parent(world_, nodes_[i], nodes_[parents_[i]]);
            }
        }
    }

    void run() { placed_.each(place); }
    void check(result_check& result) {
        check_tree<Transform>(result, parents_, [&](std::size_t i) {
            return world_.get<const global<Transform>>(nodes_[i]).value;
        });
    }

protected:
    static constexpr auto place = [](const global<Transform>* parent, global<Transform>& own,
                                     const local<Transform>& step) {
        own.value = parent != nullptr ? parent->value * step.value : step.value;
    };

    std::vector<std::uint32_t> parents_;
    std::vector<ts::entity> nodes_;
    ts::world world_;
    ts::tree_query<global<Transform>, const local<Transform>> placed_{world_};
};

template <shape Shape>
class threaded_tree : public tessera_tree<matrix, Shape> {
public:
    using tessera_tree<matrix, Shape>::tessera_tree;

    void run() { this->placed_.par_each(pool_, this->place); }

private:
    ts::thread_pool pool_{2};
};

template <shape Shape>
row threaded_row(const char* variant) {
    return {.name = std::string{"threads/world transforms/"} + variant,
            .max_size = 2'000'000,
            .per = "node",
            .target = 0.6,
            .ours = contender_of<threaded_tree<Shape>>(),
            .baseline = contender_of<tessera_tree<matrix, Shape>>("one thread")};
}

template <class Transform, shape Shape>
row tree_row(const char* variant) {
    return {.name = std::string{"scene/world transforms/"} + variant,
            .max_size = 2'000'000,
            .per = "node",
            .target = 1.5,
            .ours = contender_of<tessera_tree<Transform, Shape>>(),
            .baseline = contender_of<plain_tree<Transform, Shape>>("plain arrays")};
}

const add_rows rows{
    tree_row<matrix, shape::bushy>("matrices, four children a node"),
    tree_row<matrix, shape::random>("matrices, random tree"),
    tree_row<matrix, shape::shuffled>("matrices, created in random order"),
    tree_row<offset, shape::bushy>("offsets, four children a node"),
    tree_row<offset, shape::random>("offsets, random tree"),
    tree_row<offset, shape::shuffled>("offsets, created in random order"),
    threaded_row<shape::bushy>("four children a node"),
    threaded_row<shape::random>("random tree"),
    threaded_row<shape::forest>("trees of ten"),
};

} // namespace
} // namespace bench::scene_rows
