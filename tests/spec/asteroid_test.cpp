// The asteroid spec: an oriented box (OBB) that stops bullets, shrinks as it is shot, and kills ships that ram it. One
// test for each formula, in the spec's order. tests/asteroid/ and tests/geometry/ have the edge cases and the property
// tests, and tests/scene/read_test.cpp has the scene JSON.
#include "asteroid/range.hpp"
#include "support/test.hpp"
#include "thwack/geometry.hpp"

#include <glm/vec4.hpp>

#include <optional>
#include <vector>

namespace asteroid_spec {

using namespace thwack;
using test::cube_at;
using test::FiringRange;

/// Takes a rock's x axis to the world's y axis.
template <class T>
Quat<T> quarter_turn_about_z() {
    return as<Quat<T>>(glm::vec4(0, 0, 1, 1));
}

template <class T>
BasicBox<T> box_of_size(Vec3<T> half_extents) {
    return {{0, 0, 0}, half_extents};
}

template <class T>
void expect_hit(const std::optional<BasicHit<T>>& hit, double t, const glm::dvec3& point, const glm::dvec3& normal) {
    REQUIRE(hit);
    CHECK(hit->t == about(t, 1e-6));
    CHECK(close_to(hit->point, point));
    CHECK(close_to(hit->normal, normal));
    CHECK_FALSE(hit->started_inside);
}

/// A shot along +x that strikes a rock of radius 20, 8 units off its centre.
template <class T>
std::optional<BasicBulletHit<T>> hit_on_turned_rock() {
    const BasicRock<T> rock{.position = {100, 0, 0},
                            .orientation = quarter_turn_about_z<T>(),
                            .asteroid = make_asteroid<T>(20, {30, 10, 20}),
                            .id = 7};
    return bullet_hit(BasicProjectile<T>{{80, 8, 0}, {120, 8, 0}, 0, 5, 6}, rock);
}

template <class T>
int hits_to_destroy(BasicAsteroid<T> asteroid, const BasicWear<T>& wear = {}) {
    for (int hits = 1; hits < 1000; ++hits) {
        asteroid = worn(asteroid, wear);
        if (is_spent(asteroid, wear)) return hits;
    }
    return -1;
}

// The component: eight numbers.

TEMPLATE_TEST_CASE("asteroid: make_asteroid defaults to a whole cube of radius 10", "[spec][asteroid]", float, double) {
    using T = TestType;
    CHECK(make_asteroid<T>() == BasicAsteroid<T>{10, {10, 10, 10}, 10, {10, 10, 10}});
    CHECK(make_asteroid<T>() == BasicAsteroid<T>{});
    CHECK(make_asteroid<T>(4) == BasicAsteroid<T>{4, {4, 4, 4}, 4, {4, 4, 4}});
    CHECK(make_asteroid<T>(58, {59, 36, 80}) == BasicAsteroid<T>{58, {59, 36, 80}, 58, {59, 36, 80}});
    CHECK(make_asteroid(58, Vec3<T>(59, 36, 80)) == make_asteroid(T{58}, {59, 36, 80}));
    const BasicAsteroid<T> from_a_literal = make_asteroid(57.5);
    CHECK(from_a_literal == make_asteroid<T>(57.5));
    STATIC_REQUIRE(sizeof(BasicAsteroid<T>) == 8 * sizeof(T));
}

TEMPLATE_TEST_CASE("asteroid: original extents default to live x original radius / radius", "[spec][asteroid]", float,
                   double) {
    const auto damaged = make_asteroid<TestType>(50, {10, 20, 30}, 100);
    CHECK(close_to(damaged.original_half_extents, {20, 40, 60}));
    CHECK(close_to(worn(damaged).half_extents, {9.7, 19.4, 29.1}));
    CHECK(close_to(make_asteroid<TestType>(0.5, {1, 2, 3}, 1).original_half_extents, {2, 4, 6}));
    CHECK(close_to(make_asteroid<TestType>(0, {1, 2, 3}, 1).original_half_extents, {1, 2, 3}));
}

TEMPLATE_TEST_CASE("asteroid: asteroid_stretch is three draws from 0.6 to 1.4 over their mean",
                   "[spec][asteroid][property]", float, double) {
    for (std::uint64_t seed = 0; seed < 1000; ++seed) {
        CAPTURE(seed);
        test::Dice dice(seed);
        const glm::dvec3 drawn{dice.between(0.6, 1.4), dice.between(0.6, 1.4), dice.between(0.6, 1.4)};
        const auto stretch = asteroid_stretch<TestType>(seed);
        REQUIRE(close_to(stretch, drawn * 3.0 / (drawn.x + drawn.y + drawn.z), 1e-7));
        REQUIRE(glm::dvec3(stretch) == glm::dvec3(asteroid_stretch(seed)));
    }
}

TEMPLATE_TEST_CASE("asteroid: the box is hit even where it lies outside the mean radius", "[spec][asteroid]", float,
                   double) {
    FiringRange<TestType> range({{.asteroid = make_asteroid<TestType>(58, {59, 36, 80})}});
    CHECK(range.shoot({{{55, -100, 75}, {55, 100, 75}}}).at(0).t == about(0.32));
}

// Bullets against rock.

TEMPLATE_TEST_CASE("asteroid: sweep_sample gives the first sample in the box, surface included", "[spec][asteroid]",
                   float, double) {
    const auto box = box_of_size<TestType>({2, 3, 4});
    const BasicSegment<TestType> shot{{-10, 0, 0}, {6, 0, 0}};
    expect_hit(sweep_sample(shot, box), 0.5, {-2, 0, 0}, {-1, 0, 0});
    expect_hit(sweep_sample(shot, box, 3), 2.0 / 3, {2.0 / 3, 0, 0}, {-1, 0, 0});
    expect_hit(sweep_sample({{-10, 0, 0}, {14, 0, 0}}, box, 2), 0.5, {2, 0, 0}, {-1, 0, 0});
    expect_hit(sweep_sample({{-10, 0, 0}, {1, 0, 0}}, box, 1), 1, {1, 0, 0}, {-1, 0, 0});
}

TEMPLATE_TEST_CASE("asteroid: sweep_sample tests each point in the rock's own frame", "[spec][asteroid]", float,
                   double) {
    using T = TestType;
    const BasicBox<T> turned{{100, 0, 0}, {2, 4, 1}, quarter_turn_about_z<T>()};
    expect_hit(sweep_sample({{90, 1, 0}, {106, 1, 0}}, turned), 0.375, {96, 1, 0}, {-1, 0, 0});
    CHECK_FALSE(sweep_sample({{90, 3, 0}, {106, 3, 0}}, turned));
}

TEMPLATE_TEST_CASE("asteroid: sweep_sample takes 8 steps, and tunnels through a box between two", "[spec][asteroid]",
                   float, double) {
    const auto box = box_of_size<TestType>({1, 1, 1});
    expect_hit(sweep_sample({{-10, 0, 0}, {70, 0, 0}}, box), 0.125, {0, 0, 0}, {-1, 0, 0});
    CHECK_FALSE(sweep_sample({{-5, 0, 0}, {75, 0, 0}}, box));
    CHECK(cast({{-5, 0, 0}, {75, 0, 0}}, box));
}

TEST_CASE("asteroid: sweep_sample takes no sample past the shot's end", "[spec][asteroid]") {
    CHECK_FALSE(sweep_sample({{-10, 0, 0}, {-5, 0, 0}}, box_of_size<float>({1, 1, 1})));
}

TEST_CASE("asteroid: sweep_sample takes from 1 to 1024 steps", "[spec][asteroid]") {
    const Segment shot{{-5, 0, 0}, {0, 0, 0}};
    for (const int steps : {1, 1024}) CHECK(sweep_sample(shot, box_of_size<float>({1, 1, 1}), steps));
    for (const int steps : {-1, 0, 1025}) CHECK_FALSE(sweep_sample(shot, box_of_size<float>({1, 1, 1}), steps));
}

TEMPLATE_TEST_CASE("asteroid: shoot casts exactly unless the rules ask for samples", "[spec][asteroid]", float,
                   double) {
    using T = TestType;
    const std::vector rocks{cube_at<T>({0, 0, 0}, 4)};
    const BasicProjectile<T> between_samples{{-56, 0, 0}, {44, 0, 0}};
    CHECK(FiringRange<T>(rocks).shoot({between_samples}).at(0).t == about(0.52));
    CHECK(FiringRange<T>(rocks, {.sample_steps = 8}).shoot({between_samples}).empty());
    CHECK(FiringRange<T>(rocks, {.sample_steps = 9}).shoot({between_samples}).at(0).t == about(5.0 / 9));
}

TEMPLATE_TEST_CASE("asteroid: a bullet is tested from position - velocity x dt to position", "[spec][asteroid]", float,
                   double) {
    using T = TestType;
    struct Round {
        Vec3<T> position, velocity;
    };
    FiringRange<T> range({cube_at<T>({0, 0, 0})});
    const std::vector<Round> rounds{{{-11, 0, 0}, {600, 0, 0}}, {{30, 0, 0}, {600, 0, 0}}, {{0, 0, 0}, {0, 0, 0}}};
    std::vector<T> times;
    CHECK(shoot(range.index, rounds, 0.1, [&](const auto& hit) { times.push_back(hit.t); }) == 2);
    CHECK(times.at(0) == about(1.0 / 3));
    CHECK(shoot(range.index, rounds, 0, [](const auto& hit) { CHECK(hit.bullet == 2); }) == 1);
    CHECK(shoot(range.index, rounds, -1, [](const auto&) {}) == 0);
    CHECK(shoot(range.index, rounds, test::nan<T>, [](const auto&) {}) == 0);
}

TEMPLATE_TEST_CASE("asteroid: the nearest rock consumes a bullet, and a tie goes to the lower index",
                   "[spec][asteroid]", float, double) {
    using T = TestType;
    FiringRange<T> range({cube_at<T>({80, 0, 0}), cube_at<T>({40, 5, 0}), cube_at<T>({40, -5, 0})});
    const auto hits = range.shoot({{.alive = false}, {{0, 50, 0}, {100, 50, 0}}, {{0, 0, 0}, {100, 0, 0}}});
    REQUIRE(hits.size() == 1);
    CHECK((hits[0].bullet == 2 && hits[0].rock == 1));
    CHECK(hits[0].t == about(0.3));
}

TEMPLATE_TEST_CASE("asteroid: a hit carries the payload of the bullet.hit event", "[spec][asteroid]", float, double) {
    const auto hit = hit_on_turned_rock<TestType>();
    REQUIRE(hit);
    CHECK((hit->bullet_id == 5 && hit->shooter_id == 6 && hit->target_id == 7));
    CHECK(hit->part == "asteroid");
    CHECK(hit->part_hp == 9999);
    CHECK(hit->t == about(0.25));
    CHECK(close_to(hit->point, {90, 8, 0}));
    CHECK(close_to(hit->normal, {-1, 0, 0}));
    CHECK(close_to(hit->direction, {1, 0, 0}));
    CHECK(hit->asteroid.radius == about(19.7));
    CHECK_FALSE(hit->destroyed);
}

TEMPLATE_TEST_CASE("asteroid: a still bullet's direction is into the rock", "[spec][asteroid]", float, double) {
    const auto hit = bullet_hit(BasicProjectile<TestType>{{0, 9, 0}, {0, 9, 0}}, test::cube_at<TestType>({0, 0, 0}));
    REQUIRE(hit);
    CHECK(hit->t == 0);
    CHECK(close_to(hit->direction, {0, -1, 0}));
}

TEMPLATE_TEST_CASE("asteroid: a hit makes a ripple of strength 1, in the rock's frame", "[spec][asteroid]", float,
                   double) {
    const auto hit = hit_on_turned_rock<TestType>();
    REQUIRE(hit);
    CHECK(close_to(hit->ripple.point, {8, 10, 0}));
    CHECK(hit->ripple.strength == 1);
}

TEMPLATE_TEST_CASE("asteroid: push is direction x 4 / radius", "[spec][asteroid]", float, double) {
    const auto hit = hit_on_turned_rock<TestType>();
    REQUIRE(hit);
    CHECK(close_to(hit->push, {4.0 / 20, 0, 0}, 1e-7));
}

TEMPLATE_TEST_CASE("asteroid: spin is cross(point - centre, direction) x 0.5 / radius^2", "[spec][asteroid]", float,
                   double) {
    const auto hit = hit_on_turned_rock<TestType>();
    REQUIRE(hit);
    CHECK(close_to(hit->spin, {0, 0, -8 * 0.5 / 400}, 1e-8));
}

TEST_CASE("asteroid: apply_hit writes size, push and spin where a rock has the members", "[spec][asteroid]") {
    struct Loose {
        float x = 0, y = 0, z = 0, qx = 0, qy = 0, qz = 0, qw = 1;
        double radius = 50, original_radius = 100, hx = 10, hy = 20, hz = 30;
        float vx = 1, vy = 0, vz = 0, wx = 0, wy = 0, wz = 1;
    } loose;
    BulletHit hit = bullet_hit({{-20, 10, 0}, {20, 10, 0}}, loose).value();
    apply_hit(hit, &loose);
    CHECK(loose.radius == about(48.5));
    CHECK(close_to(glm::dvec3(loose.hx, loose.hy, loose.hz), {9.7, 19.4, 29.1}));
    CHECK(loose.vx == about(1.08));
    CHECK(loose.wz == about(0.998));

    Rock rock{.velocity = {0, 1, 0}, .spin = {1, 0, 0}};
    hit = bullet_hit({{-20, 10, 0}, {20, 10, 0}}, rock).value();
    apply_hit(hit, rock);
    CHECK(rock.asteroid == worn(make_asteroid(10)));
    CHECK(close_to(rock.velocity, {0.4, 1, 0}));
    CHECK(close_to(rock.spin, {1, 0, -0.05}));
    CHECK(rock.alive);
    rock.asteroid.radius = 4;
    apply_hit(hit, rock);
    CHECK_FALSE(rock.alive);
}

TEMPLATE_TEST_CASE("asteroid: worn takes 1.5 % of the original radius, and rescales the box", "[spec][asteroid]", float,
                   double) {
    const auto hit = worn(make_asteroid<TestType>(58, {59, 36, 80}));
    CHECK(hit.radius == about(57.13));
    CHECK(close_to(hit.half_extents, {58.115, 35.46, 78.8}));
    CHECK(hit.original_radius == 58);
    CHECK(close_to(hit.original_half_extents, {59, 36, 80}, 0));
    CHECK(worn(hit).radius == about(56.26));
}

TEMPLATE_TEST_CASE("asteroid: is_spent is radius < 40 % of the original, less 0.001 %", "[spec][asteroid]", float,
                   double) {
    using T = TestType;
    CHECK_FALSE(is_spent(BasicAsteroid<T>{.radius = T{39'999.25}, .original_radius = 100'000}));
    CHECK(is_spent(BasicAsteroid<T>{.radius = static_cast<T>(39'998.95), .original_radius = 100'000}));
}

TEMPLATE_TEST_CASE("asteroid: a whole rock survives 40 hits and goes on the 41st", "[spec][asteroid][property]", float,
                   double) {
    for (std::uint64_t seed = 0; seed < test::trials(500, 100'000); ++seed) {
        CAPTURE(seed);
        REQUIRE(hits_to_destroy(make_asteroid(test::Dice(seed).scale<TestType>(1e-3, 1e9))) == 41);
    }
}

TEMPLATE_TEST_CASE("asteroid: a rock is destroyed once, and stops nothing until the next update", "[spec][asteroid]",
                   float, double) {
    using T = TestType;
    FiringRange<T> range({cube_at<T>({0, 0, 0})}, {.follow_motion = false});
    const BasicProjectile<T> shot{{-20, 0, 0}, {20, 0, 0}};
    for (const auto& hit : range.shoot(std::vector(40, shot))) apply_hit(hit, range.rocks[0]);
    CHECK(range.rocks[0].alive);
    CHECK(range.rocks[0].asteroid.radius == about(4));

    range.index.update(range.rocks);
    const auto hits = range.shoot({shot, shot});
    REQUIRE(hits.size() == 1);
    CHECK(hits[0].destroyed);
    CHECK_FALSE(range.index.boxes().contains(0));
    range.index.update(range.rocks);
    CHECK(range.shoot({shot}).size() == 1);
}

TEMPLATE_TEST_CASE("asteroid: wear sets how long a rock lasts, and nothing is left below zero", "[spec][asteroid]",
                   float, double) {
    CHECK(hits_to_destroy(make_asteroid<TestType>(), {0.125, 0.5}) == 5);
    CHECK(hits_to_destroy(make_asteroid<TestType>(), {0.25, 0}) == 4);
    CHECK(hits_to_destroy(make_asteroid<TestType>(), {0, 0.5}) == -1);
    CHECK(worn(make_asteroid<TestType>(), {2, 0}).radius == 0);
}

TEMPLATE_TEST_CASE("asteroid: later bullets, ships and sight lines meet what is left of a rock", "[spec][asteroid]",
                   float, double) {
    using T = TestType;
    FiringRange<T> range({cube_at<T>({0, 0, 0}, 100)});
    const BasicProjectile<T> graze{{-200, 99, 0}, {200, 99, 0}};
    CHECK_FALSE(range.index.boxes().segment_clear({graze.from, graze.to}));
    CHECK(range.ram({{{0, 100, 0}, 1}}).size() == 1);

    CHECK(range.shoot({graze, graze}).size() == 1);
    CHECK(range.index.boxes().segment_clear({graze.from, graze.to}));
    CHECK(range.ram({{{0, 100, 0}, 1}}).empty());
    CHECK(range.rocks[0] == cube_at<T>({0, 0, 0}, 100));
}

// Ships against rock.

TEMPLATE_TEST_CASE("asteroid: in_grown_box adds the ship's radius to each half extent", "[spec][asteroid]", float,
                   double) {
    // The quarter turn puts the half extents 3, 2, 4 along x, y, z.
    const BasicBox<TestType> box{{100, 0, 0}, {2, 3, 4}, quarter_turn_about_z<TestType>()};
    CHECK(in_grown_box({{108, -7, 9}, 5}, box));
    CHECK_FALSE(in_grown_box({{108.125, 0, 0}, 5}, box));
    CHECK_FALSE(in_grown_box({{100, -7.125, 0}, 5}, box));
    CHECK_FALSE(in_grown_box({{100, 0, 9.125}, 5}, box));
}

TEMPLATE_TEST_CASE("asteroid: in_grown_box reaches past a corner, and overlaps does not", "[spec][asteroid]", float,
                   double) {
    const BasicBox<TestType> box{{0, 0, 0}, {10, 10, 10}};
    CHECK(in_grown_box({{14, 14, 14}, 5}, box));
    CHECK_FALSE(overlaps({{14, 14, 14}, 5}, box));
}

TEMPLATE_TEST_CASE("asteroid: ram uses the grown box if the rules turn exact ships off", "[spec][asteroid]", float,
                   double) {
    using T = TestType;
    const std::vector rocks{cube_at<T>({0, 0, 0})};
    for (const bool moving : {false, true}) {
        const FiringRange<T> grown(rocks, {.exact_ships = false, .follow_motion = moving});
        const FiringRange<T> exact(rocks, {.follow_motion = moving});
        CHECK(grown.ram({{{14, 14, 14}, 5}}).size() == 1);
        CHECK(grown.ram({{{1010, 1010, 1010}, 1000}}).size() == 1);
        CHECK(grown.ram({{{15.25, 0, 0}, 5}}).empty());
        CHECK(exact.ram({{{14, 14, 14}, 5}}).empty());
        CHECK(exact.ram({{{13, 14, 0}, 5}}).size() == 1);
    }
}

TEMPLATE_TEST_CASE("asteroid: ram reports a ship once, with a ripple of 4, and leaves the rock whole",
                   "[spec][asteroid]", float, double) {
    using T = TestType;
    std::vector rocks{cube_at<T>({500, 0, 0}), cube_at<T>({100, 0, 0}), cube_at<T>({112, 0, 0})};
    rocks[1].id = 41;
    const FiringRange<T> range(rocks, {.sample_steps = 8, .exact_ships = false, .follow_motion = false});
    const auto hits = range.ram({{.position = {100, 0, 0}, .alive = false},
                                 {{100, 0, 0}, test::nan<T>},
                                 {.position = {113, 2, 0}, .radius = 5, .id = 9}});
    REQUIRE(hits.size() == 1);
    CHECK((hits[0].ship == 2 && hits[0].rock == 1 && hits[0].ship_id == 9 && hits[0].rock_id == 41));
    CHECK(hits[0].t == 1);
    CHECK(close_to(hits[0].point, {110, 2, 0}));
    CHECK(close_to(hits[0].normal, {1, 0, 0}));
    CHECK(close_to(hits[0].ripple.point, {10, 2, 0}));
    CHECK(hits[0].ripple.strength == 4);
    CHECK(close_to(range.index.boxes().box(1).half_extents, {10, 10, 10}, 0));
}

TEMPLATE_TEST_CASE("asteroid: under the spec's rules, shoot is sweep_sample and ram is in_grown_box",
                   "[spec][asteroid][property]", float, double) {
    using T = TestType;
    std::size_t shot_down = 0, rammed = 0;
    for (std::uint64_t seed = 0; seed < test::trials(300, 100'000); ++seed) {
        CAPTURE(seed);
        test::Dice dice(seed);
        const BasicRock<T> rock{dice.in_cube<T>(5), dice.orientation<T>(), make_asteroid(8, dice.in_cube<T>(6) + T{8}),
                                dice.in_cube<T>(50), dice.in_cube<T>(2)};
        FiringRange<T> range({rock}, {.sample_steps = 8, .exact_ships = false, .follow_motion = false});

        const BasicShip<T> ship{dice.in_cube<T>(20), 5, dice.in_cube<T>(50)};
        REQUIRE(range.ram({ship}).size() == (in_grown_box(ship, rock) ? 1 : 0));
        rammed += range.ram({ship}).size();

        const BasicSegment<T> shot{dice.in_cube<T>(20), dice.in_cube<T>(40)};
        const auto sample = sweep_sample(shot, rock);
        const auto hits = range.shoot({{shot.from, shot.to}});
        REQUIRE(hits.size() == (sample ? 1 : 0));
        if (sample) REQUIRE((hits[0].t == sample->t && hits[0].point == sample->point));
        shot_down += hits.size();
    }
    CHECK(shot_down > 20);
    CHECK(rammed > 20);
}

TEST_CASE("asteroid: Ripples keeps the latest eight, apart from the Asteroid", "[spec][asteroid]") {
    Ripples ripples;
    CHECK(ripples.empty());
    for (int i = 0; i < 11; ++i) ripples.add({{i, 0, 0}, 1}, i);
    REQUIRE(ripples.size() == 8);
    double expected = 3;
    for (const auto& [ripple, time] : ripples) {
        CHECK(ripple.point.x == about(expected));
        CHECK(time == expected++);
    }
}

} // namespace asteroid_spec
