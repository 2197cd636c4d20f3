// The snippets of docs/orbit.md and docs/weapons.md.
#include "support/test.hpp"
#include "thwack/orbit.hpp"

#include <glm/trigonometric.hpp>

#include <ranges>
#include <vector>

namespace orbit_page {

struct Enemy {
    glm::vec2 position;
    float radius = 10;
    int hp = 30;
};

TEST_CASE("the weapons page's slash works", "[docs]") {
    const int level = 10;
    const float aim = 3;

    const thwack::OrbitWeapon slash{.orbit_radius = 90,
                                    .orbit_speed = -10, // Clockwise.
                                    .blade_steps = {{1, 1}, {10, 2}},
                                    .arc = glm::radians(120.0F)};
    thwack::Swing swing = thwack::fire(slash, level, aim);

    thwack::advance(swing, 1);
    CHECK(thwack::blade_count(swing) == 2);
    CHECK(thwack::blade_angle(swing, 0) == about(0.905605));

    // Many short lists in one call, as the orbit page advises.
    std::vector<std::vector<thwack::Target>> lists{{{1, {0, 50}}, {2, {50, 20}}}, {}, {{3, {0, -50}}}};
    std::vector<std::size_t> hit;
    thwack::strike(swing, {0, 0}, std::views::join(lists), [&](const thwack::BladeHit& h) { hit.push_back(h.index); });
    CHECK(hit == std::vector<std::size_t>{0, 2});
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
