#define TESSERA_NO_REACTIVE_MODE
#define TESSERA_NO_STATIC_MODE
#if CASE // expect: all three update modes are compiled out
#define TESSERA_NO_EACH_UPDATE_MODE
#endif

#include <tessera/mirror/update_mode.hpp>
