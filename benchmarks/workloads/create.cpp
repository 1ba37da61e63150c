// Creating entities, one by one and in bulk.
#include "contenders/create.hpp"

namespace bench::create_rows {
namespace {

const add_rows rows{
    create_row<plain_shape>("create/one_by_one", 0.5),
    create_row<wide_shape>("create/one_by_one/wide", 0.5),
    create_row<string_shape>("create/one_by_one/string", 0.5),
    create_many_row<plain_shape>("create/bulk"),
    create_many_row<wide_shape>("create/bulk/wide"),
    create_many_row<string_shape>("create/bulk/string"),
};

} // namespace
} // namespace bench::create_rows
