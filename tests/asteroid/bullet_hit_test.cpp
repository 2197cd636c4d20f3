#include "asteroid/range.hpp"
#include "support/test.hpp"

#include <glm/vec4.hpp>

#include <memory>

using namespace thwack;

TEMPLATE_TEST_CASE("a hit carries its ids, point, direction, wear, push, spin and ripple", "[asteroid][spec]", float,
                   double) {
    using T = TestType;
    // A quarter turn about z takes the rock's x to the world's y.
    const BasicRock<T> rock{.position = {100, 0, 0},
                            .orientation = detail::make_quat<T>(0, 0, 1, 1),
                            .asteroid = make_asteroid<T>(20, {30, 10, 20}),
                            .id = 7};
    const auto hit = bullet_hit(BasicShot<T>{{80, 8, 0}, {120, 8, 0}, 5, 6}, rock);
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
    CHECK(close_to(hit->push, {4.0 / 20, 0, 0}, 1e-7));
    CHECK(close_to(hit->spin, {0, 0, -8 * 0.5 / 400}, 1e-8));
    CHECK(close_to(hit->ripple.point, {8, 10, 0}));
    CHECK(hit->ripple.strength == 1);
}

TEMPLATE_TEST_CASE("a still bullet's direction is into the rock", "[asteroid][spec]", float, double) {
    const auto hit = bullet_hit(BasicShot<TestType>{{0, 9, 0}, {0, 9, 0}}, test::cube_at<TestType>({0, 0, 0}));
    REQUIRE(hit);
    CHECK(hit->t == 0);
    CHECK(close_to(hit->direction, {0, -1, 0}));
}

TEMPLATE_TEST_CASE("a dead or invalid shot, rock or rule gives no hit", "[asteroid]", float, double) {
    using T = TestType;
    const BasicShot<T> shot{{-20, 0, 0}, {20, 0, 0}};
    CHECK(bullet_hit(shot, BasicRock<T>{}));
    CHECK_FALSE(bullet_hit(BasicShot<T>{.alive = false}, BasicRock<T>{}));
    CHECK_FALSE(bullet_hit(shot, BasicRock<T>{.alive = false}));
    CHECK_FALSE(bullet_hit(BasicShot<T>{.to = {test::nan<T>, 0, 0}}, BasicRock<T>{}));
    CHECK_FALSE(bullet_hit(shot, test::cube_at<T>({0, 0, 0}, 0)));
    CHECK_FALSE(bullet_hit(shot, BasicRock<T>{}, {.sample_steps = 1025}));
    CHECK(bullet_hit(shot, BasicRock<T>{}, {.sample_steps = 1024}));
    CHECK(why_invalid(BasicRockRules<T>{.sample_steps = -1}) == "sample_steps is not from 0 to 1024");
    CHECK(why_invalid(BasicShip<T>{.radius = -1}) == "radius is negative");
    CHECK(why_invalid(BasicRock<T>{.spin = {0, test::nan<T>, 0}}).value().starts_with("spin is NaN"));
    CHECK(why_invalid(BasicShot<T>{.from = {0, test::nan<T>, 0}}).value().starts_with("from is NaN"));
}

TEST_CASE("braces stand for a shot, and a segment will do", "[asteroid]") {
    CHECK(bullet_hit({{-20, 0, 0}, {20, 0, 0}}, Rock{}).value().t == about(0.25));
    CHECK(bullet_hit(Segment{{-20, 0, 0}, {20, 0, 0}}, BasicRock<double>{}).value().t == about(0.25));
}

TEST_CASE("apply_hit writes the members that a rock has", "[asteroid][spec]") {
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
    hit.destroyed = true;
    apply_hit(hit, rock);
    CHECK_FALSE(rock.alive);
}

TEST_CASE("a rock's parts may be padded, constant or impossible to copy", "[asteroid]") {
    struct Node {
        float x = 5, y = 0, z = 0;
        std::unique_ptr<int> parent;
    };
    struct Size {
        float radius = 2;
        const float original_radius = 2;
        glm::vec4 half_extents{1, 1, 1, 7};
        std::unique_ptr<int> mesh;
    };
    struct Body {
        Node position;
        glm::quat orientation{};
        Size asteroid;
        glm::vec4 velocity{0, 0, 0, 9};
    } rock;
    apply_hit(bullet_hit({{0, 0, 0}, {8, 0, 0}}, rock).value(), rock);
    CHECK(rock.asteroid.half_extents.z == about(0.985));
    CHECK(rock.asteroid.half_extents.w == 7);
    CHECK(rock.velocity == glm::vec4(2, 0, 0, 9));
}

#ifdef __GNUC__
TEST_CASE("a packed rock is read and written", "[asteroid]") {
    struct Triple {
        float x, y, z;
    };
    struct Turn {
        float x, y, z, w;
    };
    struct Size {
        float radius, original_radius;
        Triple half_extents, original_half_extents;
    };
    struct [[gnu::packed]] Wire {
        char kind = 0;
        Triple position{5, 0, 0}, velocity{}, spin{}, from{0, 0, 0}, to{8, 0, 0};
        Turn orientation{0, 0, 0, 1};
        Size asteroid{2, 2, {1, 1, 1}, {1, 1, 1}};
        std::uint64_t id = 7;
    } rock;
    const BulletHit hit = bullet_hit(rock, rock).value();
    CHECK(hit.t == about(0.5));
    CHECK(hit.target_id == 7);
    apply_hit(hit, rock);
    CHECK(+rock.asteroid.radius == about(1.97));
    CHECK(+rock.velocity.x == about(2));
}
#endif

TEST_CASE("a rock keeps its latest eight ripples", "[asteroid][spec]") {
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
