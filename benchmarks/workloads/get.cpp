// Reading components through handles.
#include "contenders/get.hpp"

namespace bench::get_rows {
namespace {

const add_rows rows{
    get_row<plain_shape>("get/random", 0.9),
    get_row<wide_shape>("get/random/wide", 0.9),
    get_row<string_shape>("get/random/string", 0.9),
};

} // namespace
} // namespace bench::get_rows
