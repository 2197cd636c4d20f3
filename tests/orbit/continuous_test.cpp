#include "orbit/arena.hpp"

#include <algorithm>

namespace continuous_test {

using namespace arena;
using namespace thwack;
using test::wide;

/// One enemy and a ship, each in a straight line from where it is at the moment of firing.
template <class T>
struct Encounter {
    BasicOrbitWeapon<T> weapon{};
    double aim = 0;
    Enemy<T> enemy{.id = 1}, ship{};
};

template <class T>
Enemy<T> moved(Enemy<T> body, double time) {
    body.position = Vec2<T>(Vec2<double>(body.position) + Vec2<double>(body.velocity) * time);
    body.spawn_age = static_cast<T>(static_cast<double>(body.spawn_age) + time);
    return body;
}

template <class T>
Hits<T> play(const Encounter<T>& scene, double hertz) {
    auto swing = fire(scene.weapon, 1, scene.aim);
    Hits<T> hits;
    for (int tick = 1; !is_finished(swing); ++tick) {
        advance(swing, 1 / hertz);
        const std::array enemies{moved(scene.enemy, tick / hertz)};
        for (const auto& hit : hits_on(swing, enemies, moved(scene.ship, tick / hertz))) hits.push_back(hit);
    }
    return hits;
}

template <class T>
void check_times(const Encounter<T>& scene, const std::vector<double>& times, double margin = 1e-4) {
    for (const double hertz : {0.25, 3.0, 7.0, 60.0, 1000.0}) {
        CAPTURE(hertz);
        const Hits<T> hits = play(scene, hertz);
        REQUIRE(hits.size() == times.size());
        for (std::size_t i = 0; i < hits.size(); ++i) CHECK(hits[i].time == about(times[i], margin));
    }
}

TEMPLATE_TEST_CASE("continuous hits land at first contact and each cooldown after", "[orbit]", float, double) {
    check_times<TestType>({.enemy = {1, {100, 0}, 10}}, {0, 1.9134});
    check_times<TestType>({.enemy = {1, {0, 60}, 50}}, {0.2655, 0.4455, 0.6255, 0.8055, 0.9855});
}

TEMPLATE_TEST_CASE("with every default, a fast enemy that crosses a blade within a tick is hit", "[orbit]", float,
                   double) {
    auto swing = fire<TestType>(weapons::sweep);
    advance(swing, 1.0 / 60);
    const auto hits = hits_on(swing, Enemies<TestType>{{1, {100, -25}, 5, {0, -3000}}});
    REQUIRE(hits.size() == 1);
    CHECK(hits[0].time == about(17.0 / (3000 + 123), 2e-5)); // It is 25 - 8 from the blade, which comes to meet it.
    for (const OrbitWeapon& weapon : {OrbitWeapon{}, weapons::fire_ring, weapons::shield_arc, weapons::orbit_ring}) {
        CHECK(weapon.timing == Timing::continuous);
    }
}

TEMPLATE_TEST_CASE("with every default, a game's own shield stops every fast bullet", "[orbit]", float, double) {
    using T = TestType;
    auto shield = fire(BasicOrbitWeapon<T>{.orbit_radius = 50, .blade = Blade::shield, .inner_radius = 45, .width = 2});
    Enemies<T> bullets;
    for (std::uint64_t id = 0; id < 33; ++id) bullets.push_back({id, {60 + id, 0}, 1, {-2000, 0}});
    std::size_t stopped = 0;
    for (int tick = 0; tick < 2; ++tick) {
        for (Enemy<T>& bullet : bullets) bullet = moved(bullet, 1.0 / 60);
        advance(shield, 1.0 / 60);
        stopped += hits_on(shield, bullets).size();
    }
    CHECK(stopped == bullets.size());
}

template <class T>
struct Stepper {
    std::uint64_t id;
    Vec2<T> position, previous_position;
    T radius;
    Vec2<T> velocity{1e6, 0}; ///< What it wished for, and a wall denied it.
};

TEMPLATE_TEST_CASE("previous_position gives the path of an enemy or a ship that has one", "[orbit]", float, double) {
    using T = TestType;
    test::Dice dice(1);
    constexpr T dt = 0.125; // Whole numbers times this are exact, so both forms give the same path.
    const auto whole = [&](double half) { return Vec2<T>(glm::ivec2(dice.in_square(half))); };
    Enemies<T> enemies;
    std::vector<Stepper<T>> steppers;
    for (std::uint64_t id = 0; id < 200; ++id) {
        enemies.push_back({id, whole(400), 5, whole(3000)});
        steppers.push_back({id, enemies[id].position, enemies[id].position - enemies[id].velocity * dt, 5});
    }
    const Enemy<T> ship{0, {8, 0}, 0, {800, -400}};
    const Stepper<T> stepping_ship{0, {8, 0}, {-92, 50}, 0};
    auto fired = fire<T>(weapons::fire_ring);
    advance(fired, dt);
    const auto hits = [&](const auto& list, const auto& pivot) {
        auto swing = fired;
        return hits_on(swing, list, pivot);
    };
    const Hits<T> expected = hits(enemies, ship);
    CHECK(expected.size() > 20);
    CHECK(hits(steppers, ship) == expected);
    CHECK(hits(enemies, stepping_ship) == expected);
    CHECK(hits(steppers, stepping_ship) == expected);

    // A tick of no time sees one instant.
    refire(fired, weapons::sweep);
    advance(fired, 0);
    CHECK(hits(std::array{Stepper<T>{1, {99, 0}, {0, 900}, 1}, Stepper<T>{2, {0, 900}, {99, 0}, 1}}, ship).size() == 1);
}

TEMPLATE_TEST_CASE("a continuous hit waits for the instant that the spawn grace ends", "[orbit]", float, double) {
    Encounter<TestType> scene{.enemy = {.id = 1, .spawn_age = TestType(-0.35)}};
    scene.weapon.contact_cooldown = 1;
    check_times(scene, {0.5, 1.5});
}

TEMPLATE_TEST_CASE("a ship that flies past an enemy within one tick hits it", "[orbit]", float, double) {
    // The enemy's edge comes into reach, dead ahead, after 3000 - 223 units.
    const Encounter<TestType> scene{.enemy = {1, {3000, 0}}, .ship = {.velocity = {100'000, 0}}};
    check_times(scene, {0.02777});
    const auto hit = play(scene, 3).at(0);
    CHECK(close_to(hit.spark, {2777 + 190, 0}, 0.01));
    CHECK(close_to(hit.direction, {1, 0}));
}

TEMPLATE_TEST_CASE("a blade of no thickness meets a point", "[orbit]", float, double) {
    // Three quarters of a turn is past the ramp, where the integral is a straight line.
    Encounter<TestType> scene{.enemy = {1, {0, -100}, 0}};
    scene.weapon.blade_size = 0;
    check_times(scene, {(0.75 / 1.3 - 0.51625 + 0.7) * 2.042035});

    // At the very start, the blade gains speed faster than at any other time.
    for (const double bearing : {1e-2, 1e-3, 1e-4, 1e-5}) {
        scene.enemy.position = test::polar<TestType>(bearing, 100);
        CHECK(play(scene, 3).at(0).time == about(bearing / 1.2, 1e-3));
    }
}

TEMPLATE_TEST_CASE("an enemy that only touches the rim in passing is hit", "[orbit]", float, double) {
    CHECK(play<TestType>({.enemy = {1, {223, -1}, 10, {0, 32}}}, 4).at(0).time == about(1.0 / 32));
}

TEMPLATE_TEST_CASE("a continuous cooldown is a millisecond at least", "[orbit]", float, double) {
    Encounter<TestType> scene;
    scene.weapon.contact_cooldown = 0;
    CHECK(play(scene, 3).size() == 2043);
    CHECK(play(scene, 1000).size() == 2043);
}

TEMPLATE_TEST_CASE("an endless tick of the slowest swing does bounded work", "[orbit]", float, double) {
    Encounter<TestType> scene;
    scene.weapon.contact_cooldown = 0;
    scene.weapon.orbit_speed = TestType(1e-29);
    CHECK(play(scene, 1e-35).size() == 10'000);
}

TEMPLATE_TEST_CASE("a ship and an enemy that fly together meet as if still, if numbers allow", "[orbit]", float,
                   double) {
    using T = TestType;
    const Enemy<T> ship{.velocity = {T(1e30), 0}};
    const std::array enemies{Enemy<T>{1, {100, 0}, 10, ship.velocity}};
    auto swing = fire<T>(timed(weapons::sweep, Timing::continuous));
    auto endless = swing;
    advance(swing, 1);
    CHECK(close_to(hits_on(swing, enemies, ship).at(0).direction, {1, 0}));
    advance(endless, 1e10);
    CHECK(hits_on(endless, enemies, ship).empty());
}

TEMPLATE_TEST_CASE("extreme numbers give hits in order, in the tick and finite", "[orbit][property]", float, double) {
    using T = TestType;
    for (std::uint64_t seed = 0; seed < test::trials(400, 100'000); ++seed) {
        CAPTURE(seed);
        test::Dice dice(seed);
        const auto size = [&] {
            return dice.one_in(6) ? 0 : dice.one_in(2) ? dice.scale<T>(1e-44, 1e38) : dice.scale<T>(0.1, 100);
        };
        const auto number = [&] { return dice.one_in(2) ? size() : -size(); };
        auto swing =
            fire(BasicOrbitWeapon<T>{size(), number(), size(), size(), size(), {{1, 3}}, timings.at(seed % 2)});
        const Enemy<T> ship{.position = {number(), number()}, .velocity = {number(), number()}};
        std::array enemies{Enemy<T>{1, {number(), number()}, size(), {number(), number()}}};
        advance(swing, size());
        advance(swing, size());
        double latest = swing.previous_age;
        int left = 20;
        strike(swing, ship, enemies, [&](const BasicBladeHit<T>& hit) {
            REQUIRE(hit.time >= latest);
            REQUIRE(hit.time <= swing.age);
            REQUIRE(std::hypot(hit.direction.x, hit.direction.y) == about(1));
            REQUIRE((std::isfinite(hit.spark.x) && std::isfinite(hit.spark.y)));
            latest = hit.time;
            enemies[0].alive = --left > 0;
        });
    }
}

template <class T>
Encounter<T> random_encounter(test::Dice& dice) {
    Encounter<T> scene;
    scene.weapon.orbit_speed = dice.scale<T>(4, 20) * (dice.one_in(2) ? 1 : -1);
    scene.weapon.blade_size = dice.between<T>(0, 8);
    scene.weapon.contact_cooldown = dice.scale<T>(0.02, 0.4);
    scene.weapon.blade_steps = {{1, 1 + static_cast<int>(dice.below(3))}};
    scene.aim = dice.between(-7, 7);
    scene.ship = {.position = dice.in_square<T>(100), .velocity = dice.in_square<T>(dice.scale(1, 2000))};
    scene.enemy = {.id = 1, .radius = dice.scale<T>(0.1, 80), .velocity = dice.in_square<T>(dice.scale(1, 2000))};
    if (dice.one_in(4)) scene.enemy.spawn_age = dice.between<T>(-0.3, 0.15);

    // They pass within reach, and often close to the pivot, at some moment of the swing.
    const T meeting = dice.between<T>(0, 1) * swing_lifetime(scene.weapon.orbit_speed);
    scene.enemy.position = scene.ship.position + (scene.ship.velocity - scene.enemy.velocity) * meeting +
                           dice.in_square<T>(dice.one_in(3) ? 20 : 200);
    return scene;
}

/// The spec's test with no sweep, at one instant, from its own power curve.
template <class T>
bool touches(const Encounter<T>& scene, int blade, long double time, long double give) {
    if (wide(scene.enemy.spawn_age) + time < 0.15L - give) return false;
    const auto& [id, position, radius, velocity, spawn_age, alive, frozen, dying] = scene.enemy;
    const long double x =
        wide(position.x) - wide(scene.ship.position.x) + (wide(velocity.x) - wide(scene.ship.velocity.x)) * time;
    const long double y =
        wide(position.y) - wide(scene.ship.position.y) + (wide(velocity.y) - wide(scene.ship.velocity.y)) * time;
    const long double reach = wide(scene.weapon.orbit_radius) + 20 + wide(scene.weapon.blade_size);
    const long double distance = std::sqrt(x * x + y * y);
    if (distance > 2 * (reach + wide(radius))) return false;

    const long double speed = wide(scene.weapon.orbit_speed);
    const long double lifetime = 1.3L * test::full_turn / std::abs(speed);
    const long double life = time / lifetime;
    const long double integral = life < 0.7L ? 0.3L * life + 0.30625L * std::pow(life / 0.7L, 1.6L) : life - 0.18375L;
    const long double angle = wide(scene.aim) + test::full_turn * blade / scene.weapon.blade_steps.begin()->blades +
                              speed * lifetime * integral;

    // Positions are rounded by a length, which near the pivot is a large angle.
    return test::spec_hits(x, y, wide(radius), reach, angle, 0, wide(scene.weapon.blade_size),
                           give * (1 + 200 / distance));
}

TEMPLATE_TEST_CASE("continuous timing misses no contact and invents none", "[orbit][property]", float, double) {
    using T = TestType;
    const long double give = std::is_same_v<T, float> ? 1e-5L : 1e-7L;
    const long double sample = 1 / wide(test::trials(2000, 20'000));
    std::size_t total = 0;
    for (std::uint64_t seed = 0; seed < test::trials(60, 600); ++seed) {
        CAPTURE(seed);
        test::Dice dice(seed);
        const auto scene = random_encounter<T>(dice);
        const Hits<T> hits = play(scene, dice.scale(3, 1000));
        total += hits.size();
        REQUIRE(std::is_sorted(hits.begin(), hits.end(), [](auto& a, auto& b) { return a.time < b.time; }));

        for (int blade = 0; blade < blade_count(scene.weapon, 1); ++blade) {
            long double ready = 0;
            const auto require_clear_until = [&](long double end) {
                for (long double time = ready; time < end - 1e-9L; time += sample) {
                    if (touches(scene, blade, time, -give)) FAIL("blade " << blade << " missed a contact at " << time);
                }
            };
            for (const auto& hit : hits) {
                if (hit.blade != blade) continue;
                REQUIRE(wide(hit.time) >= ready - 1e-9L);
                REQUIRE(touches(scene, blade, wide(hit.time), give));
                require_clear_until(wide(hit.time));
                ready = wide(hit.time) + wide(scene.weapon.contact_cooldown);
            }
            require_clear_until(1.3L * test::full_turn / std::abs(wide(scene.weapon.orbit_speed)));
        }
    }
    CHECK(total > 100);
}

TEMPLATE_TEST_CASE("continuous hits are the same from 3 to 1,000 Hz", "[orbit][property]", float, double) {
    for (std::uint64_t seed = 0; seed < test::trials(40, 20'000); ++seed) {
        test::Dice dice(seed);
        const auto scene = random_encounter<TestType>(dice);
        const auto slowest = play(scene, 3);
        for (const double hertz : {dice.scale(3, 1000), 60.0, 1000.0}) {
            CAPTURE(seed, hertz);
            const auto hits = play(scene, hertz);
            REQUIRE(hits.size() == slowest.size());
            for (std::size_t i = 0; i < hits.size(); ++i) {
                REQUIRE(hits[i].blade == slowest[i].blade);
                REQUIRE(hits[i].time == about(slowest[i].time, 1e-3));
            }
        }
    }
}

} // namespace continuous_test
