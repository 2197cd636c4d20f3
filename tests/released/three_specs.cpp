// The README's first program: one call for each spec, on a game's own structs.
// clang-format off
#include <thwack/thwack.hpp>

#include <cstdio>
#include <string>
#include <vector>

struct Enemy  { glm::vec2 position; float radius; };
struct Bullet { glm::vec3 from, to; };
struct Rock   { glm::vec3 position, half_extents; glm::quat orientation; };
struct Actor  { glm::vec3 position; std::vector<std::string> tags; };

int main() {
    // Orbit: did a blade sweep over the enemy as it turned from 1.4 to 1.7 radians?
    const thwack::Wedge wedge = thwack::swept_wedge({0, 0}, /*orbit_radius=*/190, /*blade_size=*/3, 1.4, 1.7);
    const Enemy enemy{{0, 150}, 10};
    if (thwack::in_wedge(wedge, enemy)) std::puts("the blade hits");

    // Asteroid: is any sample along the bullet's path inside the rock's OBB?
    const Bullet bullet{{0, 0, 0}, {0, 0, 160}};
    const Rock rock{{0, 0, 150}, {59, 36, 80}, {}};
    if (const auto hit = thwack::sweep_sample(bullet, rock)) {
        std::printf("the bullet hits at t = %g\n", static_cast<double>(hit->t));
    }

    // Field: lay out a belt from a seed, clear of the player.
    const std::vector<Actor> actors{{{0, 0, -620}, {"player"}}};
    const auto field = thwack::sample_field({.count = 110, .seed = 1337}, actors);
    if (field) std::printf("%zu rocks of 110 fit\n", field->rocks.size());
}
