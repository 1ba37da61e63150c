#pragma once

namespace tessera::detail {

void help();

} // namespace tessera::detail
