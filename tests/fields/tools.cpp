// Reaching fields through ids, in C++ components and in those defined at run time.
#include "fields/format_2.hpp"
#include "support/refusal.hpp"

#include <catch2/catch_test_macros.hpp>

namespace tools_test {

namespace ts = tessera;
namespace then = format_2::then;

TEST_CASE("a tool lists, reads and writes fields, and only a write leaves a stamp") {
    const ts::schema types = then::types();
    ts::world world;
    then::populate(world);
    const ts::entity troop{1, 1};
    const ts::component_id id = world.id_of<then::squad>();
    ts::query<ts::changed<then::squad>> written{world};
    const auto was_written = [&] {
        bool found = false;
        written.each([&](ts::entity) { found = true; });
        return found;
    };
    was_written();
    const auto read = [&](std::string_view path) {
        return ts::read_field(world, types, troop, id, path);
    };
    const auto write = [&](std::string_view path, const ts::field_value& value) {
        return ts::write_field(world, types, troop, id, path, value);
    };

    CHECK(ts::fields_of(world, types, id)->fields()[1].name == "mood");
    CHECK(ts::fields_of(world, types, ts::no_component) == nullptr);
    CHECK(read("mood") == ts::field_value{"charge"});
    CHECK(read("route[0].wait") == ts::field_value{0.5});
    CHECK(read("goal.y") == ts::field_value{4.0});
    CHECK(read("stock[wood]") == ts::field_value{-6});
    for (const char* wrong : {"", "moods", "mood.x", "route", "route[1].wait", "route[].wait",
                              "route[-1].wait", "route[0", "pouches[2]", "stock[tin]"}) {
        CAPTURE(wrong);
        CHECK(read(wrong) == ts::field_value{});
        CHECK(!write(wrong, 1));
    }
    CHECK(!write("reach", 0.5));
    CHECK(!ts::write_field(world, types, ts::entity{0, 1}, id, "reach", 1));
    CHECK(!ts::write_field(world, types, ts::entity{9, 9}, id, "reach", 1));
    CHECK(!was_written());

    CHECK((write("stock[iron]", 50) && write("motto", "back") && write("pouches[1]", 4.0)));
    CHECK(was_written());
    const auto& squad = world.get<const then::squad>(troop);
    CHECK((squad.stock.at("iron") == 50 && squad.motto == "back" && squad.pouches[1] == 4));
}

TEST_CASE("a run-time component has fields, which are remapped and saved by name") {
    ts::world world;
    ts::schema types;
    ts::component_id id{};
    {
        const std::string short_lived = "a name that does not outlive the definition";
        const ts::field_info fields[] = {ts::field<ts::entity>("owner", 0),
                                         ts::field<std::int16_t>(short_lived, 8)};
        const ts::component_definition pet{
            .name = "pet", .size = 16, .alignment = 8, .fields = fields};
        id = ts::define_component(world, pet);
        types.add_fields(pet);
    }
    const std::string_view old_name = ts::fields_of(world, types, id)->fields()[1].name;
    const ts::entity original = world.create();
    std::uint64_t value[] = {original.bits(), 0};
    const ts::component_value given[] = {{id, value}};
    world.add_by_id(original, given);
    CHECK(ts::write_field(world, types, original, id, old_name, -5));
    const ts::entity copy = ts::clone(world, original);

    const ts::field_info fields[] = {ts::field<double>("age", 0).was(old_name),
                                     ts::field<ts::entity>("owner", 8)};
    ts::component_definition pet{.name = "pet", .size = 16, .alignment = 8, .fields = fields};
    const ts::schema later = ts::schema{}.add_fields(pet);
    ts::world loaded;
    REQUIRE(ts::load(loaded, later, ts::save(world, types)).message == "");
    id = ts::find_component(loaded, "pet");
    CHECK(ts::read_field(loaded, later, copy, id, "age") == ts::field_value{-5.0});
    CHECK(ts::read_field(loaded, later, copy, id, "owner") == ts::field_value{copy});

    pet.size = 8;
    CHECK(ts::definition_error(ts::world{}, pet) == "a field reaches past its size");
    const ts::field_info text[] = {ts::field<std::string>("text", 0)};
    CHECK_REFUSED(
        ts::schema{}.add_fields({.name = "note", .size = 64, .alignment = 8, .fields = text}),
        "is not plain bytes");
}

} // namespace tools_test
