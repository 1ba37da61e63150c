// After every sync, the buffers read as a shader would read them equal the map, by each mode's
// rule.
#include "model/model.hpp"
#include "support/mirrored.hpp"

#include <tessera/mirror.hpp>

namespace model::mirrors {

using ts::update_mode;
using batch_span = std::span<const ts::render_batch<ts::host_buffer>>;

/// Judges a mirror of one component, bound once in each mode, that excludes another.
class judge {
public:
    judge(session& joined, kind bound, kind excluded)
        : run_{joined}, bound_{bound}, excluded_{excluded} {}

    void compare(batch_span batches, bool sorted) {
        std::map<ts::entity, history> now;
        for (const auto& batch : batches) {
            for (std::uint32_t instance = 0; instance < batch.size(); ++instance) {
                const ts::entity e = batch.entity_of(instance);
                expect(is_drawn(e), "a mirror draws ", e, ", which it should not");
                expect(run_.world.get<const ts::render_id>(e) == batch.id(), e,
                       " is in the wrong batch");
                expect(now.emplace(e, continued(e, batch.id())).second, "a mirror draws ", e,
                       " twice");
                expect(!sorted || instance == 0 ||
                           cell_of(batch.entity_of(instance - 1)).value <= cell_of(e).value,
                       "a mirror draws ", e, " out of order");
                for (const ts::shader_property& each : batch.properties()) {
                    const int found = test::shader_reads<int>(batch, each, instance);
                    expect(each.mode == update_mode::static_data ? now[e].values.contains(found)
                                                                 : found == cell_of(e).value,
                           "the ", each.name, " property of ", e, " is ", found);
                }
            }
        }
        for (const auto& [e, ignored] : run_.entities) {
            expect(!is_drawn(e) || now.contains(e), "a mirror does not draw ", e);
        }
        past_ = std::move(now);
    }

    /// The next sync has to bring static values up to date too.
    void expect_everything() { past_.clear(); }

private:
    /// What a static property may show: the value at any sync since the entity joined its batch.
    struct history {
        ts::render_id batch;
        moment added = 0;
        std::set<int> values{};
    };

    [[nodiscard]] const cell& cell_of(ts::entity e) const {
        return run_.entities.at(e).cells.at(bound_);
    }

    [[nodiscard]] bool is_drawn(ts::entity e) const {
        const auto found = run_.entities.find(e);
        return found != run_.entities.end() && found->second.visible() &&
               found->second.shows(bound_) && !found->second.shows(excluded_) &&
               run_.world.enabled<ts::render_id>(e);
    }

    [[nodiscard]] history continued(ts::entity e, ts::render_id batch) {
        history next{batch, cell_of(e).added};
        const auto found = past_.find(e);
        if (found != past_.end() && found->second.batch == batch &&
            found->second.added == next.added) {
            next.values = found->second.values;
        }
        next.values.insert(cell_of(e).value);
        return next;
    }

    session& run_;
    kind bound_;
    kind excluded_;
    std::map<ts::entity, history> past_;
};

template <class T, class Excluded>
class mirrored {
public:
    explicit mirrored(session& joined)
        : run_{joined}, mirror_{joined.world, device_},
          judge_{joined, kind_of<T>, kind_of<Excluded>}, period_{1 + joined.below(3)},
          sorted_{joined.one_in(3)} {
        bind({"reactive", 4, update_mode::reactive});
        bind({"static", 4, update_mode::static_data});
        bind({"dense", 4, update_mode::each_update});
        mirror_.template bind<ts::render_id, T>(
            {"of_two", 4}, [](const ts::render_id& /*id*/, const T& whole) { return whole.value; });
        if (sorted_) {
            mirror_.follow(ts::sorted_group{joined.world, [](const T& key) { return key.value; }});
        }
    }

    /// It skips some steps, so that changes pile up.
    void step() {
        if (++steps_ % period_ != 0) { return; }
        mirror_.sync();
        judge_.compare(mirror_.batches(), sorted_);
        const ts::sync_report still = mirror_.sync();
        expect(still.bytes == still.each_update_bytes, "a sync with no change uploaded something");
    }

    void disturb() {
        const std::size_t how = run_.below(3);
        if (how == 0) {
            run_.attempt([&] { mirror_.sync(); }); // the judge does not see this one
            mirror_.invalidate();
        } else if (how == 1) {
            mirror_.shrink_to_fit();
        } else {
            mirror_.invalidate();
        }
        restored();
    }
    void restored() { judge_.expect_everything(); }

private:
    void bind(const ts::shader_property& property) {
        if constexpr (sizeof(T) == sizeof(int)) {
            mirror_.template bind<T>(property);
        } else {
            mirror_.template bind<T>(property, [](const T& whole) { return whole.value; });
        }
    }

    session& run_;
    ts::host_device device_;
    ts::mirror<ts::host_device, const T, const ts::render_id, ts::without<Excluded>> mirror_;
    judge judge_;
    std::size_t period_;
    bool sorted_;
    std::size_t steps_ = 0;
};

class operations : public feature {
public:
    explicit operations(session& joined) : feature{joined}, batch_count_{1 + run.below(3)} {
        run.offer("mirror: give everyone an id and values", 4, [this] { enrol_all(); });
        run.offer("mirror: set an id", 4,
                  [this] { on_one([this](ts::entity e) { run.world.add(e, some_id()); }); });
        run.offer("mirror: remove an id", 1,
                  [this] { on_one([this](ts::entity e) { run.world.remove<ts::render_id>(e); }); });
        run.offer("mirror: hide or show", 2, [this] {
            on_one([this](ts::entity e) {
                if (run.world.has<ts::render_id>(e)) {
                    run.world.enable<ts::render_id>(e, run.one_in(2));
                }
            });
        });
        run.offer("mirror: disturb", 1,
                  [this] { run.one_in(2) ? table_.disturb() : sparse_.disturb(); });
    }

    void check() override {
        table_.step();
        sparse_.step();
    }
    void restore(const std::any& /*saved*/) override {
        table_.restored();
        sparse_.restored();
    }

private:
    ts::render_id some_id() { return {static_cast<std::uint32_t>(run.below(batch_count_))}; }

    void on_one(const std::function<void(ts::entity)>& change) {
        const ts::entity e = run.pick_living();
        run.note(e);
        if (e) {
            run.attempt([&] { change(e); });
        }
    }

    /// Without this, few entities would match.
    void enrol_all() {
        const kind which = run.one_in(2) ? kind_of<test::health> : kind_of<test::sparse_counted>;
        for (const auto& [e, cells] : entity_map{run.entities}) {
            const ts::entity handle = e;
            if (!run.world.has<ts::render_id>(e)) {
                const ts::render_id id{static_cast<std::uint32_t>(e.index() % batch_count_)};
                run.attempt([&] { run.world.add(handle, id); });
            }
            const int value = run.fresh_value();
            if (!cells.cells.contains(which) &&
                run.attempt([&] { bundles()[which].add(run.world, handle, value); })) {
                run.added(e, {which}, value);
            }
        }
    }

    std::size_t batch_count_;
    mirrored<test::health, test::selected> table_{run};
    mirrored<test::sparse_counted, test::frozen> sparse_{run};
};

const join<operations> joined{"mirror", presence::sometimes_with_faults};

} // namespace model::mirrors
