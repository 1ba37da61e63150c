#pragma once

namespace tessera {
namespace detail {

template <class T>
struct sized {
    int area();
    int volume();
};

} // namespace detail

template <class T>
class box : public detail::sized<T> {
public:
    void open();
    void fill(int amount = 1);
    void tip();

private:
    int secret_;
};

struct point {
    int x;
    int y;
};

enum class side { left, right };

template <class T>
inline constexpr bool is_round = false;

} // namespace tessera
