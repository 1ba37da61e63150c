#pragma once

namespace tessera {

template <class T>
class box {
public:
    int area();
    void fill(int amount);
    void tip(bool gently = true);

private:
    void open();
};

struct point {
    int x;
    int weight;
    int y;
};

enum class side { left, middle, right };

} // namespace tessera
