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

/// With nothing added to its sides, one tick's sector meets the next with neither gap nor overlap.
void draw_trail(const Arena::Trail& trail, Canvas& canvas) {
    const thwack::Sector& sector = trail.sector;
    const float youth = 1 - trail.age / Arena::trail_life;
    const Color color = faded(trail.color, 0.03F + 0.3F * youth * youth);
    const int slices = 1 + static_cast<int>(std::abs(sector.sweep) * 10);
    const auto corner = [&](int slice, float radius) {
        const float angle = sector.start + sector.sweep * static_cast<float>(slice) / static_cast<float>(slices);
        return glm::vec3(sector.center + glm::vec2(std::cos(angle), std::sin(angle)) * radius, 1);
    };
    const float inner = sector.inner_radius;
    const float outer = sector.outer_radius;
    for (int i = 0; i < slices; ++i) {
        canvas.triangle(corner(i, inner), corner(i, outer), corner(i + 1, outer), color);
        if (inner > 0) canvas.triangle(corner(i, inner), corner(i + 1, outer), corner(i + 1, inner), color);
    }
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
    for (const thwack::PairCooldown& cooldown : arm.swing.cooldowns) {
        const auto enemy = std::ranges::find(arena.enemies, cooldown.target, &Arena::Enemy::id);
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
        if (arm.swing.blade == thwack::Blade::shield) {
            const float start = thwack::blade_angle(arm.swing, k) - arm.swing.width / 2;
            const thwack::Sector shield{arena.ship.position, arm.swing.inner_radius, arm.swing.orbit_radius, start,
                                        arm.swing.width};
            thwack::outline(shield, canvas.pen(color, 3));
            continue;
        }
        const glm::vec2 hilt = glm::mix(arena.ship.position, tip, arm.swing.inner_radius / arm.swing.orbit_radius);
        if (arm.swing.blade == thwack::Blade::spoke) canvas.pen(faded(palette::white, color.a), 2)(hilt, tip);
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
    const int blades = thwack::blade_count(thwack::weapons::fire_ring, arena.level);
    Panel keys{{"WASD", "steer"}};
    for (const Arena::Arm& arm : arena.arms)
        keys.push_back({to_string(keys.size()), std::string(arm.name) + (arm.on ? " on" : " off"), arm.color});
    keys.insert(keys.end(), {{"L", "level " + to_string(arena.level) + "  " + to_string(blades) + " blades"},
                             {"X", arena.hasted ? "double speed" : "normal speed"},
                             {"T", arena.timing == thwack::Timing::per_tick ? "per tick timing" : "continuous timing"},
                             {"H", to_string(arena.ticks_per_second) + " Hz"},
                             {"F", arena.frozen ? "crowd frozen" : "crowd moving"}});
    draw_panel(canvas, keys, {0, 1});
    draw_panel(canvas,
               {{to_string(arena.hits), "hits", palette::yellow},
                {to_string(arena.hits_between_ticks), "between ticks", palette::yellow},
                {to_string(arena.kills), "kills", palette::red},
                {to_string(arena.shots_blocked), "shots blocked", palette::green},
                {to_string(arena.shots_taken), "shots taken", palette::red}},
               {1, 0});
}

} // namespace

void draw(const Arena& arena, Canvas& canvas) {
    draw_floor(canvas);
    for (const Arena::Trail& trail : arena.trails) draw_trail(trail, canvas);
    for (const Arena::Enemy& enemy : arena.enemies) draw_enemy(enemy, canvas);
    float gap = 0;
    for (const Arena::Arm& arm : arena.arms) {
        if (!arm.on) continue;
        gap += 3;
        draw_cooldowns(arena, arm, gap, canvas);
        draw_blades(arena, arm, canvas);
    }
    for (const Arena::Shot& shot : arena.shots)
        canvas.pen(palette::red, 2)(shot.position - shot.velocity * 0.03F, shot.position);
    for (const Arena::Spark& spark : arena.sparks) {
        const glm::vec2 tail = spark.position + spark.velocity * spark.age;
        canvas.pen(faded(spark.color, 1 - spark.age / Arena::spark_life), 1.6F)(tail, tail + spark.velocity * 0.05F);
    }
    draw_ship(arena.ship, canvas);
    draw_panels(arena, canvas);
}
