#include <tessera/mirror.hpp>

#include <string>

namespace ts = tessera;

struct label {
    std::string text;
    int size;
};

void bind(ts::mirror<ts::host_device, const label>& mirror, ts::world& world,
          ts::host_device& device) {
    mirror.bind<label>({"sizes", 4}, &label::size);
#if CASE == 1 // expect 1: cannot be copied as bytes
    mirror.bind<label>({"labels", sizeof(label)});
#elif CASE == 2 // expect 2: must be a const term
    mirror.bind<int>({"numbers", 4});
#elif CASE == 3 // expect 3: a mirror only reads
    ts::mirror<ts::host_device, label> writing{world, device};
#elif CASE == 4 // expect 4: a projection takes
    mirror.bind<label>({"texts", 4}, [](int number) { return number; });
#endif
}
