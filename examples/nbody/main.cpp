// The Sun and the gas giants, from the n-body task of the Computer Language Benchmarks Game.
// expected.txt holds the energies that it publishes, before and after 1,000 steps.
#include <tessera/computed.hpp>
#include <tessera/schedule.hpp>

#include <fmt/format.h>

#include <cmath>
#include <numbers>

namespace ts = tessera;

namespace {

struct vec3 {
    double x = 0, y = 0, z = 0;

    vec3 operator-(vec3 other) const { return {x - other.x, y - other.y, z - other.z}; }
    vec3 operator*(double scale) const { return {x * scale, y * scale, z * scale}; }
    void operator+=(vec3 other) { *this = {x + other.x, y + other.y, z + other.z}; }
    [[nodiscard]] double length() const { return std::sqrt(x * x + y * y + z * z); }
};

// In astronomical units and years, with masses scaled so that the gravitational constant is one.
struct position : vec3 {};
struct velocity : vec3 {};
struct mass {
    double value;
};

constexpr double solar_mass = 4 * std::numbers::pi * std::numbers::pi;
constexpr double days_per_year = 365.24;
constexpr double time_step = 0.01;

struct planet {
    vec3 place;
    vec3 daily_motion;
    double solar_masses;
};

constexpr planet gas_giants[] = {
    {{4.84143144246472082945e+00, -1.16032004402742839362e+00, -1.03622044471123109494e-01},
     {1.66007664274403694959e-03, 7.69901118419740425025e-03, -6.90460016972063023554e-05},
     9.54791938424326609124e-04},
    {{8.34336671824457987790e+00, 4.12479856412430479374e+00, -4.03523417114321381099e-01},
     {-2.76742510726862411081e-03, 4.99852801234917238946e-03, 2.30417297573763929463e-05},
     2.85885980666130812119e-04},
    {{1.28943695621391310164e+01, -1.51111514016986312525e+01, -2.23307578892655734264e-01},
     {2.96460137564761618652e-03, 2.37847173959480950187e-03, -2.96589568540237556131e-05},
     4.36624404335156298062e-05},
    {{1.53796971148509165498e+01, -2.59193146099879641146e+01, 1.79258772950371181757e-01},
     {2.68067772490389322511e-03, 1.62824170038242295431e-03, -9.51592254519715870971e-05},
     5.15138902046611451304e-05},
};

/// The Sun moves so that the total momentum is zero.
void create_solar_system(ts::world& world) {
    vec3 momentum;
    for (const planet& each : gas_giants) {
        const velocity motion{each.daily_motion * days_per_year};
        const mass weight{each.solar_masses * solar_mass};
        world.create(position{each.place}, motion, weight);
        momentum += motion * weight.value;
    }
    world.create(position{}, velocity{momentum * (-1 / solar_mass)}, mass{solar_mass});
}

void attract(ts::query<const position, velocity>& bodies,
             ts::query<const position, const mass>& sources) {
    for (auto [body, here, motion] : bodies) {
        for (auto [source, there, weight] : sources) {
            if (source == body) { continue; }
            const vec3 offset = there - here;
            const double distance = offset.length();
            motion += offset * (time_step * weight.value / (distance * distance * distance));
        }
    }
}

void drift(position& place, const velocity& motion) { place += motion * time_step; }

double energy_of(ts::query<const position, const velocity, const mass>& bodies) {
    double energy = 0;
    for (auto [body, here, motion, weight] : bodies) {
        energy += weight.value * motion.length() * motion.length() / 2;
        for (auto [other, there, other_motion, other_weight] : bodies) {
            if (other > body) {
                energy -= weight.value * other_weight.value / (there - here).length();
            }
        }
    }
    return energy;
}

} // namespace

int main() {
    ts::world world;
    create_solar_system(world);
    ts::computed energy{world, energy_of};

    ts::schedule step{world};
    step.add("attract", attract);
    step.add("drift", drift);

    fmt::print("{:.9f}\n", energy.value());
    for (int i = 0; i < 1000; ++i) { step.run(); }
    fmt::print("{:.9f}\n", energy.value());
}
