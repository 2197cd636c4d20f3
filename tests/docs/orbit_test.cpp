// The snippets of docs/orbit.md and docs/weapons.md, and those on cooldowns and contacts in docs/combat.md.
#include "support/test.hpp"
#include "thwack/combat.hpp"
#include "thwack/orbit.hpp"

#include <glm/trigonometric.hpp>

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

TEST_CASE("the weapons page's shield blocks from in front, and not from behind", "[docs]") {
    std::vector<Enemy> ships{{{0, 0}}};
    thwack::ShapeIndex2D index;
    index.update(ships);
    thwack::Swing shield = thwack::fire(thwack::weapons::shield_arc);
    const std::vector<thwack::Projectile2D> bullets{{{99, 0}, {-99, 0}}, {{-99, 0}, {99, 0}}};
    const float dt = 1.0F / 60;
    std::vector<glm::vec2> sparks;
    const auto wound = [&](const thwack::TargetHit2D& hit) { ships[hit.target].hp -= 10; };

    thwack::advance(shield, dt);
    const auto spark = [&](const thwack::TargetHit2D& hit) { sparks.push_back(hit.point); };
    thwack::shoot(bullets, dt, thwack::against(index, ships, wound), thwack::against(shield, ships[0], spark));

    CHECK(sparks.size() == 1);
    CHECK(ships[0].hp == 20);
}

TEST_CASE("the combat page's sword cuts once an attack", "[docs]") {
    const int knight = 0;
    const double now = 10;
    struct Limb {
        std::size_t id;
    };
    const std::vector<Limb> limbs_touched{{0}, {0}, {1}};
    std::vector<int> hp{30, 30};
    thwack::HitCooldowns struck{thwack::forever};

    const auto cut = [&](bool attack_begins) {
        if (attack_begins) struck.forget(knight);
        for (const Limb& limb : limbs_touched) {
            if (struck.try_hit(knight, limb.id, now)) hp[limb.id] -= 10;
        }
    };

    for (const bool attack_begins : {true, false, true}) cut(attack_begins);
    CHECK(hp == std::vector{10, 10});
}

TEST_CASE("the combat page's aura slows an enemy while it is inside", "[docs]") {
    const std::uint64_t aura = 0;
    std::vector<bool> slowed(2);
    thwack::Contacts touching;

    const auto tick = [&](const std::vector<std::size_t>& inside) {
        for (const std::size_t enemy : inside) {
            if (touching.touch(aura, enemy)) slowed[enemy] = true;
        }
        touching.end_tick([&](std::uint64_t /*aura*/, std::uint64_t enemy) { slowed[enemy] = false; });
    };

    tick({0, 1});
    tick({1});
    CHECK(slowed == std::vector{false, true});
}

} // namespace orbit_page
