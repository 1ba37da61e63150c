// The world's own calls.
#include "model/model.hpp"
#include "support/failures.hpp"

namespace model::world_calls {

class operations : public feature {
public:
    explicit operations(session& joined) : feature{joined} {
        run.offer("create", 12, [this] { create(); });
        run.offer("create_many", 4, [this] { create_many(); });
        run.offer("create_with", 1, [this] { create_with(); });
        run.offer("destroy", 10, [this] { destroy(); });
        run.offer("destroy_many", 2, [this] { destroy_many(); });
        run.offer("add", 20, [this] { add(); });
        run.offer("remove", 12, [this] { remove(); });
        run.offer("by id", 6, [this] { change_by_id(); });
        run.offer("write", 6, [this] { write(); });
        run.offer("enable", 10, [this] { enable_component(); });
        run.offer("enable entity", 4, [this] { enable_entity(); });
        run.offer("whole world", 3, [this] { whole_world(); });
    }

private:
    static constexpr std::size_t crowd = 60;

    /// Makes a call that the world has to refuse if it is not `legal`. Returns whether it was done.
    bool call(bool legal, const std::function<void()>& action) {
        if (legal) { return run.attempt(action); }
        expect(!test::refusal_of(action).empty(), "the call was not refused");
        return false;
    }

    [[nodiscard]] bool has(ts::entity e, kind which) const {
        return run.entities.contains(e) && run.entities.at(e).cells.contains(which);
    }
    /// Mostly one that the entity has.
    kind pick_kind_of(ts::entity e) {
        kind which = run.pick_kind();
        for (int tries = 0; tries < 3 && !has(e, which); ++tries) { which = run.pick_kind(); }
        return which;
    }

    void create() {
        const bundle& parts = run.pick_bundle();
        const int value = run.fresh_value();
        const bool bare = run.one_in(8);
        ts::entity made;
        run.note(bare ? "nothing" : parts.name);
        if (run.attempt(
                [&] { made = bare ? run.world.create() : parts.create(run.world, value); })) {
            run.note(made);
            run.created(made);
            if (!bare) { run.added(made, parts.kinds, value); }
        }
    }

    void create_many() {
        const bundle& parts = run.pick_bundle();
        const int value = run.fresh_value();
        const std::size_t count = run.below(run.one_in(12) ? 140 : 10);
        std::vector<ts::entity> made(run.entities.size() < crowd ? count : 0);
        run.note(made.size(), parts.name);
        if (!run.attempt([&] { parts.create_many(run.world, made, value); })) { return; }
        for (const ts::entity each : made) {
            run.created(each);
            run.added(each, parts.kinds, value);
        }
    }

    void create_with() {
        std::vector<ts::entity> made(run.below(8));
        std::vector<test::health> values;
        while (values.size() < made.size()) { values.push_back({run.fresh_value()}); }
        const bool from_span = run.one_in(2);
        run.note(made.size(), from_span ? "from a span" : "from a generator");
        const auto create = [&] {
            if (from_span) { return run.world.create_from(made, values); }
            run.world.create_with(made, [&](std::size_t i) { return values[i]; });
        };
        if (!run.attempt(create)) { return; }
        for (std::size_t i = 0; i < made.size(); ++i) {
            run.created(made[i]);
            run.added(made[i], {kind_of<test::health>}, values[i].value);
        }
    }

    void destroy() {
        const ts::entity e = run.pick_handle();
        bool was_alive = false;
        run.note(e);
        if (!run.attempt([&] { was_alive = run.world.destroy(e); })) { return; }
        expect(was_alive == run.entities.contains(e), "destroy gave the wrong answer");
        run.destroyed(e);
    }

