#include "demo.hpp"

#include "thwack/orbit.hpp"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <vector>

namespace {

constexpr int crowd_size = 400;
constexpr int level = 10;

// thwack reads these by their members' names.
struct Enemy {
    int id;
    glm::vec2 position;
    float radius;
    int hp = 3;
    bool alive = true;
};

struct Ship {
    glm::vec2 position{-100, 0};
    glm::vec2 velocity{100, 0};
};

struct Tally {
    std::size_t hits;
    std::ptrdiff_t killed;
};

/// Evenly spread over a disc, like a sunflower's seeds.
std::vector<Enemy> gather_crowd() {
    constexpr double golden_angle = 2.399963;
    std::vector<Enemy> crowd;
    crowd.reserve(crowd_size);
    for (int id = 0; id < crowd_size; ++id) {
        const glm::dvec2 bearing(std::cos(id * golden_angle), std::sin(id * golden_angle));
        crowd.push_back({id, bearing * (20 * std::sqrt(id + 1)), static_cast<float>(8 + id % 5 * 2)});
    }
    return crowd;
}

/// One whole swing from a ship that crosses a fresh crowd.
Tally swing_once(const thwack::OrbitWeapon& weapon, int ticks_per_second) {
    const double dt = 1.0 / ticks_per_second;
    std::vector<Enemy> crowd = gather_crowd();
    Ship ship;
    std::size_t hits = 0;

    for (thwack::Swing swing = thwack::fire(weapon, level); !thwack::is_finished(swing);) {
        ship.position += ship.velocity * static_cast<float>(dt);
        thwack::advance(swing, dt);
        hits += thwack::strike(swing, ship, crowd, [&](const thwack::BladeHit& hit) {
            Enemy& enemy = crowd[hit.index];
            enemy.alive = --enemy.hp > 0;
        });
    }
    return {hits, std::ranges::count(crowd, false, &Enemy::alive)};
}

void report(const char* name, const thwack::OrbitWeapon& weapon) {
    const auto blades = static_cast<std::size_t>(thwack::blade_count(weapon, level));
    const Tally tally = swing_once(weapon, 60);
    std::printf("  %-9s  %-8s  %4zu hits  %3td killed     %4zu hits at 5 Hz, %4zu at 500 Hz\n", name,
                counted(blades, "blade").c_str(), tally.hits, tally.killed, swing_once(weapon, 5).hits,
                swing_once(weapon, 500).hits);
}

} // namespace

void brawl() {
    std::printf("\nAt level %d, each weapon swings once through a crowd of %d.\n", level, crowd_size);
    std::printf("%23s%-27s%s\n", "", "at 60 Hz", "at other frame rates");
    report("sweep", thwack::weapons::sweep);
    report("fire_ring", thwack::weapons::fire_ring);
}
