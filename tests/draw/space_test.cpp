#include "draw/sketch.hpp"
#include "thwack/asteroid.hpp"

#include <glm/gtc/quaternion.hpp>

using namespace thwack;
using test::half_turn;
using test::sketch_of;

TEMPLATE_TEST_CASE("a segment is one line", "[draw]", float, double) {
    const auto sketch = sketch_of<3>(BasicSegment<TestType>{{1, 2, 3}, {4, 5, 6}});
    REQUIRE(sketch.lines.size() == 1);
    CHECK(close_to(sketch.lines[0].from, {1, 2, 3}, 0));
    CHECK(close_to(sketch.lines[0].to, {4, 5, 6}, 0));
}

TEST_CASE("braces are drawn as a segment", "[draw]") {
    const glm::vec3 from(1, 2, 3);
    const glm::vec3 to(1, 2, 8);
    test::Sketch<3> sketch;
    outline({from, to}, sketch);
    outline({{0, 0, 0}, {3, 4, 0}}, [&](glm::vec3 a, glm::vec3 b) { sketch(a, b); });
    CHECK(sketch.lines.size() == 2);
    CHECK(sketch.length() == about(10));
}

TEST_CASE("a game's struct is drawn as the queries read it", "[draw]") {
    struct Drone {
        glm::vec3 position;
        float radius;
    };
    struct Pawn {
        Box shape;
        glm::vec3 position;
        float radius;
    };
    struct Tracer {
        glm::vec3 from, to;
    };
    CHECK(sketch_of<3>(Drone{{1, 2, 3}, 5}).length() == about(30 * half_turn, 0.05));
    CHECK(sketch_of<3>(Pawn{{{0, 0, 0}, {1, 2, 3}}, {9, 9, 9}, 5}).length() == about(48));
    CHECK(sketch_of<3>(Tracer{{0, 0, 0}, {3, 4, 0}}).length() == about(5));
}

TEMPLATE_TEST_CASE("a sphere is three great circles", "[draw]", float, double) {
    const glm::dvec3 center(1, 2, 3);
    const auto sketch = sketch_of<3>(BasicSphere<TestType>{center, 5});
    CHECK(sketch.every_end([&](const glm::dvec3& end) { return glm::distance(end, center) == about(5); }));
    CHECK(sketch.length() == about(30 * half_turn, 0.05));
    for (const glm::dvec3 offset : {glm::dvec3(3, -4, 0), {0, 3, 4}, {-4, 0, -3}}) {
        CHECK(sketch.distance_to(center + offset) < 0.007);
    }
}