    void destroy_many() {
        std::vector<ts::entity> doomed(run.below(run.entities.size() > crowd ? 120 : 6));
        std::set<ts::entity> living;
        for (ts::entity& each : doomed) {
            run.note(each = run.pick_handle());
            if (run.entities.contains(each)) { living.insert(each); }
        }
        std::size_t count = living.size();
        const entity_map before = run.entities;
        const bool done = run.attempt([&] { count = run.world.destroy_many(doomed); });
        expect(count == living.size(), "destroy_many counted ", count);
        for (const ts::entity each : doomed) { run.destroyed(each); }
        if (!done) { run.keep_what_happened(before); }
    }

    void add() {
        const ts::entity e = run.pick_handle();
        const bundle& parts = run.pick_bundle();
        const int value = run.fresh_value();
        run.note(e, parts.name);
        if (call(run.entities.contains(e), [&] { parts.add(run.world, e, value); })) {
            run.added(e, parts.kinds, value);
        }
    }

    void remove() {
        const ts::entity e = run.pick_handle();
        const bundle& parts = run.one_in(3) ? run.pick_bundle() : bundles()[pick_kind_of(e)];
        run.note(e, parts.name);
        if (call(run.entities.contains(e), [&] { parts.remove(run.world, e); })) {
            run.removed(e, parts.kinds);
        }
    }

    void change_by_id() {
        ts::entity e = run.pick_living();
        const std::set<kind> distinct{run.pick_kind(), run.pick_kind(), run.pick_kind()};
        const std::vector<kind> chosen{distinct.rbegin(), distinct.rend()};
        const int value = run.fresh_value();
        const std::size_t form = e ? run.below(3) : 0;
        run.note(std::array{"create", "add", "remove"}[form], e);
        std::vector<std::shared_ptr<void>> boxes;
        std::vector<ts::component_value> values;
        std::vector<ts::component_id> ids;
        for (const kind which : chosen) {
            run.note(kinds()[which].name);
            boxes.push_back(kinds()[which].box(value));
            ids.push_back(kinds()[which].id(run.world));
            values.push_back({ids.back(), boxes.back().get()});
        }
        const auto change = [&] {
            if (form == 0) { e = run.world.create_by_id(values); }
            if (form == 1) { run.world.add_by_id(e, values); }
            if (form == 2) { run.world.remove_by_id(e, ids); }
        };
        if (!run.attempt(change)) { return; }
        if (form == 0) { run.created(e); }
        form == 2 ? run.removed(e, chosen) : run.added(e, chosen, value);
    }

    void write() {
        const ts::entity e = run.pick_handle();
        const kind which = pick_kind_of(e);
        const int value = run.fresh_value();
        run.note(e, kinds()[which].name);
        if (call(has(e, which), [&] { kinds()[which].write(run.world, e, value); })) {
            run.written(e, which, value);
        }
    }

    void enable_component() {
        const ts::entity e = run.pick_handle();
        const kind which = pick_kind_of(e);
        const bool on = run.one_in(2);
        run.note(e, kinds()[which].name, on);
        if (call(has(e, which), [&] { kinds()[which].enable(run.world, e, on); })) {
            run.switched(e, which, on);
        }
    }

    void enable_entity() {
        const ts::entity e = run.pick_handle();
        const bool on = run.one_in(2);
        run.note(e, on);
        if (call(run.entities.contains(e), [&] { run.world.enable(e, on); })) {
            run.switched(e, on);
        }
    }

    void whole_world() {
        const std::size_t form = run.below(8);
        if (form < 4) {
            run.note("shrink_to_fit");
            run.attempt([&] { run.world.shrink_to_fit(); });
        } else if (form < 6) {
            run.note("reserve");
            run.attempt([&] { run.world.reserve<test::health>(run.below(40)); });
        } else if (form < 7) {
            run.note("move there and back");
            ts::world elsewhere{std::move(run.world)};
            run.world = std::move(elsewhere);
        } else {
            run.note("clear");
            if (!run.attempt([&] { run.world.clear(); })) { return; }
            while (!run.entities.empty()) { run.destroyed(run.entities.begin()->first); }
        }
    }
};

const join<operations> joined{"world", presence::always};

} // namespace model::world_calls
