#pragma once

namespace tessera {

void polish();

} // namespace tessera
