// Any blade and motion, in plain trigonometry and long double. It shares no code with the library.
#pragma once

#include "orbit/arena.hpp"

#include <algorithm>

namespace arena {

/// A weapon whose speed scale changes once, a ship and some enemies. Positions are those at the moment of firing.
template <class T>
struct Fight {
    thwack::BasicOrbitWeapon<T> weapon;
    double aim = 0, haste_at = 9, haste = 1;
    double length = 1; ///< The seconds that it is played for.
    Enemy<T> ship{.id = thwack::no_id};
    Enemies<T> enemies{};
};

template <class T>
Enemy<T> at_time(Enemy<T> body, double time) {
    body.position = thwack::Vec2<T>(thwack::Vec2<double>(body.position) + thwack::Vec2<double>(body.velocity) * time);
    return body;
}

/// Calls `on_tick(swing, ship, enemies, hits)` after each tick. With `jitter`, a tick is from 0 to 2 times as long.
template <class T, class F>
void fight_out(const Fight<T>& fight, double hertz, bool jitter, F on_tick) {
    test::Dice dice(1);
    auto swing = thwack::fire(fight.weapon, 1, fight.aim);
    Enemies<T> enemies = fight.enemies;
    for (double now = 0; now < fight.length && !thwack::is_finished(swing);) {
        if (now == fight.haste_at) thwack::set_speed_scale(swing, fight.haste);
        const double stop = now < fight.haste_at ? std::min(fight.haste_at, fight.length) : fight.length;
        const double next = std::min(stop, now + (jitter ? dice.between(0, 2) : 1) / hertz);
        thwack::advance(swing, next - now);
        now = next;
        for (std::size_t i = 0; i < enemies.size(); ++i) enemies[i] = at_time(fight.enemies[i], now);
        const Enemy<T> ship = at_time(fight.ship, now);
        on_tick(swing, ship, enemies, hits_on(swing, enemies, ship));
    }
}

template <class T>
Hits<T> hits_in(const Fight<T>& fight, double hertz, bool jitter = false) {
    Hits<T> all;
    fight_out(fight, hertz, jitter, [&](auto&, auto&, auto&, const Hits<T>& hits) {
        for (const auto& hit : hits) all.push_back(hit);
    });
    return all;
}

/// Where a blade points at a time, and whether the swing has turned through its arc by then.
template <class T>
std::pair<long double, bool> true_angle(const Fight<T>& fight, int blade, long double time) {
    using test::wide;
    const auto& weapon = fight.weapon;
    const bool whips = weapon.ramp == thwack::Ramp::whip;
    const long double arc = weapon.arc ? wide(*weapon.arc) : 1.061125L * test::full_turn;
    const long double lifetime = arc / std::abs(wide(weapon.orbit_speed)) / (whips ? 0.81625L : 1);
    long double life = (time + (wide(fight.haste) - 1) * std::max(time - wide(fight.haste_at), 0.0L)) / lifetime;
    const bool over = !weapon.loop && life > 1;
    if (over) life = 1;
    if (whips) life = life < 0.7L ? 0.3L * life + 0.30625L * std::pow(life / 0.7L, 1.6L) : life - 0.18375L;
    const long double start = wide(fight.aim) + test::full_turn * blade / weapon.blade_steps.begin()->blades;
    return {start + wide(weapon.orbit_speed) * lifetime * life, over};
}

/// How far a circle at (x, y) from the pivot is from a blade that points at `angle`. It is not positive if they touch.
template <class T>
long double true_gap(const thwack::BasicOrbitWeapon<T>& weapon, long double angle, long double x, long double y,
                     long double radius) {
    using test::wide;
    const long double distance = std::hypot(x, y);
    const long double outer = wide(weapon.orbit_radius);
    const long double inner = wide(weapon.inner_radius);
    const long double size = wide(weapon.blade_size) + radius;
    if (weapon.blade == thwack::Blade::orb)
        return std::hypot(x - outer * std::cos(angle), y - outer * std::sin(angle)) - size;

    const long double off = std::abs(std::remainder(std::atan2(y, x) - angle, test::full_turn));
    if (weapon.blade == thwack::Blade::spoke) {
        return std::max({distance - outer - wide(weapon.tip_extension) - size, inner - radius - distance,
                         distance * std::sin(off) - size, -distance * std::cos(off)});
    }
    const long double outside = std::max(off - wide(weapon.width) / 2, 0.0L);
    const long double along = distance * std::cos(outside);
    return std::hypot(along - std::clamp(along, inner, outer), distance * std::sin(outside)) - size;
}

/// Each run of 12 seeds has every blade with every ramp, once and in a loop.
template <class T>
Fight<T> random_fight(std::uint64_t seed, thwack::Timing timing, std::size_t enemies) {
    test::Dice dice(seed);
    Fight<T> fight{.weapon = {.timing = timing}, .aim = dice.between(-7, 7)};
    auto& weapon = fight.weapon;
    weapon.blade = static_cast<thwack::Blade>(seed % 3);
    weapon.ramp = static_cast<thwack::Ramp>(seed / 3 % 2);
    weapon.loop = seed / 6 % 2 == 1;
    weapon.orbit_radius = dice.between<T>(10, 150);
    weapon.orbit_speed = dice.scale<T>(2, 30) * (dice.one_in(2) ? 1 : -1);
    weapon.blade_size = dice.one_in(4) ? 0 : dice.between<T>(0, 20);
    weapon.contact_cooldown = dice.scale<T>(0.02, 0.4);
    weapon.blade_steps = {{1, 1 + static_cast<int>(dice.below(3))}};
    weapon.inner_radius = dice.one_in(4) ? 0 : weapon.orbit_radius * std::min(dice.between<T>(0, 1.2), T{1});
    weapon.width = dice.one_in(8) ? 0 : dice.between<T>(0, 7);
    if (!dice.one_in(4)) weapon.arc = dice.scale<T>(1, 20);
    if (dice.one_in(2)) fight.haste_at = dice.between(0, 0.6);
    fight.haste = dice.one_in(4) ? 0 : dice.scale(0.2, 4);

    // Each enemy passes the blades, or the pivot, at some moment.
    fight.ship = {
        .id = thwack::no_id, .position = dice.in_square<T>(100), .velocity = dice.in_square<T>(dice.scale(1, 1000))};
    for (std::uint64_t id = 0; id < enemies; ++id) {
        Enemy<T> enemy{.id = id, .radius = dice.scale<T>(0.1, 60), .velocity = dice.in_square<T>(dice.scale(1, 1000))};
        const T meeting = dice.between<T>(0, 0.7);
        enemy.position = fight.ship.position + (fight.ship.velocity - enemy.velocity) * meeting +
                         dice.in_square<T>(dice.one_in(4) ? 20 : static_cast<double>(weapon.orbit_radius));
        fight.enemies.push_back(enemy);
    }
    return fight;
}

} // namespace arena
