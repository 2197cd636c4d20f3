// The orbit spec: the swept-arc hitbox of a blade that swings round a ship. One test for each formula, in the spec's
// order. tests/orbit/ and tests/geometry/wedge_test.cpp have the edge cases and the property tests.
#include "orbit/arena.hpp"

#include <array>
#include <climits>

namespace orbit_spec {

using namespace arena;
using namespace thwack;
using test::polar;

/// A wedge about the origin, with the reach of `weapons::sweep`.
template <class T>
BasicWedge<T> slice(double start, double sweep, double blade_size = 0) {
    return {{0, 0}, 213, static_cast<T>(start), static_cast<T>(sweep), static_cast<T>(blade_size)};
}

template <class T>
bool hits_bearing(const BasicWedge<T>& wedge, double bearing, double distance = 100, double radius = 0) {
    return in_wedge(wedge, {polar<T>(bearing, distance), static_cast<T>(radius)});
}

// The hitbox: the wedge that a blade swept in one tick.

TEMPLATE_TEST_CASE("orbit: hit_reach is orbit radius + tip extension + blade size", "[spec][orbit]", float, double) {
    CHECK(hit_reach<TestType>(190, 3) == 213);
    CHECK(hit_reach<TestType>(130, 8) == 158);
    CHECK(hit_reach<TestType>(130, 8, 0.5F) == about(138.5));
    STATIC_REQUIRE(std::is_same_v<decltype(hit_reach(190, TestType{3})), TestType>);
}

TEMPLATE_TEST_CASE("orbit: sweep_delta is (now - previous) mod 2 pi", "[spec][orbit]", float, double) {
    using T = TestType;
    CHECK(sweep_delta(T(6.2), T(0.1)) == about(0.183185));
    CHECK(sweep_delta<T>(1, 1) == 0);
    CHECK(sweep_delta<T>(-20, 20) == about(2.300888));
}

TEMPLATE_TEST_CASE("orbit: swept_wedge starts at the previous angle mod 2 pi", "[spec][orbit]", float, double) {
    using T = TestType;
    const BasicWedge<T> wedge = swept_wedge(Vec2<T>{5, 6}, 190, 3, 6.2 - 4 * half_turn, 0.1);
    CHECK(close_to(wedge.pivot, {5, 6}));
    CHECK(wedge.reach == 213);
    CHECK(wedge.start == about(6.2));
    CHECK(wedge.sweep == about(0.183185));
    CHECK(wedge.blade_size == 3);
    CHECK(swept_wedge<T>({0, 0}, 190, 3, 0, 1, 7).reach == 200);
}

TEMPLATE_TEST_CASE("orbit: angular_tolerance is asin(min(1, (radius + blade size) / distance))", "[spec][orbit]", float,
                   double) {
    CHECK(angular_tolerance<TestType>(10, 3, 100) == about(0.130369));
    CHECK(angular_tolerance<TestType>(50, 3, 20) == about(half_turn / 2));
    CHECK(angular_tolerance<TestType>(0, 0, 0) == about(half_turn / 2));
    CHECK(angular_tolerance<TestType>(0, 0, 5) == 0);
}

TEMPLATE_TEST_CASE("orbit: in_wedge needs distance - radius <= reach, and has no inner limit", "[spec][orbit]", float,
                   double) {
    const auto wedge = slice<TestType>(0, 0.1, 3);
    CHECK(hits_bearing(wedge, 0, 223, 10));
    CHECK_FALSE(hits_bearing(wedge, 0, 223.1, 10));
    CHECK(hits_bearing(wedge, 0.05, 0.001));
    CHECK(hits_bearing(slice<TestType>(2, 0), 0, 0));
    CHECK(in_wedge(BasicWedge<TestType>{}, BasicCircle<TestType>{}));
}

TEMPLATE_TEST_CASE("orbit: in_wedge needs a bearing within the tolerance of the sweep", "[spec][orbit]", float,
                   double) {
    const auto wedge = slice<TestType>(1, 0.5, 3);
    CHECK(hits_bearing(wedge, 1 - 0.1303, 100, 10));
    CHECK(hits_bearing(wedge, 1.5 + 0.1303, 100, 10));
    CHECK_FALSE(hits_bearing(wedge, 1 - 0.1304, 100, 10));
    CHECK_FALSE(hits_bearing(wedge, 1.5 + 0.1304, 100, 10));

    // An enemy over the pivot is hit only within a right angle.
    CHECK(hits_bearing(wedge, 1.5 + 1.57, 20, 50));
    CHECK_FALSE(hits_bearing(wedge, 1.5 + 1.58, 20, 50));
    CHECK_FALSE(in_wedge(slice<TestType>(0, 0), {{-20, 0}, 50}));
}

TEMPLATE_TEST_CASE("orbit: in_wedge includes both ends of the sweep", "[spec][orbit]", float, double) {
    for (int first = -32; first <= 32; ++first) {
        for (int width = -31; width <= 31; ++width) {
            CAPTURE(first, width);
            const auto wedge = slice<TestType>(first * half_turn / 16, width * half_turn / 16);
            REQUIRE(hits_bearing(wedge, first * half_turn / 16));
            REQUIRE(hits_bearing(wedge, (first + width) * half_turn / 16));
        }
    }
}

TEMPLATE_TEST_CASE("orbit: a sweep may cross zero, run clockwise or be a whole turn", "[spec][orbit]", float, double) {
    CHECK(hits_bearing(slice<TestType>(6.2, 0.2), 0.05));
    CHECK(hits_bearing(slice<TestType>(0.1, -0.2), 0));
    CHECK_FALSE(hits_bearing(slice<TestType>(0.1, -0.2), half_turn));
    CHECK_FALSE(hits_bearing(slice<TestType>(1, 6.28), 0.999));
    for (const double sweep : {2 * half_turn, -2 * half_turn, 6.5, 1e30}) {
        for (int degrees = 0; degrees < 360; ++degrees) {
            REQUIRE(hits_bearing(slice<TestType>(1, sweep), 1 + degrees * half_turn / 180));
        }
    }
}

TEMPLATE_TEST_CASE("orbit: the first tick sweeps one tick's angle", "[spec][orbit]", float, double) {
    auto swing = fire<TestType>(weapons::sweep, 1, 2);
    advance(swing, 1.0 / 60);
    const BasicWedge<TestType> wedge = blade_wedge(swing, {7, 8}, 0);
    CHECK(close_to(wedge.pivot, {7, 8}));
    CHECK(wedge.reach == 213);
    CHECK(wedge.start == about(2));
    CHECK(wedge.sweep == about(0.022018, 1e-6));
    CHECK(wedge.blade_size == 3);
}

TEMPLATE_TEST_CASE("orbit: a reused swing keeps no angle or cooldown from the last one", "[spec][orbit]", float,
                   double) {
    auto swing = fire<TestType>(weapons::sweep, 1, 0);
    play_out(swing, {{1, {0, 0}}}, 1.0 / 60);
    refire(swing, weapons::sweep, 1, 0);
    CHECK(swing == fire<TestType>(weapons::sweep, 1, 0));
    advance(swing, 1.0 / 60);
    CHECK(hits_on(swing, Enemies<TestType>{{2, {-100, 0}}}).empty());
    CHECK(hits_on(swing, Enemies<TestType>{{1, {0, 0}}}).size() == 1);
}

// The swing: its speed, fade and lifetime.

TEMPLATE_TEST_CASE("orbit: speed_multiplier is 0.3 + 0.7 x min(1, life / 0.7)^0.6", "[spec][orbit]", float, double) {
    using T = TestType;
    CHECK(speed_multiplier<T>(0) == about(0.3));
    CHECK(speed_multiplier(T(0.35)) == about(0.761828));
    CHECK(speed_multiplier(T(0.7)) == about(1));
    CHECK(speed_multiplier<T>(1) == 1);
}

TEMPLATE_TEST_CASE("orbit: phase_alpha falls from 1 to 0 over the last 15 % of life", "[spec][orbit]", float, double) {
    using T = TestType;
    CHECK(phase_alpha<T>(0) == 1);
    CHECK(phase_alpha(T(0.85)) == about(1));
    CHECK(phase_alpha(T(0.925)) == about(0.5));
    CHECK(phase_alpha<T>(1) == 0);
    CHECK(phase_alpha<T>(2) == 0);
}

TEMPLATE_TEST_CASE("orbit: ramp_integral is 0.81625 over a whole life", "[spec][orbit]", float, double) {
    using T = TestType;
    CHECK(ramp_integral<T>(0) == 0);
    CHECK(ramp_integral(T(0.35)) == about(0.206025));
    CHECK(ramp_integral<T>(1) == about(0.81625));
}

TEMPLATE_TEST_CASE("orbit: swing_lifetime is 1.3 x 2 pi / orbit speed", "[spec][orbit]", float, double) {
    using T = TestType;
    CHECK(swing_lifetime<T>(4) == about(2.042035));
    CHECK(swing_lifetime<T>(-5) == about(1.633628));
}

TEMPLATE_TEST_CASE("orbit: angle_turned is 1.061125 turns over a whole life", "[spec][orbit]", float, double) {
    using T = TestType;
    CHECK(angle_turned<T>(1) == about(1.061125 * 2 * half_turn));
}

TEMPLATE_TEST_CASE("orbit: a swing turns 1.061125 times at any frame rate, either way", "[spec][orbit]", float,
                   double) {
    for (const double hertz : {0.1, 3.0, 60.0, 1000.0}) {
        for (const int way : {1, -1}) {
            OrbitWeapon weapon = weapons::sweep;
            weapon.orbit_speed *= static_cast<float>(way);
            auto swing = fire<TestType>(weapon, 1, 0);
            double swept = 0;
            int ticks = 0;
            for (; !is_finished(swing); ++ticks) {
                advance(swing, 1 / hertz);
                swept += static_cast<double>(blade_wedge(swing, {0, 0}, 0).sweep);
            }
            CHECK(ticks == static_cast<int>(std::ceil(2.042035 * hertz)));
            CHECK(swing.age == about(2.042035));
            CHECK(swing_life(swing) == 1);
            CHECK(swept == about(way * 1.061125 * 2 * half_turn));
            CHECK(blade_angle(swing, 0) == about(swept));
        }
    }
}

TEMPLATE_TEST_CASE("orbit: blades start evenly spaced from the aim", "[spec][orbit]", float, double) {
    const BasicSwing<TestType> swing = fire<TestType>(weapons::fire_ring, 5, half_turn / 2);
    REQUIRE(blade_count(swing) == 4);
    for (int k = 0; k < 4; ++k) CHECK(blade_angle(swing, k) == about(half_turn / 2 * (k + 1)));
    CHECK(close_to(blade_tip(swing, {10, 20}, 0), {10, 150}));
    CHECK(close_to(blade_tip(swing, Enemy<TestType>{0, {10, 20}}, 1), {-120, 20}));
    CHECK(blade_start<TestType>(1, 1, 3) == about(3.094395));

    const auto wound_up = fire<TestType>(weapons::fire_ring, 5, 1e30);
    CHECK(blade_angle(wound_up, 1) - blade_angle(wound_up, 0) == about(half_turn / 2));
}

TEMPLATE_TEST_CASE("orbit: a faded blade still hits, until its lifetime is over", "[spec][orbit]", float, double) {
    for (const Timing timing : timings) {
        auto swing = fire<TestType>(timed(weapons::sweep, timing), 1, 0);
        advance(swing, 2);
        advance(swing, 1);
        REQUIRE(is_finished(swing));
        const Enemies<TestType> enemies{{1, polar<TestType>(0.38, 100), 0}, {2, polar<TestType>(0.42, 100), 0}};
        const auto hits = hits_on(swing, enemies);
        REQUIRE(hits.size() == 1);
        CHECK(hits[0].id == 1);
        advance(swing, 0);
        CHECK(hits_on(swing, Enemies<TestType>(1)).empty());
    }
}

// Hits: cooldowns, skipped enemies and sparks.

TEST_CASE("orbit: is_cooling is age - last hit < contact cooldown", "[spec][orbit]") {
    CHECK(is_cooling(1.179999, 1, 0.18));
    CHECK_FALSE(is_cooling(1.1799999, 1, 0.18));
    CHECK_FALSE(is_cooling(1, 1, 0));
}

TEMPLATE_TEST_CASE("orbit: at 50 Hz each blade hits again after exactly 9 ticks", "[spec][orbit]", float, double) {
    for (const double dt : {0.02, static_cast<double>(0.02F)}) {
        auto swing = fire<TestType>(timed(weapons::fire_ring, Timing::per_tick), 1, 0);
        const auto hits = play_out(swing, {{1, {0, 0}}}, dt);
        REQUIRE(hits.size() == 27);
        for (std::size_t i = 0; i < hits.size(); ++i) {
            const std::size_t tick = 1 + 9 * (i / 3);
            CHECK(hits[i].blade == static_cast<int>(i % 3));
            CHECK(hits[i].time == about(0.02 * static_cast<double>(tick)));
        }
    }
}

TEMPLATE_TEST_CASE("orbit: cooldowns follow ids through reordering and across lists", "[spec][orbit]", float, double) {
    for (const Timing timing : timings) {
        auto swing = fire<TestType>(timed(weapons::sweep, timing), 1, 0);
        advance(swing, 0.01);
        CHECK(hits_on(swing, Enemies<TestType>{{1}, {2}, {2}}).size() == 2);
        CHECK(hits_on(swing, Enemies<TestType>{{3}, {1}}).size() == 1);
        advance(swing, 0.01);
        const auto hits = hits_on(swing, Enemies<TestType>{{3}, {4}, {2}, {1}});
        REQUIRE(hits.size() == 1);
        CHECK(hits[0].id == 4);
    }
}

TEMPLATE_TEST_CASE("orbit: dead, frozen, dying and newly spawned enemies are skipped", "[spec][orbit]", float, double) {
    using T = TestType;
    for (const Timing timing : timings) {
        auto swing = fire<T>(timed(weapons::sweep, timing), 1, 0);
        advance(swing, 0.01);
        const auto hits = hits_on(swing, Enemies<T>{{.id = 1, .alive = false},
                                                    {.id = 2, .lag_frozen = true},
                                                    {.id = 3, .dying = true},
                                                    {.id = 4, .spawn_age = T(0.1499)},
                                                    {.id = 5, .spawn_age = T(0.15)}});
        REQUIRE(hits.size() == 1);
        CHECK(hits[0].id == 5);
    }
}

TEMPLATE_TEST_CASE("orbit: spark_point is on the enemy's bearing, at min(distance, orbit radius)", "[spec][orbit]",
                   float, double) {
    CHECK(close_to(spark_point<TestType>({0, 0}, {0, 200}, 190), {0, 190}));
    CHECK(close_to(spark_point<TestType>({1, 2}, {31, 42}, 190), {31, 42}));
    CHECK(close_to(spark_point<TestType>({1, 2}, {31, 42}, 5), {4, 6}));
    CHECK(close_to(spark_point<TestType>({0, 0}, {0, 0.5}, 0.25), {0, 0.25}));
    CHECK(close_to(spark_point<TestType>({1, 2}, {1, 2}, 0), {1, 2}));
}

TEMPLATE_TEST_CASE("orbit: under per-tick timing, a blade hits what is in its wedge as the tick ends", "[spec][orbit]",
                   float, double) {
    auto swing = fire<TestType>(timed(weapons::sweep, Timing::per_tick));
    advance(swing, 1.0 / 60);
    const auto hits = hits_on(swing, Enemies<TestType>{{1, {100, -25}, 5, {0, -3000}}, {2, {223, 0}, 10, {-9000, 0}}});
    REQUIRE(hits.size() == 1);
    CHECK((hits[0].id == 2 && hits[0].time == 1.0 / 60));
}

// The weapons.

TEST_CASE("orbit: sweep and fire_ring have the listed radius, speed, size and cooldown", "[spec][orbit]") {
    CHECK(weapons::sweep == OrbitWeapon{190, 4, 3, 0.18F, 20, {{1, 1}}});
    CHECK(weapons::fire_ring == OrbitWeapon{130, 5, 8, 0.18F, 20, {{1, 3}, {5, 4}, {10, 5}, {15, 6}, {20, 8}}});
}

TEST_CASE("orbit: blade_count follows the level, which changes nothing else", "[spec][orbit]") {
    const std::array<std::array<int, 2>, 9> counts{
        {{INT_MIN, 3}, {0, 3}, {4, 3}, {5, 4}, {9, 4}, {10, 5}, {19, 6}, {20, 8}, {99, 8}}};
    OrbitWeapon shuffled;
    shuffled.blade_steps = {{15, 6}, {20, 8}, {1, 3}, {10, 5}, {5, 4}};
    for (const auto& [level, blades] : counts) {
        CHECK(blade_count(weapons::fire_ring, level) == blades);
        CHECK(blade_count(shuffled, level) == blades);
        CHECK(blade_count(weapons::sweep, level) == 1);

        Swing expected = fire(weapons::fire_ring, 1, 0.5);
        expected.blades = blades;
        CHECK(fire(weapons::fire_ring, level, 0.5) == expected);
    }
    CHECK(blade_count(weapons::fire_ring, std::uint64_t{1} << 63U) == 8);
}

TEMPLATE_TEST_CASE("orbit: a shield's arc is a sector with a hole, and touching it is a hit", "[spec][orbit]", float,
                   double) {
    using T = TestType;
    const BasicSector<T> arc{{0, 0}, 40, 50, 0, std::numbers::pi_v<T> / 2};
    CHECK(overlaps(arc, {{27, 36}, 0}));
    CHECK(overlaps(arc, {{18, 24}, 10}));
    CHECK_FALSE(overlaps(arc, {{18, 24}, T(9.99)}));
    CHECK(overlaps(arc, {{36, 48}, 10}));
    CHECK_FALSE(overlaps(arc, {{36, 48}, T(9.99)}));
    CHECK(overlaps(arc, {{0, 0}, 40}));
    CHECK_FALSE(overlaps(arc, {{0, 0}, 39}));
    CHECK_FALSE(overlaps(arc, {{-27, -36}, 10}));
}

} // namespace orbit_spec
