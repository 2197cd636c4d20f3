// Arcs, ramps, loops and speed scales.
#include "orbit/arena.hpp"

namespace motion_test {

using namespace arena;
using namespace thwack;

template <class T>
double run_to_end(BasicSwing<T>& swing, double dt) {
    while (!is_finished(swing)) advance(swing, dt);
    return swing.age;
}

TEMPLATE_TEST_CASE("a swing turns exactly its arc, at any frame rate", "[orbit]", float, double) {
    using T = TestType;
    const auto arc = static_cast<T>(2 * half_turn / 3);
    for (const double hertz : {1, 30, 60, 144}) {
        auto whip = fire(BasicOrbitWeapon<T>{.orbit_speed = 10, .arc = arc}, 1, 1);
        CHECK(run_to_end(whip, 1 / hertz) == about(0.256587, 1e-6));
        CHECK(blade_angle(whip, 0) == about(3.094395, 1e-6));
        auto steady = fire(BasicOrbitWeapon<T>{.orbit_speed = -10, .arc = arc, .ramp = Ramp::none});
        CHECK(run_to_end(steady, 1 / hertz) == about(0.209440, 1e-6));
        CHECK(blade_angle(steady, 0) == -arc);
    }
    auto whole = fire(BasicOrbitWeapon<T>{.ramp = Ramp::none});
    CHECK(run_to_end(whole, 0.1) == about(1.061125 * 2 * half_turn / 4));
}

TEMPLATE_TEST_CASE("a loop never finishes or fades, and its angle is wrapped", "[orbit]", float, double) {
    using T = TestType;
    auto saw = fire(BasicOrbitWeapon<T>{.ramp = Ramp::none, .loop = true});
    advance(saw, 10);
    CHECK(blade_angle(saw, 0) == about(2.300888));
    advance(saw, 86'390);
    CHECK(blade_angle(saw, 0) == about(static_cast<double>(std::fmod(4 * 86'400.0L, test::full_turn)), 1e-6));
    for (int i = 0; i < 3; ++i) advance(saw, 3e38);
    CHECK((!is_finished(saw) && swing_life(saw) == 0));

    auto backward = fire(BasicOrbitWeapon<T>{.orbit_speed = -4, .ramp = Ramp::none, .loop = true});
    advance(backward, 1e-20);
    CHECK(blade_angle(backward, 0) == 0);
    advance(backward, 0.25);
    CHECK(blade_angle(backward, 0) == about(2 * half_turn - 1));
}

TEMPLATE_TEST_CASE("a looping whip ramps up once, and its cooldowns outlast a lap", "[orbit]", float, double) {
    using T = TestType;
    auto once = fire<T>(weapons::sweep);
    auto loop = fire(BasicOrbitWeapon<T>{.contact_cooldown = 100, .loop = true});
    advance(once, 1);
    advance(loop, 1);
    CHECK(blade_angle(loop, 0) == blade_angle(once, 0));
    const Enemies<T> enemies{{1, {0, 100}}};
    std::size_t hits = hits_on(loop, enemies).size();
    for (int tick = 0; tick < 40; ++tick) {
        advance(loop, 0.5);
        hits += hits_on(loop, enemies).size();
        if (tick > 0) CHECK(blade_wedge(loop, {0, 0}, 0).sweep == about(2));
    }
    CHECK(hits == 1);
}

TEST_CASE("a loop's memory does not grow from lap to lap", "[orbit]") {
    for (const Timing timing : timings) {
        Swing ring = fire(timed(weapons::orbit_ring, timing));
        std::size_t hits = 0;
        std::size_t most = 0;
        for (std::uint64_t id = 0; id < 1000; ++id) {
            advance(ring, 0.1);
            hits += hits_on(ring, Enemies<float>{{id, {0, 0}, 200}}).size();
            most = std::max(most, ring.cooldowns.size());
        }
        CHECK((hits == 6000 && most <= 24));
    }
}

TEMPLATE_TEST_CASE("a speed scale starts with the next tick, and the blades do not jump", "[orbit]", float, double) {
    using T = TestType;
    auto swing = fire<T>(weapons::sweep);
    set_speed_scale(swing, 1.5);
    CHECK(run_to_end(swing, 0.01) == about(1.361357, 1e-6));
    CHECK(blade_angle(swing, 0) == about(1.061125 * 2 * half_turn));
    set_speed_scale(swing, 0);
    advance(swing, 1);
    CHECK(is_finished(swing));

    refire(swing, weapons::sweep);
    CHECK(swing == fire<T>(weapons::sweep));
    auto plain = swing;
    advance(swing, 0.5);
    const auto wedge = blade_wedge(swing, {0, 0}, 0);
    set_speed_scale(swing, 3);
    CHECK(blade_wedge(swing, {0, 0}, 0) == wedge);
    advance(swing, 0.25);
    advance(plain, 1.25);
    CHECK(swing.age == 0.75);
    CHECK(blade_wedge(swing, {0, 0}, 0).start == about(static_cast<double>(wedge.sweep)));
    CHECK(blade_angle(swing, 0) == blade_angle(plain, 0));
    CHECK(swing_life(swing) == swing_life(plain));

    const auto before = swing;
    for (const double bad : {-1.0, test::nan<double>, test::infinity<double>}) set_speed_scale(swing, bad);
    CHECK(swing == before);
}

TEMPLATE_TEST_CASE("blades that are held still go on hitting, once a cooldown", "[orbit]", float, double) {
    using T = TestType;
    for (const Timing timing : timings) {
        auto swing = fire(BasicOrbitWeapon<T>{.contact_cooldown = 0.25, .timing = timing});
        advance(swing, 0.5);
        const T angle = blade_angle(swing, 0);
        const Enemies<T> enemies{{1, blade_tip(swing, {0, 0}, 0)}, {2, {-100, 0}}};
        set_speed_scale(swing, 0);
        std::size_t hits = 0;
        for (int tick = 0; tick < 79; ++tick) {
            advance(swing, 0.125);
            hits += hits_on(swing, enemies).size();
        }
        CHECK((hits == 40 && blade_angle(swing, 0) == angle && !is_finished(swing)));
        set_speed_scale(swing, 1);
        CHECK(run_to_end(swing, 0.1) == about(2.042035 + 79 * 0.125));
    }
}

TEMPLATE_TEST_CASE("a tick of no length hits only what a blade touches where it stands", "[orbit]", float, double) {
    using T = TestType;
    auto swing = fire(BasicOrbitWeapon<T>{});
    advance(swing, 0.5);
    Enemies<T> ring; // The first is on the blade, and the rest are at least a twelfth of a turn from it.
    for (std::uint64_t i = 0; i < 12; ++i) {
        const double angle = static_cast<double>(blade_angle(swing, 0)) + static_cast<double>(i) * half_turn / 6;
        ring.push_back({i, Vec2<T>(std::cos(angle), std::sin(angle)) * swing.orbit_radius, 1});
    }
    advance(swing, 0);
    const Hits<T> hits = hits_on(swing, ring);
    REQUIRE(hits.size() == 1);
    CHECK(hits[0].index == 0);
}

TEST_CASE("an invalid motion or shape gives a finished swing, and is named", "[orbit]") {
    const std::vector<std::pair<OrbitWeapon, std::string_view>> cases{
        {{.arc = 0.0F}, "arc is zero, or within 1e-30 of it"},
        {{.arc = -1.0F, .loop = true}, "arc is negative"},
        {{.arc = test::nan<float>}, "arc is NaN, infinite or beyond 3.4e38"},
        {{.ramp = Ramp{2}}, "ramp is neither whip nor none"},
        {{.blade = Blade{3}}, "blade is not a spoke, an orb or a shield"},
        {{.inner_radius = -1}, "inner_radius is negative"},
        {{.blade = Blade::shield, .inner_radius = 191}, "inner_radius is above a shield's orbit_radius"},
        {{.width = -1}, "width is negative"}};
    for (const auto& [weapon, reason] : cases) {
        Swing swing = fire(weapon);
        advance(swing, 0.1);
        CHECK((why_invalid(weapon) == reason && why_invalid(swing) == reason));
        CHECK((is_finished(swing) && hits_on(swing, Enemies<float>(1)).empty()));
        CHECK(why_invalid(blade_sector(swing, {0, 0}, 0)));
    }

    const std::vector<std::pair<SwingClock, std::string_view>> clocks{
        {{.scale = -1}, "clock.scale is negative"},
        {{.since = 1}, "clock.since is above previous_age"},
        {{.lead = -1}, "clock.lead is below -clock.since"}};
    for (const auto& [clock, reason] : clocks) {
        Swing swing = fire(weapons::sweep);
        swing.clock = clock;
        CHECK((is_finished(swing) && why_invalid(swing) == reason));
    }
}

TEST_CASE("a swing that is held still at the end of its arc is finished", "[orbit]") {
    Swing swing = fire(weapons::sweep);
    swing.age = swing.previous_age = 3; // Its lifetime is 2.04 s.
    swing.clock = {.scale = 0, .since = 3};
    CHECK(is_finished(swing));
}

} // namespace motion_test
