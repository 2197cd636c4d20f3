// The snippets of docs/combat.md.
#include "support/test.hpp"
#include "thwack/asteroid.hpp"
#include "thwack/combat.hpp"

#include <vector>

namespace combat_page {

struct Ship {
    int id;
    glm::vec3 position;
    float radius = 5;
    int hp = 10;
    bool alive = true;
};

struct Bullet {
    int id;
    glm::vec3 position, velocity;
    int shooter_id = 0;
    int pierce = 2;
    bool alive = true;
};

TEST_CASE("the combat page's first bullet kills a ship, and a rock stops the second", "[docs]") {
    std::vector<Ship> ships{{0, {0, 0, 0}}, {1, {50, 0, 0}}, {2, {150, 0, 0}}};
    std::vector<thwack::Rock> rocks{{.position = {100, 0, 0}}};
    thwack::ShapeIndex ship_index;
    thwack::RockIndex rock_index;
    std::vector<Bullet> bullets(2, {0, {200, 0, 0}, {200, 0, 0}});
    const float dt = 1;

    const auto on_rock = [&](const thwack::BulletHit& hit) {
        thwack::apply_hit(hit, rocks[hit.rock]);
        bullets[hit.bullet].alive = false;
    };
    const auto on_ship = [&](const thwack::TargetHit& hit) {
        ships[hit.target].alive = false;
        bullets[hit.bullet].alive = false;
    };
    rock_index.update(rocks);
    ship_index.update(ships);
    thwack::shoot(bullets, dt, thwack::against(rock_index, on_rock), thwack::against(ship_index, ships, on_ship));

    CHECK((ships[0].alive && !ships[1].alive && ships[2].alive));
    CHECK(rocks[0].asteroid.radius == about(9.85));
}

TEST_CASE("the combat page's slow bullet hurts two ships, once each", "[docs]") {
    std::vector<Ship> ships{{1, {20, 0, 0}, 5, 30}, {2, {40, 0, 0}, 5, 30}, {3, {60, 0, 0}, 5, 30}};
    std::vector<Bullet> bullets{{0, {0, 0, 0}, {1, 0, 0}}};
    thwack::ShapeIndex ship_index;
    ship_index.update(ships);
    thwack::Contacts inside;
    const float dt = 1;

    for (int tick = 0; tick < 100; ++tick) {
        bullets[0].position.x += 1;

        const auto on_ship = [&](const thwack::TargetHit& hit) {
            if (!inside.touch(hit.bullet_id, hit.target_id)) return thwack::Reaction::ignore;
            ships[hit.target].hp -= 10;
            Bullet& bullet = bullets[hit.bullet];
            bullet.alive = --bullet.pierce > 0;
            return bullet.alive ? thwack::Reaction::pierce : thwack::Reaction::stop;
        };
        thwack::shoot(bullets, dt, thwack::against(ship_index, ships, on_ship));
        inside.end_tick();
    }
    CHECK((ships[0].hp == 20 && ships[1].hp == 20 && ships[2].hp == 30));
}

TEST_CASE("the combat page's rocket splashes its rock and the ships nearby", "[docs]") {
    std::vector<Ship> ships{{0, {0, 0, 0}}, {1, {50, 0, 0}}, {2, {150, 0, 0}}};
    std::vector<thwack::Rock> rocks{{.position = {100, 0, 0}}};
    thwack::ShapeIndex ship_index;
    thwack::RockIndex rock_index;
    rock_index.update(rocks);
    ship_index.update(ships);

    const auto wear = [&](const thwack::BulletHit& hit) { thwack::apply_hit(hit, rocks[hit.rock]); };
    const auto on_rocket = [&](const thwack::BulletHit& hit) {
        wear(hit);
        const thwack::Sphere splash{hit.point, 40};
        thwack::blast(rock_index, splash, 0.3F, wear);
        ship_index.for_each_overlap(splash, [&](std::size_t i) { ships[i].hp -= 5; });
    };

    thwack::shoot(rock_index, std::vector<Bullet>{{0, {200, 0, 0}, {200, 0, 0}}}, 1, on_rocket);
    CHECK(rocks[0].asteroid.radius == about(6.85));
    CHECK((ships[0].hp == 10 && ships[1].hp == 5 && ships[2].hp == 10));
}

} // namespace combat_page
