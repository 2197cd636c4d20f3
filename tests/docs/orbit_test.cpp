// The snippets of docs/orbit.md.
#include "support/test.hpp"
#include "thwack/orbit.hpp"

#include <vector>

namespace orbit_page {

struct Enemy {
    glm::vec2 position;
    float radius = 10;
    int hp = 30;
};

TEST_CASE("the orbit page's own weapon works", "[docs]") {
    thwack::OrbitWeapon flail = thwack::weapons::sweep;
    flail.orbit_speed = -6; // Clockwise.
    flail.blade_steps = {{1, 2}, {10, 3}};
    flail.timing = thwack::Timing::continuous;

    CHECK(thwack::blade_count(thwack::fire(flail, 10, 0)) == 3);
}

TEST_CASE("the orbit page's wedge and shield work", "[docs]") {
    const glm::vec2 ship{0, 0};
    const float previous_angle = 6.2F;
    const float angle = 0.1F;
    std::vector<Enemy> enemies{{{55, 0}}, {{-55, 0}}};

    const thwack::Wedge wedge = thwack::swept_wedge(ship, 190, 3, previous_angle, angle);
    thwack::for_each_in_wedge(wedge, enemies, [](Enemy& enemy) { enemy.hp -= 10; });

    const thwack::Sector shield{.center = ship, .inner_radius = 40, .outer_radius = 50, .start = -1, .sweep = 2};
    const bool blocked = thwack::overlaps(shield, enemies[0]);

    CHECK(enemies[0].hp == 20);
    CHECK(enemies[1].hp == 30);
    CHECK(blocked);
}

} // namespace orbit_page
