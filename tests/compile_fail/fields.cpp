#include <tessera/fields.hpp>

#include <map>

namespace ts = tessera;

struct plain {
    int value;
};
struct flags {
    int count;
    unsigned is_on : 1;
};
struct derived : plain {
    int more;
};
struct follower {
    const plain* leader;
};
struct either {
    int which;
    union {
        int whole;
        float real;
    };
};
class sealed {
public:
    [[nodiscard]] int value() const { return value_; }

private:
    int value_ = 0;
};
struct demanding {
    explicit demanding(int given) : value{given} {}
    int value;
};
template <>
struct ts::reflect<demanding> {
    static constexpr auto fields = ts::fields(ts::field("value", &demanding::value));
};
struct ranked {
    std::map<float, int> by_score;
};

void describe(ts::schema& types) {
    types.add_fields<plain>("plain");
#if CASE == 1 // expect 1: specialisation of ts::reflect
    types.add_fields<flags>("flags");
#elif CASE == 2 // expect 2: specialisation of ts::reflect
    types.add_fields<derived>("derived");
#elif CASE == 3 // expect 3: specialisation of ts::reflect
    types.add_fields<follower>("follower");
#elif CASE == 4 // expect 4: specialisation of ts::reflect
    types.add_fields<either>("either");
#elif CASE == 5 // expect 5: specialisation of ts::reflect
    types.add_fields<sealed>("sealed");
#elif CASE == 6 // expect 6: add_fields needs a default constructor
    types.add_fields<demanding>("demanding");
#elif CASE == 7 // expect 7: the keys of a map in a field are
    types.add_fields<ranked>("ranked");
#endif
}
