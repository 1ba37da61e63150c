// Finds the boids near a point without looking at them all.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

namespace boids {

struct vec2 {
    float x = 0, y = 0;

    friend bool operator==(vec2, vec2) = default;
    vec2 operator+(vec2 other) const { return {x + other.x, y + other.y}; }
    vec2 operator-(vec2 other) const { return {x - other.x, y - other.y}; }
    vec2 operator*(float scale) const { return {x * scale, y * scale}; }
    void operator+=(vec2 other) { *this = *this + other; }
    [[nodiscard]] float length_squared() const { return x * x + y * y; }
    [[nodiscard]] float length() const { return std::sqrt(length_squared()); }
};

/// The sky is a square that wraps round. A boid sees one unit far, which is the width of a cell.
inline constexpr int sky_cells = 24;
inline constexpr float sky_width = sky_cells;

/// The shortest way from one place to another, which may cross an edge.
inline vec2 offset_between(vec2 from, vec2 to) {
    const auto shortest = [](float way) {
        if (way > sky_width / 2) { return way - sky_width; }
        return way < -sky_width / 2 ? way + sky_width : way;
    };
    return {shortest(to.x - from.x), shortest(to.y - from.y)};
}

/// Holds copies, so that boids can steer in parallel by what the others did in the last frame.
class grid {
public:
    /// Keeps each cell's memory.
    void clear() {
        for (auto& cell : cells_) { cell.clear(); }
    }

    void insert(vec2 place, vec2 motion) {
        cells_[cell_at(static_cast<int>(place.x), static_cast<int>(place.y))].push_back(
            {place, motion});
    }

    /// Calls `visit(offset, motion)` for each boid in sight of `place`, one at `place` included.
    template <class Visitor>
    void each_in_sight(vec2 place, Visitor visit) const {
        const auto column = static_cast<int>(place.x);
        const auto row = static_cast<int>(place.y);
        for (int y = row - 1; y <= row + 1; ++y) {
            for (int x = column - 1; x <= column + 1; ++x) {
                for (const entry& other : cells_[cell_at(x, y)]) {
                    const vec2 offset = offset_between(place, other.place);
                    if (offset.length_squared() < 1) { visit(offset, other.motion); }
                }
            }
        }
    }

private:
    struct entry {
        vec2 place;
        vec2 motion;
    };

    static std::size_t cell_at(int x, int y) {
        const auto wrap = [](int at) {
            return static_cast<std::size_t>((at + sky_cells) % sky_cells);
        };
        return wrap(y) * sky_cells + wrap(x);
    }

    std::vector<std::vector<entry>> cells_{std::size_t{sky_cells} * sky_cells};
};

} // namespace boids
