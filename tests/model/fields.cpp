// A field that is reached by an id and a name is the component's value, and a write is a write.
#include "model/model.hpp"

#include <tessera/fields.hpp>

namespace model::fields {

class operations : public feature {
public:
    explicit operations(session& joined) : feature{joined} {
        offer<test::health>();
        offer<test::burning>();
        offer<test::exact>();
    }

private:
    template <class T>
    void offer() {
        const std::string name{kinds()[kind_of<T>].name};
        types_.add_fields<T>(name);
        run.offer("write the field of " + name, 1, [this] { write(kind_of<T>); });
    }

    void write(kind which) {
        const ts::entity e = run.pick_handle();
        const ts::component_id id = kinds()[which].id(run.world);
        const std::optional<int> before = kinds()[which].read(run.world, e);
        run.note(e);
        expect(ts::read_field(run.world, types_, e, id, "value") ==
                   (before ? ts::field_value{*before} : ts::field_value{}),
               e, " has another value by its field");
        expect(!ts::write_field(run.world, types_, e, id, "value", 0.5), "a fraction was taken");

        const int value = run.fresh_value();
        expect(ts::write_field(run.world, types_, e, id, "value", value) == before.has_value(),
               "the result of a write is wrong");
        run.written(e, which, value);
    }

    ts::schema types_;
};

const join<operations> joined{"fields"};

} // namespace model::fields
