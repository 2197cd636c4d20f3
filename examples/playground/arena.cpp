#include "arena.hpp"

#include <glm/common.hpp>

#include <algorithm>
#include <cmath>

namespace {

constexpr std::size_t crowd_size = 400;
constexpr float ship_speed = 260;
const glm::vec2 floor_size(Canvas::width, Canvas::height);

void fill_crowd(Arena& arena) {
    Dice& dice = arena.dice;
    while (arena.enemies.size() < crowd_size) {
        arena.enemies.push_back({.id = arena.next_id++,
                                 .position = {dice.between(0, floor_size.x), dice.between(0, floor_size.y)},
                                 .radius = dice.between(4, 11),
                                 .cruise = glm::vec2(dice.direction()) * 45.0F});
    }
}

// Velocities change before positions do, so that each says where its owner came from in this tick.
void move(Arena::Ship& ship, const Keys& keys, float dt) {
    const glm::vec2 stick(keys.axis(SDLK_a, SDLK_d) + keys.axis(SDLK_LEFT, SDLK_RIGHT),
                          keys.axis(SDLK_w, SDLK_s) + keys.axis(SDLK_UP, SDLK_DOWN));
    const glm::vec2 wanted = stick / std::max(glm::length(stick), 1.0F) * ship_speed;
    ship.velocity = glm::mix(wanted, ship.velocity, std::exp(-10 * dt));
    ship.velocity = glm::clamp(ship.velocity, -ship.position / dt, (floor_size - ship.position) / dt);
    ship.position += ship.velocity * dt;
    if (glm::length(ship.velocity) > 20) ship.heading = std::atan2(ship.velocity.y, ship.velocity.x);
}

void move(Arena::Enemy& enemy, bool frozen, float dt) {
    for (const int axis : {0, 1}) {
        if (enemy.position[axis] < 0) enemy.cruise[axis] = std::abs(enemy.cruise[axis]);
        if (enemy.position[axis] > floor_size[axis]) enemy.cruise[axis] = -std::abs(enemy.cruise[axis]);
    }
    enemy.velocity = frozen ? glm::vec2(0) : enemy.cruise + enemy.knock;
    enemy.position += enemy.velocity * dt;
    enemy.knock *= std::exp(-8 * dt);
    enemy.spawn_age += dt;
}

void land(Arena& arena, const Arena::Arm& arm, const thwack::BladeHit& hit) {
    Arena::Enemy& enemy = arena.enemies[hit.index];
    enemy.knock += hit.tangent * 50.0F;
    enemy.alive = ++enemy.wounds < Arena::lethal_wounds;
    ++arena.hits;
    if (!enemy.alive) ++arena.kills;

    // A test of the blade where it stands is a wedge of no sweep.
    thwack::Wedge blade = thwack::blade_wedge(arm.swing, arena.ship, hit.blade);
    blade.start += blade.sweep;
    blade.sweep = 0;
    if (!thwack::in_wedge(blade, enemy)) ++arena.hits_between_ticks;

    for (int i = 0; i < (enemy.alive ? 4 : 14); ++i) {
        const glm::vec2 scatter = glm::vec2(arena.dice.direction()) * (enemy.alive ? 70.0F : 160.0F);
        arena.sparks.push_back({hit.spark, hit.tangent * 120.0F + scatter, enemy.alive ? palette::yellow : arm.color});
    }
}

void swing(Arena& arena, Arena::Arm& arm, float dt) {
    arm.weapon.timing = arena.timing;
    if (thwack::is_finished(arm.swing)) thwack::refire(arm.swing, arm.weapon, arena.level, arena.ship.heading);

    thwack::advance(arm.swing, dt);
    thwack::strike(arm.swing, arena.ship, arena.enemies, [&](const thwack::BladeHit& hit) { land(arena, arm, hit); });

    for (int k = 0; k < thwack::blade_count(arm.swing); ++k) {
        arena.trails.push_back({thwack::blade_wedge(arm.swing, arena.ship, k), arm.color});
    }
}

} // namespace

Arena::Arena() {
    fill_crowd(*this);
    for (Enemy& enemy : enemies) enemy.spawn_age = 1;
}

void Arena::press(SDL_Keycode key) {
    using enum thwack::Timing;
    if (key == SDLK_1) arms[0].on = !arms[0].on;
    if (key == SDLK_2) arms[1].on = !arms[1].on;
    if (key == SDLK_l) level = level < 20 ? level / 5 * 5 + 5 : 1;
    if (key == SDLK_t) timing = timing == per_tick ? continuous : per_tick;
    if (key == SDLK_h) ticks_per_second = ticks_per_second == 60 ? 5 : 60;
    if (key == SDLK_f) frozen = !frozen;

    // A swing keeps what it was fired with, so a change starts a new one.
    for (Arm& arm : arms) {
        if (!arm.on || key == SDLK_l || key == SDLK_t) arm.swing = {};
    }
}

void Arena::tick(const Keys& keys) {
    const float dt = 1 / static_cast<float>(ticks_per_second);
    for (Trail& trail : trails) trail.age += dt;
    for (Spark& spark : sparks) spark.age += dt;
    std::erase_if(trails, [](const Trail& trail) { return trail.age > trail_life; });
    std::erase_if(sparks, [](const Spark& spark) { return spark.age > spark_life; });
    std::erase_if(enemies, [](const Enemy& enemy) { return !enemy.alive; });

    move(ship, keys, dt);
    for (Enemy& enemy : enemies) move(enemy, frozen, dt);
    fill_crowd(*this);
    for (Arm& arm : arms) {
        if (arm.on) swing(*this, arm, dt);
    }
}
