// Each basic operation in a world that uses other features, against the same in a bare world.
#include "contenders/iterate.hpp"
#include "contenders/lived_in_world.hpp"

namespace bench::lived_in_rows {
namespace {

enum class route { at_once, commands, commands_for_5_percent };

class add_remove : lived_in_world {
public:
    add_remove(std::size_t size, const features& used, route way)
        : lived_in_world{size, used}, deferred_{way != route::at_once},
          some_{way == route::commands_for_5_percent} {}

    void prepare() {
        catch_up();
        if (!some_) { return; }
        std::shuffle(order_.begin(), order_.end(), random_);
        chosen_ = std::span{order_}.first(order_.size() / 20);
    }

    void run() {
        add();
        remove();
    }

    /// A run leaves no trace, so this looks between the halves of one more.
    void check(result_check& result) {
        const ts::query<const health> changed{world};
        add();
        result.expect_equal(changed.count(), chosen_.size(), "the number changed");
        remove();
        result.expect_equal(changed.count(), 0, "the number still changed");
        expect_intact(result, static_cast<lived_in_world&>(*this));
        check_features(result, 2 * chosen_.size() * (result.runs() + 1));
    }

private:
    void add() {
        if (deferred_) {
            for (const ts::entity entity : chosen_) { later_.add(entity, health{100}); }
            later_.apply();
        } else {
            for (const ts::entity entity : chosen_) { world.add(entity, health{100}); }
        }
    }

    void remove() {
        if (deferred_) {
            for (const ts::entity entity : chosen_) { later_.remove<health>(entity); }
            later_.apply();
        } else {
            for (const ts::entity entity : chosen_) { world.remove<health>(entity); }
        }
    }

    bool deferred_;
    bool some_;
    ts::commands later_{world};
    std::vector<ts::entity> order_ = handles;
    std::span<const ts::entity> chosen_ = order_;
    std::mt19937 random_{1};
};

/// Doubles the population. The new entities are destroyed between runs, untimed.
struct create : lived_in_world {
    using lived_in_world::lived_in_world;

    std::vector<ts::entity> made = std::vector<ts::entity>(handles.size());
    bool has_run = false;

    void prepare() {
        if (std::exchange(has_run, true)) { world.destroy_many(made); }
        catch_up();
    }

    void run() {
        for (std::size_t i = 0; i < made.size(); ++i) {
            made[i] = world.create(position_at(i), velocity::from_key(key_at(i)));
        }
    }

    void check(result_check& result) {
        result.expect_equal(alive(), 2 * made.size(), "the number of entities");
        check_features(result, made.size() * (2 * result.runs() - 1));
        handles.swap(made);
        expect_intact(result, *this);
    }
};

/// A child that went with its parent is dead when its turn comes.
class destroy {
public:
    destroy(std::size_t size, const features& used) : size_{size}, used_{used} {}

    void prepare() {
        doomed_.emplace(size_, used_);
        order_ = shuffled(doomed_->handles);
    }

    void run() {
        ts::world& world = doomed_->world;
        for (const ts::entity entity : order_) { world.destroy(entity); }
    }

    void check(result_check& result) {
        result.expect_equal(doomed_->alive(), 0, "the number of entities");
        doomed_->check_features(result, size_);
    }

private:
    std::size_t size_;
    features used_;
    std::optional<lived_in_world> doomed_;
    std::vector<ts::entity> order_;
};

struct write_through_get : lived_in_world {
    using lived_in_world::lived_in_world;

    std::vector<ts::entity> order = shuffled(handles);

    void prepare() { catch_up(); }

    void run() {
        for (const ts::entity entity : order) { world.get<position>(entity).y += 1; }
    }

    void check(result_check& result) {
        const auto runs = static_cast<float>(result.runs());
        const auto written = [&](std::size_t i) { return position_of(i).y == runs; };
        result.expect_equal(count_indexes(order.size(), written), order.size(),
                            "the number written");
        check_features(result, 0);
    }
};

struct pass : lived_in_world {
    using lived_in_world::lived_in_world;

    ts::query<position, const velocity> moving{world};

    void prepare() { catch_up(); }
    void run() { moving.each(advance{}); }

    void check(result_check& result) {
        expect_advanced<velocity>(
            result, handles.size(), [&](std::size_t i) { return position_of(i); },
            [&](std::size_t i) { return is_disabled(i); });
        check_features(result, 0);
    }
};

struct setting {
    const char* name;
    features used;
    double target;
    double destroy_target = target;
};

constexpr features everything{true, true, true, true, true, true,
                              true, true, true, true, true, true};

constexpr std::array settings{
    setting{"other_event", {.other_event = true}, 1.15},
    setting{"50_other_types", {.other_types = true}, 1.15},
    setting{"sparse_undone", {.sparse_undone = true}, 1.15},
    setting{"disable_undone", {.disable_undone = true}, 1.15},
    setting{"computed", {.computed = true}, 1.5},
    setting{"group", {.group = true}, 1.5},
    setting{"changed_query", {.changed = true}, 1.5},
    setting{"snapshot_ring", {.ring = true}, 1.5},
    setting{"1_percent_sparse", {.sparse = true}, 1.5},
    setting{"1_percent_disabled", {.disabled = true}, 1.5},
    setting{"observer", {.observer = true}, 1.5},
    setting{"parents", {.parents = true}, 2.5, 4},
    setting{"everything", everything, 3, 5},
};

template <class Operation>
row against_bare(const setting& world, const std::string& name, double target, auto... arguments) {
    return {.name = std::string{"lived_in/"} + world.name + "/" + name,
            .max_size = 1'000'000,
            .target = target,
            .ours = contender_of<Operation>("Tessera", world.used, arguments...),
            .baseline = contender_of<Operation>("bare world", features{}, arguments...)};
}

std::vector<row> every_pair() {
    std::vector<row> rows;
    for (const setting& world : settings) {
        // A write and a pass call no observer, so one must cost them as little as any other feature
        // that does not concern them.
        const bool only_observes = world.used.observer && !world.used.parents;
        const double write_target = only_observes ? 1.15 : world.target;
        rows.insert(rows.end(),
                    {against_bare<add_remove>(world, "add_remove", world.target, route::at_once),
                     against_bare<add_remove>(world, "commands", world.target, route::commands),
                     against_bare<add_remove>(world, "commands_5_percent", world.target,
                                              route::commands_for_5_percent),
                     against_bare<create>(world, "create", world.target),
                     against_bare<destroy>(world, "destroy", world.destroy_target),
                     against_bare<write_through_get>(world, "write", write_target),
                     against_bare<pass>(world, "pass", write_target)});
    }
    return rows;
}

const add_rows rows{every_pair()};

} // namespace
} // namespace bench::lived_in_rows
