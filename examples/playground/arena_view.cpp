#include "arena.hpp"

#include "thwack/draw.hpp"

#include <glm/common.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <string>

namespace {

void draw_floor(Canvas& canvas) {
    canvas.clear(palette::night);
    const Color color = faded(palette::grey, 0.07F);
    for (int x = 0; x < Canvas::width; x += 80) canvas.rectangle({x, 0}, {1, Canvas::height}, color);
    for (int y = 40; y < Canvas::height; y += 80) canvas.rectangle({0, y}, {Canvas::width, 1}, color);
}

/// Without the blade's size, one tick's wedge meets the next with neither gap nor overlap.
void draw_trail(const Arena::Trail& trail, Canvas& canvas) {
    thwack::Wedge slice = trail.wedge;
    slice.blade_size = 0;
    const float youth = 1 - trail.age / Arena::trail_life;
    thwack::outline(slice, [&](glm::vec2 from, glm::vec2 to) {
        canvas.triangle({slice.pivot, 1}, {from, 1}, {to, 1}, faded(trail.color, 0.03F + 0.3F * youth * youth));
    });
}

void draw_enemy(const Arena::Enemy& enemy, Canvas& canvas) {
    const Color color = glm::mix(Color(0.4F, 0.46F, 0.68F, 1), palette::red,
                                 std::sqrt(static_cast<float>(enemy.wounds) / Arena::lethal_wounds));
    const bool in_grace = static_cast<double>(enemy.spawn_age) < thwack::spawn_grace;
    if (!in_grace) canvas.disc({enemy.position, 1}, enemy.radius, faded(color, 0.45F));
    thwack::outline(thwack::Circle{enemy.position, enemy.radius}, canvas.pen(in_grace ? palette::green : color));
}

/// An arc round each enemy that a blade must still skip, as long as the time that is left.
void draw_cooldowns(const Arena& arena, const Arena::Arm& arm, float gap, Canvas& canvas) {
    for (const thwack::Cooldown& cooldown : arm.swing.cooldowns) {
        const auto enemy = std::ranges::find(arena.enemies, cooldown.id, &Arena::Enemy::id);
        const float left = 1 - static_cast<float>(arm.swing.age - cooldown.time) / arm.swing.contact_cooldown;
        if (enemy == arena.enemies.end() || left <= 0) continue;
        const float radius = enemy->radius + gap;
        const float sweep = left * 2 * std::numbers::pi_v<float>;
        thwack::outline(thwack::Sector{enemy->position, radius, radius + 0.5F, 0, sweep}, canvas.pen(arm.color));
    }
}

void draw_blades(const Arena& arena, const Arena::Arm& arm, Canvas& canvas) {
    const Color color = faded(arm.color, thwack::phase_alpha(thwack::swing_life(arm.swing)));
    thwack::outline(arm.swing, arena.ship, canvas.pen(faded(arm.color, 0.8F)));
    for (int k = 0; k < thwack::blade_count(arm.swing); ++k) {
        const glm::vec2 tip = thwack::blade_tip(arm.swing, arena.ship, k);
        canvas.pen(faded(palette::white, color.a), 2)(arena.ship.position, tip);
        canvas.disc({tip, 1}, arm.swing.blade_size + 5, faded(color, 0.3F));
        canvas.disc({tip, 1}, arm.swing.blade_size, color);
    }
}

void draw_ship(const Arena::Ship& ship, Canvas& canvas) {
    const auto corner = [&](float angle, float radius) {
        const glm::vec2 bearing(std::cos(ship.heading + angle), std::sin(ship.heading + angle));
        return glm::vec3(ship.position + bearing * radius, 1);
    };
    canvas.disc({ship.position, 1}, 17, palette::night);
    canvas.triangle(corner(0, 14), corner(2.4F, 13), corner(0, -4), palette::white);
    canvas.triangle(corner(0, 14), corner(-2.4F, 13), corner(0, -4), palette::grey);
}

void draw_panels(const Arena& arena, Canvas& canvas) {
    using std::to_string;
    const auto& [sweep, ring] = arena.arms;
    const int blades = thwack::blade_count(ring.weapon, arena.level);
    draw_panel(canvas,
               {{"WASD", "steer"},
                {"1", sweep.on ? "sweep on" : "sweep off", sweep.color},
                {"2", ring.on ? "fire_ring on" : "fire_ring off", ring.color},
                {"L", "level " + to_string(arena.level) + "  " + to_string(blades) + " blades"},
                {"T", arena.timing == thwack::Timing::per_tick ? "per tick timing" : "continuous timing"},
                {"H", to_string(arena.ticks_per_second) + " Hz"},
                {"F", arena.frozen ? "crowd frozen" : "crowd moving"}},
               {0, 1});
    draw_panel(canvas,
               {{to_string(arena.hits), "hits", palette::yellow},
                {to_string(arena.hits_between_ticks), "between ticks", palette::yellow},
                {to_string(arena.kills), "kills", palette::red}},
               {1, 0});
}

} // namespace

void draw(const Arena& arena, Canvas& canvas) {
    draw_floor(canvas);
    for (const Arena::Trail& trail : arena.trails) draw_trail(trail, canvas);
    for (const Arena::Enemy& enemy : arena.enemies) draw_enemy(enemy, canvas);
    float gap = 0;
    for (const Arena::Arm& arm : arena.arms) {
        gap += 3;
        draw_cooldowns(arena, arm, gap, canvas);
        draw_blades(arena, arm, canvas);
    }
    for (const Arena::Spark& spark : arena.sparks) {
        const glm::vec2 tail = spark.position + spark.velocity * spark.age;
        canvas.pen(faded(spark.color, 1 - spark.age / Arena::spark_life), 1.6F)(tail, tail + spark.velocity * 0.05F);
    }
    draw_ship(arena.ship, canvas);
    draw_panels(arena, canvas);
}
