// Shoots a rock to pieces, then flies into the one behind it.
#include <thwack/thwack.hpp>

#include <cstdio>
#include <vector>

struct Rock {
    glm::vec3 position;
    thwack::Asteroid asteroid;
    glm::quat orientation{};
    bool alive = true;
};

struct Bullet {
    glm::vec3 position, velocity;
    bool alive = true;
};

int main() {
    std::vector<Rock> rocks{{{0, 0, 150}, thwack::make_asteroid(58, {59, 36, 80})},
                            {{0, 0, 900}, thwack::make_asteroid(40)}};
    std::vector<Bullet> bullets;
    std::vector<thwack::Ship> ships{{.position = {0, 0, -400}, .radius = 5, .velocity = {0, 0, 200}}};
    thwack::RockIndex index;
    const float dt = 1.0F / 60;

    for (int tick = 0; tick < 600 && ships[0].alive; ++tick) {
        if (rocks[0].alive) bullets.push_back({ships[0].position, {0, 0, 1800}});
        for (Bullet& bullet : bullets) bullet.position += bullet.velocity * dt;
        ships[0].position += ships[0].velocity * dt;

        index.update(rocks);
        thwack::shoot(index, bullets, dt, [&](const thwack::BulletHit& hit) {
            thwack::apply_hit(hit, rocks[hit.rock]);
            bullets[hit.bullet].alive = false;
            if (hit.destroyed) std::printf("tick %d: rock %zu is shot to pieces\n", tick, hit.rock);
        });
        thwack::ram(index, ships, dt, [&](const thwack::RamHit& hit) {
            ships[hit.ship].alive = false;
            std::printf("tick %d: the ship rams rock %zu\n", tick, hit.rock);
        });
    }
    return !rocks[0].alive && !ships[0].alive ? 0 : 1;
}
