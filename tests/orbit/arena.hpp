// A game's enemy, and ways to gather a swing's hits on it.
#pragma once

#include "support/spec_wedge.hpp"
#include "support/test.hpp"
#include "thwack/orbit.hpp"

#include <numbers>
#include <vector>

namespace arena {

inline constexpr double half_turn = std::numbers::pi;

template <class T>
struct Enemy {
    std::uint64_t id = 0;
    thwack::Vec2<T> position{0, 0};
    T radius = 10;
    thwack::Vec2<T> velocity{0, 0};
    T spawn_age = static_cast<T>(2e38);
    bool alive = true, lag_frozen = false, dying = false;
};

template <class T>
using Enemies = std::vector<Enemy<T>>;

template <class T>
using Hits = std::vector<thwack::BasicBladeHit<T>>;

/// The latest tick's hits.
template <class T, class Range, class Ship = thwack::Vec2<T>>
Hits<T> hits_on(thwack::BasicSwing<T>& swing, Range&& enemies, const Ship& ship = {0, 0}) {
    Hits<T> hits;
    const std::size_t count = thwack::strike(swing, ship, enemies, [&](const auto& hit) { hits.push_back(hit); });
    if (count != hits.size()) FAIL("strike returned " << count << " for " << hits.size() << " hits");
    return hits;
}

/// The hits of all the rest of a swing, about the origin.
template <class T>
Hits<T> play_out(thwack::BasicSwing<T>& swing, const Enemies<T>& enemies, double dt) {
    Hits<T> hits;
    while (!thwack::is_finished(swing)) {
        thwack::advance(swing, dt);
        for (const auto& hit : hits_on(swing, enemies)) hits.push_back(hit);
    }
    return hits;
}

template <class T>
Enemies<T> crowd(test::Dice& dice, std::size_t count) {
    Enemies<T> enemies;
    while (enemies.size() < count) enemies.push_back({dice.bits(), dice.in_square<T>(200), dice.scale<T>(1, 60)});
    return enemies;
}

inline thwack::OrbitWeapon timed(thwack::OrbitWeapon weapon, thwack::Timing timing) {
    weapon.timing = timing;
    return weapon;
}

inline constexpr std::array timings{thwack::Timing::per_tick, thwack::Timing::continuous};

} // namespace arena
