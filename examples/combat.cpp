// Piercing shots, a ricochet and a character that slides along a wall, in the plane. It checks each result.
#include <thwack/thwack.hpp>

#include <cstdio>
#include <optional>
#include <vector>

namespace {

constexpr float dt = 1.0F / 60;

struct Enemy {
    glm::vec2 position;
    float radius;
    int id;
    int hp = 30;
    bool alive = true;
};

struct Bullet {
    glm::vec2 position, velocity;
    float radius;
    int id;
    int pierce = 2; // How many enemies it can still hit.
    bool alive = true;
};

/// The bullet spends about 12 ticks in each enemy. It hurts the first two once each, and never reaches the third.
bool pierce() {
    std::vector<Enemy> enemies{{{50, 0}, 10, 1}, {{100, 0}, 10, 2}, {{150, 0}, 10, 3}};
    std::vector<Bullet> bullets{{{0, 0}, {120, 0}, 2, 1}};
    thwack::ShapeIndex2D index;
    thwack::Contacts inside; // Which bullets are in which enemies.

    const auto on_hit = [&](const thwack::TargetHit2D& hit) {
        if (!inside.touch(hit.bullet_id, hit.target_id)) return thwack::Reaction::ignore;
        Enemy& enemy = enemies[hit.target];
        Bullet& bullet = bullets[hit.bullet];
        enemy.hp -= 10;
        enemy.alive = enemy.hp > 0;
        bullet.alive = --bullet.pierce > 0;
        return bullet.alive ? thwack::Reaction::pierce : thwack::Reaction::stop;
    };
    for (int tick = 0; tick < 120; ++tick) {
        for (Bullet& bullet : bullets) bullet.position += bullet.velocity * dt;

        index.update(enemies);
        thwack::shoot(bullets, dt, thwack::against(index, enemies, on_hit));
        inside.end_tick();
    }
    std::printf("The enemies have %d, %d and %d hit points.\n", enemies[0].hp, enemies[1].hp, enemies[2].hp);
    return enemies[0].hp == 20 && enemies[1].hp == 20 && enemies[2].hp == 30;
}

/// A shot that would rise by 45 meets the corridor's walls twice, and ends at (45, 5).
bool ricochet(const thwack::ShapeIndex2D& walls) {
    thwack::SweptCircle path{{0, 0}, {45, 45}, 0};
    for (int bounces = 0; bounces < 4; ++bounces) {
        const auto hit = walls.first_hit(path);
        const auto rest = hit ? thwack::ricochet(path, *hit) : std::nullopt;
        if (!rest) break;
        path = *rest;
    }
    std::printf("The shot ends at (%.1f, %.1f).\n", static_cast<double>(path.to.x), static_cast<double>(path.to.y));
    return glm::distance(path.to, {45, 5}) < 0.01F;
}

/// A hero who walks into the wall at 45 degrees keeps all the speed along it.
bool slide(const thwack::ShapeIndex2D& walls) {
    struct {
        glm::vec2 position{0, 0}, velocity{30, 30};
        float radius = 2;
    } hero;
    for (int tick = 0; tick < 60; ++tick) {
        const thwack::Slide2D moved = thwack::slide(walls, hero, hero.velocity, dt);
        hero.position += moved.offset;
        hero.velocity = moved.velocity;
    }
    const glm::dvec2 end = hero.position;
    std::printf("The hero ends at (%.1f, %.1f).\n", end.x, end.y);
    return glm::distance(end, {30, 8}) < 0.01;
}

} // namespace

int main() {
    thwack::ShapeIndex2D walls; // A corridor from y = -10 to 10.
    walls.update(std::vector<thwack::Rect>{{{0, 11}, {100, 1}, 0}, {{0, -11}, {100, 1}, 0}});
    return pierce() && ricochet(walls) && slide(walls) ? 0 : 1;
}
