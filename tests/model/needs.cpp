// A component that needs others. It is removed again at once, and what it brought has to stay.
#include "model/model.hpp"

namespace model::needs {

struct kit {};
struct lining {};

constexpr int kit_value = 9980;
constexpr int lining_value = 9990;

} // namespace model::needs

template <>
struct tessera::component_traits<model::needs::kit> {
    static auto needs() {
        return bundle{model::needs::lining{}, test::health{model::needs::kit_value}};
    }
};
template <>
struct tessera::component_traits<model::needs::lining> {
    static auto needs() {
        constexpr int value = model::needs::lining_value;
        return bundle{test::health{value}, test::counted{value}, test::burning{value}};
    }
};

namespace model::needs {

class operations : public feature {
public:
    explicit operations(session& joined) : feature{joined} {
        run.offer("needs", 6, [this] {
            const ts::entity e = run.one_in(3) ? ts::entity{} : run.pick_living();
            const bool is_later = run.one_in(2);
            run.note(e, is_later ? "later" : "now");
            const ts::entity given = is_later ? give(later_, e) : give(run.world, e);
            expect(later_.apply() == 0, "a command was skipped");
            const ts::entity real = later_.resolve(given);
            if (!e) { run.created(real); }
            bring(real, kind_of<test::health>, kit_value);
            bring(real, kind_of<test::counted>, lining_value);
            bring(real, kind_of<test::burning>, lining_value);
        });
    }

private:
    /// Creates the entity if it is null.
    template <class Target>
    static ts::entity give(Target& on, ts::entity e) {
        e ? on.add(e, kit{}) : void(e = on.create(kit{}));
        on.template remove<kit, lining>(e);
        return e;
    }

    void bring(ts::entity e, kind which, int value) {
        if (!run.entities.at(e).cells.contains(which)) { run.added(e, {which}, value); }
    }

    ts::commands later_{run.world};
};

const join<operations> joined{"needs"};

} // namespace model::needs
