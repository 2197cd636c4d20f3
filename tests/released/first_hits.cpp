// The README's second program: one blade hit and one rock hit, on a game's own structs.
// clang-format off
#include <thwack/thwack.hpp>

#include <cstdio>
#include <vector>

struct Enemy  { int id; glm::vec2 position; float radius; };
struct Rock   { glm::vec3 position; glm::quat orientation; thwack::Asteroid asteroid; };
struct Bullet { glm::vec3 position, velocity; };

int main() {
    const float dt = 1.0F / 60;

    std::vector<Enemy> enemies{{7, {0, 150}, 10}};
    thwack::Swing swing = thwack::fire(thwack::weapons::sweep);
    while (!thwack::is_finished(swing)) {
        thwack::advance(swing, dt);
        thwack::strike(swing, glm::vec2{0, 0}, enemies, [&](const thwack::BladeHit& hit) {
            std::printf("enemy %d is cut after %.2f s\n", enemies[hit.index].id, hit.time);
        });
    }

    std::vector<Rock> rocks{{{0, 0, 150}, {}, thwack::make_asteroid(58, {59, 36, 80})}};
    std::vector<Bullet> bullets{{{0, 0, 90}, {0, 0, 1800}}};
    thwack::RockIndex index;
    index.update(rocks);
    thwack::shoot(index, bullets, dt, [&](const thwack::BulletHit& hit) {
        thwack::apply_hit(hit, rocks[hit.rock]);
        std::printf("rock %zu wears down to radius %.2f\n", hit.rock, static_cast<double>(hit.asteroid.radius));
    });
}