TEMPLATE_TEST_CASE("a box is its twelve edges, whatever its quaternion's length", "[draw][property]", float, double) {
    using T = TestType;
    for (std::size_t seed = 0; seed < test::trials(30, 10'000); ++seed) {
        CAPTURE(seed);
        test::Dice dice(seed);
        const glm::dvec3 center = dice.in_cube(50);
        const glm::dquat turn = dice.orientation();
        const auto sketch = sketch_of<3>(BasicBox<T>{center, {2, 3, 4}, Quat<T>(turn * dice.scale(1e-30, 1e30))});
        CHECK(sketch.lines.size() == 12);
        CHECK(sketch.length() == about(8 * (2 + 3 + 4), 1e-3));
        CHECK(sketch.every_end([&](const glm::dvec3& end) {
            return close_to(glm::abs(glm::conjugate(turn) * (end - center)), {2, 3, 4});
        }));
        for (const glm::dvec3 middle : {glm::dvec3(0, 3, -4), {-2, 0, 4}, {2, 3, 0}, {-2, -3, 0}}) {
            CHECK(sketch.distance_to(center + turn * middle) < 1e-4);
        }
    }
}

TEMPLATE_TEST_CASE("a swept sphere's lines lie on its capsule and reach both ends", "[draw][property]", float, double) {
    for (std::size_t seed = 0; seed < test::trials(20, 10'000); ++seed) {
        CAPTURE(seed);
        test::Dice dice(seed);
        const glm::dvec3 from = dice.in_cube(50);
        const glm::dvec3 heading = dice.direction();
        const double length = seed == 0 ? 0 : dice.between(1, 50);
        const glm::dvec3 to = from + heading * length;
        const auto sketch = sketch_of<3>(BasicSweptSphere<TestType>{from, to, 3});
        CHECK(sketch.every_end(
            [&](const glm::dvec3& end) { return test::Sketch<3>::distance_to(end, {from, to}) == about(3, 1e-4); }));
        CHECK(sketch.length() == about((length == 0 ? 3 : 4) * (6 * half_turn + length), 0.05));
        if (length == 0) continue;
        CHECK(sketch.distance_to(from - heading * 3.0) < 1e-3);
        CHECK(sketch.distance_to(to + heading * 3.0) < 1e-3);
    }
}

TEMPLATE_TEST_CASE("a swept box's corners slide evenly and turn the short way", "[draw]", float, double) {
    using T = TestType;
    const auto turned = [](double angle) { return glm::angleAxis(angle, glm::dvec3(0, 0, 1)); };
    const BasicBox<T> start{{0, 0, 0}, {4, 1, 2}};

    // Three quarters of a turn one way is a quarter the other.
    const auto sketch =
        sketch_of<3>(Swept<BasicBox<T>>{start, {{10, 0, 0}, {4, 1, 2}, Quat<T>(turned(1.5 * half_turn))}});
    for (const double t : {0.0, 0.3, 0.5, 0.77, 1.0}) {
        for (const glm::dvec3 corner : {glm::dvec3(4, 1, 2), {-4, 1, -2}}) {
            CHECK(sketch.distance_to(glm::dvec3(10 * t, 0, 0) + turned(-t * half_turn / 2) * corner) < 0.006);
        }
    }
    CHECK(sketch.distance_to({0, -1, 2}) < 1e-5);
    CHECK(sketch.distance_to({11, 0, 2}) < 1e-5);
    CHECK(sketch_of<3>(Swept<BasicBox<T>>{start, {{10, 0, 0}, {4, 1, 2}}}).length() == about(2 * 56 + 8 * 10));
}

TEMPLATE_TEST_CASE("a hit is a cross on the surface and an arrow along the normal", "[draw]", float, double) {
    const glm::dvec3 point(1, 2, 3);
    const glm::dvec3 normal(0.6, 0, -0.8);
    const BasicHit<TestType> hit{.point = point, .normal = normal};
    const auto sketch = sketch_of<3>(hit, 10);
    CHECK(close_to(sketch.lines.at(0).from, point));
    CHECK(close_to(sketch.lines.at(0).to, {7, 2, -5}));

    const auto on_surface = [&](const glm::dvec3& end) { return glm::dot(end - point, normal) == about(0); };
    CHECK(std::count_if(sketch.lines.begin(), sketch.lines.end(),
                        [&](const auto& line) { return on_surface(line.from) && on_surface(line.to); }) == 2);
    CHECK(sketch.every_end([&](const glm::dvec3& end) { return glm::dot(end - point, normal) == about(5, 5.001); }));
    CHECK(close_to(sketch_of<3>(hit).lines.at(0).to, point + normal));
}

TEMPLATE_TEST_CASE("every kind of hit is drawn alike", "[draw]", float, double) {
    const auto arrow_tip = [](auto hit) {
        hit.point = {1, 2, 3};
        hit.normal = {0, 1, 0};
        return sketch_of<3>(hit, 2).lines.at(0).to;
    };
    CHECK(close_to(arrow_tip(BasicIndexedHit<TestType>{}), {1, 4, 3}));
    CHECK(close_to(arrow_tip(BasicBulletHit<TestType>{}), {1, 4, 3}));
    CHECK(close_to(arrow_tip(BasicRamHit<TestType>{}), {1, 4, 3}));
    CHECK(close_to(arrow_tip(BasicNearest<TestType>{}), {1, 4, 3}));
}

TEMPLATE_TEST_CASE("an invalid 3D shape or hit draws nothing", "[draw]", float, double) {
    using T = TestType;
    const BasicHit<T> hit{.normal = {0, 1, 0}};
    for (const T bad : {test::nan<T>, test::infinity<T>, T{-1}}) {
        CHECK(sketch_of<3>(BasicSphere<T>{{0, 0, 0}, bad}).lines.empty());
        CHECK(sketch_of<3>(BasicBox<T>{{0, 0, 0}, {1, bad, 1}}).lines.empty());
        CHECK(sketch_of<3>(BasicSweptSphere<T>{{0, 0, 0}, {1, 0, 0}, bad}).lines.empty());
        CHECK(sketch_of<3>(Swept<BasicBox<T>>{{}, {{0, 0, 0}, {1, 1, bad}}}).lines.empty());
        CHECK(sketch_of<3>(hit, bad).lines.empty());
    }
    CHECK(sketch_of<3>(BasicSegment<T>{{0, 0, 0}, {0, test::nan<T>, 0}}).lines.empty());
    CHECK(sketch_of<3>(BasicHit<T>{.point = {test::nan<T>, 0, 0}, .normal = hit.normal}).lines.empty());
    CHECK(sketch_of<3>(BasicHit<T>{.normal = {test::infinity<T>, 0, 0}}).lines.empty());
    CHECK(sketch_of<3>(BasicHit<T>{}).lines.empty());
}

TEMPLATE_TEST_CASE("any valid 3D shape draws a bounded number of finite lines", "[draw]", float, double) {
    using T = TestType;
    for (const auto& sizes : test::extreme_sizes<T>()) {
        const T a = sizes[0], b = sizes[1], c = sizes[2];
        CAPTURE(a, b, c);
        const BasicBox<T> box{{a, -a, 0}, {b, c, b}, detail::make_quat(c, a, -b, T{0})};
        CHECK(sketch_of<3>(box).is_drawable());
        CHECK(sketch_of<3>(Swept<BasicBox<T>>{{}, box}).is_drawable());
        CHECK(sketch_of<3>(BasicSphere<T>{{a, -b, 0}, c}).is_drawable());
        CHECK(sketch_of<3>(BasicSweptSphere<T>{{-a, 0, 0}, {a, b, 0}, c}).is_drawable());
        CHECK(sketch_of<3>(BasicHit<T>{.point = {a, a, a}, .normal = {b, std::numeric_limits<T>::denorm_min(), 0}}, c)
                  .is_drawable());
    }
}
