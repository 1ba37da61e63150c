// Compiled twice, once in each mode, and linked into one program.
#include <tessera/base/failure.hpp>

#if defined(TESSERA_COMPILED)
int main() {}
#endif
