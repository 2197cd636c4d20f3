// Shields in the bullet pass.
#include "orbit/blade_oracle.hpp"
#include "thwack/combat.hpp"

#include <string>

namespace shield_test {

using namespace arena;
using namespace thwack;
using test::wide;

template <class T>
struct Ship {
    int id = 0;
    Vec2<T> position{0, 0}, velocity{0, 0};
    T radius = 10;
    unsigned layers = 1;
    bool alive = true;
};

template <class T>
using Shots = std::vector<BasicProjectile2D<T>>;

/// From 40 to 50 on the +x side of its ship, and held still through a tick.
template <class T>
BasicSwing<T> still_shield() {
    auto shield = fire<T>(weapons::shield_arc);
    set_speed_scale(shield, 0);
    advance(shield, 0.125);
    return shield;
}

template <class T, class Bullets, class Pivot>
std::vector<BasicTargetHit2D<T>> blocks(const BasicSwing<T>& shield, const Pivot& ship, const Bullets& bullets,
                                        double dt = 0.125) {
    std::vector<BasicTargetHit2D<T>> hits;
    shoot(bullets, dt, against(shield, ship, [&](const BasicTargetHit2D<T>& hit) { hits.push_back(hit); }));
    return hits;
}

TEMPLATE_TEST_CASE("a block says which bullet, which blade, when and where", "[orbit]", float, double) {
    using T = TestType;
    const auto hits =
        blocks(still_shield<T>(), Ship<T>{.id = 7},
               Shots<T>{{{-100, 0}, {-60, 0}}, {{100, 0}, {0, 0}, 2, 5, 6}, {{0, 0}, {100, 0}}, {{45, 1}, {99, 1}}});
    REQUIRE(hits.size() == 3);
    CHECK((hits[0].bullet == 1 && hits[0].target == 0 && hits[0].target_id == 7));
    CHECK((hits[0].bullet_id == 5 && hits[0].shooter_id == 6 && !hits[0].started_inside));
    CHECK(hits[0].t == about(0.48));
    CHECK((close_to(hits[0].point, {50, 0}, 1e-3) && close_to(hits[0].normal, {1, 0})));
    CHECK(close_to(hits[0].direction, {-1, 0}));
    CHECK((hits[1].t == about(0.4) && close_to(hits[1].normal, {-1, 0})));
    CHECK((hits[2].t == 0 && hits[2].started_inside && close_to(hits[2].point, {45, 1})));
}

TEMPLATE_TEST_CASE("a bullet meets a shield and its ship in the order of its path", "[orbit]", float, double) {
    using T = TestType;
    const std::vector<Ship<T>> ships(1);
    BasicShapeIndex<T, 2> index;
    index.update(ships);
    const auto shield = still_shield<T>();

    // Enough for a batch. Each crosses the whole ring in one tick: from in front, and then from behind.
    Shots<T> shots;
    for (int i = 0; i < 10; ++i) shots.push_back({{i % 2 == 0 ? 100 : -100, 0}, {i % 2 == 0 ? -100 : 100, 0}});
    for (const Reaction answer : {Reaction::stop, Reaction::pierce, Reaction::ignore}) {
        std::string met;
        const auto on_ship = [&](const auto&) { return met += 'h', answer; };
        const auto on_block = [&](const auto&) { return met += 'b', answer; };
        const std::size_t count =
            shoot(shots, 0.125, against(index, ships, on_ship), against(shield, ships[0], on_block));
        CHECK(met == (answer == Reaction::stop ? "bhbhbhbhbh" : "bhhbbhhbbhhbbhhbbhhb"));
        CHECK(count == (answer == Reaction::ignore ? 0 : met.size()));
    }
}

TEST_CASE("a tie between a shield and a shape goes to the earlier against", "[orbit]") {
    ShapeIndex2D index;
    index.update(std::vector<Circle>{{{45, 0}, 3}});
    const Swing shield = still_shield<float>();
    const Shots<float> inside_both{{{45, 0}, {0, 0}}};
    std::string met;
    const auto on_shape = [&](const TargetHit2D&) { met += 'h'; };
    const auto on_block = [&](const TargetHit2D&) { met += 'b'; };
    shoot(inside_both, 0.125, against(index, on_shape), against(shield, {0, 0}, on_block));
    shoot(inside_both, 0.125, against(shield, {0, 0}, on_block), against(index, on_shape));
    CHECK(met == "hb");
}

TEST_CASE("a shield blocks a bullet of any age, unless its mask or its shooter says otherwise", "[orbit]") {
    struct Bullet {
        glm::vec2 position{0, 0}, velocity{-800, 0};
        unsigned mask = 3;
        int shooter_id = 1;
        float spawn_age = 0;
    };
    const Swing shield = still_shield<float>();
    const std::vector<Bullet> bullets{{}, {.mask = 2}, {.shooter_id = 0}, {}};
    const auto hits = blocks(shield, Ship<float>{}, bullets);
    REQUIRE(hits.size() == 2);
    CHECK((hits[0].bullet == 0 && hits[1].bullet == 3));
    CHECK(blocks(shield, glm::vec2{0, 0}, bullets).size() == 4);
    CHECK(blocks(shield, Ship<float>{.alive = false}, bullets).empty());
}

TEST_CASE("a shield that its callback breaks blocks no later bullet", "[orbit]") {
    const Shots<float> shots(3, {{100, 0}, {0, 0}});
    Swing shield = still_shield<float>();
    Ship<float> ship;
    CHECK(shoot(shots, 0.125, against(shield, ship, [&](const TargetHit2D& hit) { ship.alive = hit.bullet == 0; })) ==
          2);
    ship.alive = true;
    CHECK(shoot(shots, 0.125, against(shield, ship, [&](const TargetHit2D&) { shield = {}; })) == 1);
}

TEST_CASE("a shield blocks before its first advance and under any timing, but not once finished or invalid",
          "[orbit]") {
    const Shots<float> shot{{{100, 0}, {0, 0}}};
    const glm::vec2 origin{0, 0};
    CHECK(blocks(fire(weapons::shield_arc), origin, shot).at(0).t == about(0.5));

    // A tick of no time sees the shield where it ends its own.
    Swing shield = fire(timed(weapons::shield_arc, Timing::per_tick));
    advance(shield, 0.6);
    CHECK(blocks(shield, origin, shot, 0.6).size() == 1);
    CHECK(blocks(shield, origin, shot, 0.01).empty());
    CHECK(blocks(shield, origin, shot, 0).empty());
    CHECK(blocks(shield, origin, Shots<float>{{{0, 100}, {0, 0}}}, 0).at(0).t == about(0.5));

    Swing bash = fire(OrbitWeapon{.orbit_radius = 50, .arc = 0.1F, .blade = Blade::shield, .width = 2});
    advance(bash, 0.025);
    CHECK(blocks(bash, origin, shot, 0.025).size() == 1);
    advance(bash, 0.025); // It finishes a quarter of the way through, before the bullet arrives.
    CHECK(blocks(bash, origin, shot, 0.025).empty());
    advance(bash, 0.025);
    CHECK(blocks(bash, origin, Shots<float>{{{45, 0}, {45, 0}}}, 0.025).empty());

    ShapeIndex2D index;
    index.update(std::vector<Circle>{{{0, 0}, 10}});
    const auto nothing = [](const TargetHit2D&) {};
    const auto never = [](const TargetHit2D&) { FAIL("an invalid pivot blocked a bullet"); };
    CHECK(shoot(shot, 0.6, against(shield, {test::nan<float>, 0}, never), against(index, nothing)) == 1);
}

TEST_CASE("in a tick of no time, a shield's edges stand still", "[orbit]") {
    auto shield = fire<double>(weapons::shield_arc);
    advance(shield, 0.6); // It has turned 1.2 radians, and is 2 wide.
    for (const double side : {-1, 1}) {
        const glm::dvec2 edge{std::cos(1.2 + side), std::sin(1.2 + side)};
        const glm::dvec2 middle = edge * 45.0, away = glm::dvec2{-edge.y, edge.x} * side;
        const Shots<double> shot{{middle + away * 10.0, middle - away * 30.0}};
        const auto hit = blocks(shield, glm::dvec2{0, 0}, shot, 0).at(0);
        CHECK(hit.t == about(0.25));
        CHECK(close_to(hit.point, middle, 1e-3));
    }
}

TEMPLATE_TEST_CASE("a shield that flies into a still bullet blocks it, and carries the point along", "[orbit]", float,
                   double) {
    using T = TestType;
    struct Stepper {
        Vec2<T> position, previous_position;
    };
    const Shots<T> mine{{{-20, 0}, {-20, 0}}};
    const auto hits = blocks(still_shield<T>(), Ship<T>{.velocity = {800, 0}}, mine);
    REQUIRE(hits.size() == 1);
    CHECK((hits[0].t == about(0.3) && close_to(hits[0].point, {50, 0}, 1e-3) && close_to(hits[0].normal, {1, 0})));
    CHECK(blocks(still_shield<T>(), Stepper{{0, 0}, {-100, 0}}, mine).at(0).t == hits[0].t);
}

TEMPLATE_TEST_CASE("any turning blade blocks at the first contact, at any speed", "[orbit][property]", float, double) {
    using T = TestType;
    const long double give = std::is_same_v<T, float> ? 5e-3L : 1e-5L;
    std::size_t blocked = 0;
    for (std::uint64_t seed = 0; seed < test::trials(120, 20'000); ++seed) {
        CAPTURE(seed);
        test::Dice dice(~seed);
        auto fight = random_fight<T>(seed, timings.at(seed / 12 % 2), 0);
        fight.haste_at = 9;
        auto swing = fire(fight.weapon, 1, fight.aim);
        const double start = dice.between(0, 0.2);
        advance(swing, start);
        const T dt = dice.scale<T>(0.001, 0.3);
        advance(swing, dt);
        const Vec2<T> middle = fight.ship.position + dice.in_square<T>(static_cast<double>(fight.weapon.orbit_radius));
        const Vec2<T> half = dice.in_square<T>(dice.scale(1, 3000));
        const BasicProjectile2D<T> shot{middle - half, middle + half, dice.one_in(2) ? 0 : dice.between<T>(0, 5)};
        const auto hits = blocks(swing, fight.ship, Shots<T>{shot}, static_cast<double>(dt));

        const auto gap = [&](int blade, long double t) {
            const auto offset = [&](glm::length_t axis) {
                return wide(shot.from[axis]) * (1 - t) + wide(shot.to[axis]) * t - wide(fight.ship.position[axis]) +
                       wide(fight.ship.velocity[axis]) * wide(dt) * (1 - t);
            };
            const auto [angle, over] = true_angle(fight, blade, wide(start) + t * wide(dt));
            return over ? 1e9L : true_gap(fight.weapon, angle, offset(0), offset(1), wide(shot.radius));
        };
        const long double until = hits.empty() ? 1 : wide(hits[0].t);
        for (int i = 0; i < 300 * swing.blades && until > 0; ++i) {
            if (gap(i / 300, until * (i % 300) / 300) < -give) FAIL("a contact was missed");
        }
        if (hits.empty()) continue;
        ++blocked;
        const auto blade = static_cast<int>(hits[0].target);
        REQUIRE(gap(blade, until) <= give);
        REQUIRE(std::hypot(hits[0].normal.x, hits[0].normal.y) == about(1));
        if (hits[0].started_inside || swing.blade == Blade::spoke) continue;
        const Vec2<T> point = hits[0].point - fight.ship.position;
        REQUIRE(true_gap(fight.weapon, true_angle(fight, blade, wide(swing.age)).first, wide(point.x), wide(point.y),
                         0) <= give);
    }
    CHECK(blocked > 30);
}

TEMPLATE_TEST_CASE("no bullet in the pass crosses a ring of no thickness", "[orbit][property]", float, double) {
    using T = TestType;
    test::Dice dice(1);
    auto ring = fire(BasicOrbitWeapon<T>{
        .orbit_radius = 50, .blade_size = 0, .loop = true, .blade = Blade::shield, .inner_radius = 50, .width = 7});
    advance(ring, 0.125);
    const Ship<T> ship{.position = {5000, 0}, .velocity = {300, -100}};
    Shots<T> shots;
    for (std::size_t i = 0; i < test::trials(300, 100'000); ++i) {
        const double bearing = dice.between(0, 2 * half_turn);
        const Vec2<T> from = test::polar<T>(bearing, dice.scale(100, 1e6));
        shots.push_back({ship.position + from, ship.position + dice.in_square<T>(30)});
    }
    CHECK(blocks(ring, ship, shots).size() == shots.size());
}

} // namespace shield_test
