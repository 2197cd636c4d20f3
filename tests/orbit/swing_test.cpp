#include "orbit/arena.hpp"

#include <climits>

namespace swing_test {

using namespace arena;
using namespace thwack;

TEMPLATE_TEST_CASE("a blade speeds up from 30 % over 70 % of its life", "[orbit][spec]", float, double) {
    using T = TestType;
    CHECK(speed_multiplier<T>(0) == about(0.3));
    CHECK(speed_multiplier(T(0.35)) == about(0.761828));
    CHECK(speed_multiplier(T(0.7)) == about(1));
    CHECK(speed_multiplier<T>(1) == 1);
    CHECK(ramp_integral<T>(0) == 0);
    CHECK(ramp_integral(T(0.35)) == about(0.206025));
    CHECK(ramp_integral<T>(1) == about(0.81625));
    CHECK(angle_turned<T>(1) == about(1.061125 * 2 * half_turn));
}

TEST_CASE("the ramp matches the spec's power curve to rounding", "[orbit][property]") {
    for (std::uint64_t seed = 0; seed < test::trials(2000, 1'000'000); ++seed) {
        CAPTURE(seed);
        test::Dice dice(seed);
        const double life = dice.one_in(2) ? dice.between(0, 0.7) : dice.scale(1e-320, 0.7);
        REQUIRE(speed_multiplier(life) == about(0.3 + 0.7 * std::pow(life / 0.7, 0.6), 1e-15));
        REQUIRE(ramp_integral(life) == about(0.3 * life + 0.30625 * std::pow(life / 0.7, 1.6), 1e-15));
    }
}

TEMPLATE_TEST_CASE("a swing lasts 1.3 turns at full speed, and fades at the end", "[orbit][spec]", float, double) {
    using T = TestType;
    CHECK(swing_lifetime<T>(4) == about(2.042035));
    CHECK(swing_lifetime<T>(-5) == about(1.633628));
    CHECK(phase_alpha<T>(0) == 1);
    CHECK(phase_alpha(T(0.85)) == about(1));
    CHECK(phase_alpha(T(0.925)) == about(0.5));
    CHECK(phase_alpha<T>(1) == 0);
    CHECK(phase_alpha<T>(2) == 0);
}

TEMPLATE_TEST_CASE("a spark is on the enemy's bearing, no further than the tip", "[orbit][spec]", float, double) {
    CHECK(close_to(spark_point<TestType>({0, 0}, {0, 200}, 190), {0, 190}));
    CHECK(close_to(spark_point<TestType>({1, 2}, {31, 42}, 190), {31, 42}));
    CHECK(close_to(spark_point<TestType>({1, 2}, {31, 42}, 5), {4, 6}));
    CHECK(close_to(spark_point<TestType>({0, 0}, {0, 0.5}, 0.25), {0, 0.25}));
    CHECK(close_to(spark_point<TestType>({1, 2}, {1, 2}, 0), {1, 2}));
}

TEST_CASE("the presets are the spec's two weapons", "[orbit][spec]") {
    CHECK(weapons::sweep == OrbitWeapon{190, 4, 3, 0.18F, 20, {{1, 1}}, Timing::per_tick});
    CHECK(weapons::fire_ring ==
          OrbitWeapon{130, 5, 8, 0.18F, 20, {{1, 3}, {5, 4}, {10, 5}, {15, 6}, {20, 8}}, Timing::per_tick});
}

TEST_CASE("the level sets the number of blades and nothing else", "[orbit][spec]") {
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

TEST_CASE("an invalid weapon has no blades", "[orbit]") {
    CHECK(blade_count(OrbitWeapon{.orbit_speed = 0}, 1) == 0);
}

TEST_CASE("the slowest blade still turns anticlockwise, and stops at its lifetime", "[orbit][spec]") {
    Swing swing = fire(OrbitWeapon{.orbit_speed = 0.01F});
    swing.age = 1.5 * swing_lifetime(0.01);
    CHECK(blade_angle(swing, 0) == about(1.061125 * 2 * half_turn));
}

TEMPLATE_TEST_CASE("blades start evenly spaced from the aim", "[orbit][spec]", float, double) {
    const BasicSwing<TestType> swing = fire<TestType>(weapons::fire_ring, 5, half_turn / 2);
    REQUIRE(blade_count(swing) == 4);
    for (int k = 0; k < 4; ++k) CHECK(blade_angle(swing, k) == about(half_turn / 2 * (k + 1)));
    CHECK(close_to(blade_tip(swing, {10, 20}, 0), {10, 150}));
    CHECK(close_to(blade_tip(swing, Enemy<TestType>{0, {10, 20}}, 1), {-120, 20}));
    CHECK(blade_start<TestType>(1, 1, 3) == about(3.094395));

    const auto wound_up = fire<TestType>(weapons::fire_ring, 5, 1e30);
    CHECK(blade_angle(wound_up, 1) - blade_angle(wound_up, 0) == about(half_turn / 2));
}

TEMPLATE_TEST_CASE("the first tick sweeps one tick's angle", "[orbit][spec]", float, double) {
    auto swing = fire<TestType>(weapons::sweep, 1, 2);
    advance(swing, 1.0 / 60);
    const BasicWedge<TestType> wedge = blade_wedge(swing, {7, 8}, 0);
    CHECK(close_to(wedge.pivot, {7, 8}));
    CHECK(wedge.reach == 213);
    CHECK(wedge.start == about(2));
    CHECK(wedge.sweep == about(0.022018, 1e-6));
    CHECK(wedge.blade_size == 3);
}

TEMPLATE_TEST_CASE("a swing turns 1.061125 times at any frame rate, either way", "[orbit][spec]", float, double) {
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

TEST_CASE("a swing's life is its age over its lifetime", "[orbit]") {
    Swing swing = fire(weapons::sweep);
    CHECK(swing_life(swing) == 0);
    advance(swing, 1);
    CHECK(swing_life(swing) == about(1 / 2.042035));
}

TEMPLATE_TEST_CASE("an invalid weapon fires a finished swing, and both say why", "[orbit]", float, double) {
    using T = TestType;
    using Weapon = BasicOrbitWeapon<T>;
    BladeSteps too_many;
    for (int level = 0; level < 33; ++level) too_many.push_back({level, 1});
    const std::vector<std::pair<Weapon, std::string_view>> cases{
        {{.orbit_radius = -1}, "orbit_radius is negative"},
        {{.orbit_speed = 0}, "orbit_speed is zero"},
        {{.orbit_speed = test::infinity<T>}, "orbit_speed is NaN, infinite"},
        {{.blade_size = test::nan<T>}, "blade_size is NaN"},
        {{.contact_cooldown = -1}, "contact_cooldown is negative"},
        {{.tip_extension = -1}, "tip_extension is negative"},
        {{.orbit_radius = T(3e38), .blade_size = T(3e38)}, "orbit_radius + tip_extension + blade_size is"},
        {{.timing = static_cast<Timing>(2)}, "timing is"},
        {{.blade_steps = {}}, "blade_steps"},
        {{.blade_steps = {{1, 1}, {9, 0}}}, "blade_steps"},
        {{.blade_steps = {{1, max_blades + 1}}}, "blade_steps"},
        {{.blade_steps = too_many}, "blade_steps"}};
    for (const auto& [weapon, reason] : cases) {
        CAPTURE(reason);
        BasicSwing<T> swing = fire(weapon, 1, 0);
        CHECK(why_invalid(weapon).value_or("").starts_with(reason));
        CHECK(why_invalid(swing).value_or("").find(reason) != std::string_view::npos);
        CHECK(is_finished(swing));
        CHECK(blade_count(swing) == 0);
        advance(swing, 0.1);
        CHECK(hits_on(swing, Enemies<T>(1)).empty());
        CHECK_FALSE(in_wedge(blade_wedge(swing, {0, 0}, 0), Enemy<T>{}));
        CHECK(blade_angle(swing, 0) == 0);
        CHECK(close_to(blade_tip(swing, {1, 2}, 0), {1, 2}));
    }
    CHECK(is_finished(BasicSwing<T>{}));
    CHECK(why_invalid(fire(Weapon{}, 1, test::nan<T>)).value_or("").starts_with("aim is NaN"));
    CHECK_FALSE(why_invalid(fire(Weapon{0, 1, 0, 0, 0, {{1, max_blades}}}, 1, 0)));
}

TEMPLATE_TEST_CASE("an invalid dt spoils one tick and not the swing", "[orbit]", float, double) {
    for (const double dt : {test::nan<double>, test::infinity<double>, -0.5}) {
        auto swing = fire<TestType>(weapons::sweep, 1, 0);
        auto clean = swing;
        advance(swing, dt);
        CHECK(why_invalid(swing).value_or("").starts_with("dt"));
        CHECK_FALSE(is_finished(swing));
        CHECK(hits_on(swing, Enemies<TestType>(1)).empty());
        advance(swing, 0.1);
        advance(clean, 0.1);
        CHECK(swing == clean);
    }
}

} // namespace swing_test
