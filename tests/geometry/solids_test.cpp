#include "support/test.hpp"

#include "thwack/asteroid/rock.hpp"
#include "thwack/geometry.hpp"

#include <numbers>

namespace solids_test {
namespace {

using namespace thwack;

struct Xy {
    float x, y;
};

struct Xyz {
    double X, Y, Z; // NOLINT(readability-identifier-naming): as Unreal names them.
};

TEMPLATE_TEST_CASE("a path hits each round solid", "[solids]", float, double) {
    using T = TestType;
    const auto corner =
        cast(BasicSegment<T>{{20, 8, 0}, {0, 8, 0}}, BasicRoundedBox<T>{{0, 0, 0}, {10, 10, 10}, {}, 5});
    REQUIRE(corner);
    CHECK(corner->t == about(0.55));
    CHECK(close_to(corner->point, {9, 8, 0}));
    CHECK(close_to(corner->normal, {0.8, 0.6, 0}));

    const BasicSphere<T> ball{{0, 0, 0}, 5};
    const BasicSegment<T> high{{-10, 3, 0}, {10, 3, 0}}, level{{-10, 0, 0}, {10, 0, 0}};
    CHECK(cast(high, ball).value().t == about(0.3));
    CHECK(cast(high, BasicCapsule<T>{{0, 0, 0}, {0, 0, 0}, 5}).value().t == about(0.3));
    CHECK(cast(level, BasicCapsule<T>{{0, -5, 0}, {0, 5, 0}, 2}).value().t == about(0.4));
    CHECK(cast(BasicSweptSphere<T>{level.from, level.to, 1}, BasicShape<T>(ball)).value().t == about(0.2));
    CHECK(cast(level, BasicSphere<T>{}).value().t == about(0.5));

    // Touching is a hit: at a tangent, at the very end, and at the start.
    CHECK(cast(BasicSegment<T>{{-10, 5, 0}, {10, 5, 0}}, ball).value().t == about(0.5));
    CHECK(cast(BasicSegment<T>{{-10, 3, 0}, {-4, 3, 0}}, ball).value().t == 1);
    CHECK(cast(BasicSegment<T>{{0, 5, 0}, {0, 9, 0}}, ball) == BasicHit<T>{0, {0, 5, 0}, {0, 1, 0}, true});
    CHECK_FALSE(cast(BasicSegment<T>{{0, 6, 0}, {0, 9, 0}}, ball));
}

TEST_CASE("a shot from far away still hits or misses a small sphere correctly", "[solids]") {
    const Sphere seed{{0, 0, 0}, 0.001F};
    CHECK(cast(Segment{{-1e6F, 0.00099F, 0}, {1e6F, 0.00099F, 0}}, seed));
    CHECK_FALSE(cast(Segment{{-1e6F, 0.00101F, 0}, {1e6F, 0.00101F, 0}}, seed));
}

TEMPLATE_TEST_CASE("separation gives the gap or the depth", "[solids]", float, double) {
    using T = TestType;
    const BasicBox<T> cube{{0, 0, 0}, {100, 100, 100}};
    CHECK(separation(BasicSphere<T>{{0, 0, -90}, 5}, cube) == BasicSeparation<T>{-15, {0, 0, -100}, {0, 0, -1}});
    CHECK(separation(cube, BasicSphere<T>{{0, 0, -110}, 5}) == BasicSeparation<T>{5, {0, 0, -105}, {0, 0, 1}});
    CHECK(separation(BasicBox<T>{{0, 101, 0}, {1, 1, 1}}, cube) == BasicSeparation<T>{0, {0, 100, 0}, {0, 1, 0}});

    const BasicCapsule<T> rod{{-5, 0, 0}, {5, 0, 0}, 1}, crossing{{2, -5, 0}, {2, 5, 0}, 1};
    CHECK(separation(BasicCapsule<T>{{0, 3, 0}, {9, 3, 0}, 1}, rod).value().distance == about(1));
    CHECK(separation(crossing, rod).value().distance == about(-2));
    CHECK(close_to(glm::abs(separation(crossing, rod).value().normal), {0, 0, 1}));
    CHECK(overlaps(rod, BasicCapsule<T>{{7, 0, 0}, {9, 0, 0}, 1}));
    CHECK(close_to(closest_point(rod, Vec3<T>{8, 4, 0}), {5.6, 0.8, 0}));
    CHECK(closest_point(rod, Vec3<T>{3, 0.5, 0}) == Vec3<T>{3, 0.5, 0});

    // A rounded box is not read as the box that has its half extents.
    const BasicRoundedBox<T> pebble{{0, 0, 0}, {10, 10, 10}, {}, 5};
    CHECK_FALSE(overlaps(BasicSphere<T>{{10, 10, 10}, 1}, pebble));
    CHECK_FALSE(overlaps(pebble, BasicBox<T>{{10, 10, 10}, {1, 1, 1}}));
    CHECK(close_to(closest_point(pebble, Vec3<T>{13, 11, 0}), {9, 8, 0}));
}

TEMPLATE_TEST_CASE("a swept solid slides and turns", "[solids]", float, double) {
    using T = TestType;
    const BasicBox<T> before{{-10, 0, 0}, {1, 1, 1}}, after{{10, 0, 0}, {1, 1, 1}}, crate{{0, 0, 0}, {2, 3, 4}};
    const auto slid = cast(Swept{before, after}, crate);
    REQUIRE(slid);
    CHECK(slid->t == about(0.35));
    CHECK(slid->normal == Vec3<T>{-1, 0, 0});
    CHECK(slid->point.x == -2);
    CHECK(cast(Swept<BasicBox<T>>{before, after}, crate) == slid);
    CHECK(cast(Swept{crate, after}, after).value().started_inside == false);
    CHECK(cast(Swept{after, before}, after).value().started_inside);

    const T aside = 8 / std::numbers::sqrt2_v<T>;
    const Swept sword{BasicCapsule<T>{{0, 0, 0}, {10, 0, 0}, 0}, BasicCapsule<T>{{0, 0, 0}, {0, 10, 0}, 0}};
    CHECK(cast(sword, BasicSphere<T>{{aside, aside, 0}, 1}).value().t == about(0.420214));
    CHECK_FALSE(cast(sword, BasicSphere<T>{{-aside, -aside, 0}, 1}));

    // A blast that swells from nothing.
    CHECK(cast(Swept{BasicSphere<T>{{12, 0, 0}, 0}, BasicSphere<T>{{12, 0, 0}, 20}}, crate).value().t == about(0.5));
}

TEMPLATE_TEST_CASE("a solid that stays a hair above a floor misses it, and one that lands has its exact normal",
                   "[solids]", float, double) {
    using T = TestType;
    const BasicBox<T> floor{{0, -1, 0}, {10'000, 1, 10'000}};
    const auto hair = static_cast<T>(0x1p-16);
    const BasicCapsule<T> standing{{0, 1 + hair, 0}, {0, 3, 0}, 1};
    CHECK_FALSE(cast(Swept{standing, BasicCapsule<T>{{500, 1 + hair, 70}, {500, 3, 70}, 1}}, floor));
    CHECK_FALSE(cast(Swept{standing, BasicCapsule<T>{standing.from, {2, 2, 0}, 1}}, floor));
    CHECK_FALSE(cast(Swept{BasicCapsule<T>{standing.from, {9, 1 + hair, 0}, 1},
                           BasicCapsule<T>{standing.from, {-5, 1 + hair, 7}, 1}},
                     floor));

    const auto landed =
        cast(Swept{BasicCapsule<T>{{0, 3, 0}, {1, 5, 2}, 1}, BasicCapsule<T>{{7, -1, 0}, {8, 1, 2}, 1}}, floor);
    REQUIRE(landed);
    CHECK(landed->t == about(0.5));
    CHECK(landed->normal == Vec3<T>{0, 1, 0});
    CHECK(landed->point.y == 0);
}

TEST_CASE("separation and overlaps agree on solids whose radii add up to more than a float holds", "[solids]") {
    const Sphere vast{{-3e38F, 0, 0}, 3e38F};
    const Capsule other{{2e38F, 0, 0}, {2e38F, 1, 0}, 3e38F};
    CHECK(overlaps(vast, other));
    CHECK(separation(vast, other).value().distance < 0);
}

TEST_CASE("boxes overlap when their edges are off parallel by the least double", "[solids]") {
    const double least = std::numeric_limits<double>::denorm_min();
    const BasicBox<double> a{{0.5, -1, 0}, {least, 1, 0}, detail::make_quat(-least, 2.0, 0.0, -1.0)};
    const BasicBox<double> b{{1, 0.5, -1}, {2, 2, 2}, detail::make_quat(least, -0.5, least, 0.0)};
    CHECK(overlaps(a, b));
}

TEST_CASE("a ricochet in double clears a planet that is ten million times its path", "[solids]") {
    const BasicCircle<double> planet{{772567.22160197096, 0}, 772567.22385915846};
    const BasicSweptCircle<double> shot{{-0.015975, -0.0418799}, {0.013141, 0.0344503}};
    CHECK_FALSE(cast(ricochet(shot, cast(shot, planet).value()).value(), planet));
}

TEMPLATE_TEST_CASE("the plane has the same queries", "[solids]", float, double) {
    using T = TestType;
    const BasicRect<T> upright{{0, 0}, {4, 1}, std::numbers::pi_v<T> / 2},
        tilted{{0, 0}, {5, 0}, std::numbers::pi_v<T> / 4};
    const BasicCircle<T> coin{{6, 0}, 2};
    CHECK(cast(BasicSweptCircle<T>{{-10, 3}, {10, 3}, 1}, upright).value().t == about(0.4));
    CHECK(close_to(closest_point(tilted, Vec2<T>{2, 0}), {1, 1}));
    CHECK(separation(coin, upright).value().distance == about(3));
    CHECK(cast(Swept{BasicRect<T>{{-10, 0}, {1, 1}}, BasicRect<T>{{10, 0}, {1, 1}}}, coin).value().t == about(0.65));
    CHECK(BasicShape2D<T>(upright).core().angle == about(std::numbers::pi / 2));

    // Lines that cross, and circles with one centre, part within the plane.
    const auto crossed = separation(BasicRect<T>{{0, 1}, {0, 3}}, BasicRect<T>{{0, 0}, {9, 0}});
    CHECK(crossed == BasicSeparation2D<T>{-2, {0, 0}, {0, 1}});
    CHECK(separation(coin, coin) == BasicSeparation2D<T>{-4, {8, 0}, {1, 0}});
}

TEMPLATE_TEST_CASE("a sector can be cast at and overlapped", "[solids]", float, double) {
    using T = TestType;
    const BasicSector<T> shield{{0, 0}, 40, 50, -1, 2};
    const auto outside = cast(BasicSweptCircle<T>{{100, 0}, {0, 0}, 2}, shield);
    REQUIRE(outside);
    CHECK(outside->t == about(0.48));
    CHECK(close_to(outside->point, {50, 0}));
    CHECK(close_to(outside->normal, {1, 0}));
    CHECK(cast(BasicSweptCircle<T>{{-100, 0}, {100, 0}, 2}, shield).value().t == about(0.69));
    CHECK_FALSE(cast(BasicSweptCircle<T>{{-100, 0}, {37, 0}, 2}, shield));

    const auto normal_from = [&](T x, T y) {
        return cast(BasicSweptCircle<T>{{x, y}, {0, 0}, 3}, shield).value().normal;
    };
    CHECK(close_to(normal_from(41, 0), {-1, 0}));
    CHECK(close_to(normal_from(52, 0), {1, 0}));
    CHECK(close_to(normal_from(25, 37), {-std::sin(1.0), std::cos(1.0)}));
    CHECK(close_to(normal_from(23, -38), {-std::sin(1.0), -std::cos(1.0)}));

    CHECK(overlaps(BasicCircle<T>{{52, 0}, 2}, shield));
    CHECK(overlaps(shield, BasicRect<T>{{0, 0}, {99, 99}}));
    CHECK(overlaps(BasicRect<T>{{45, 0}, {1, 1}}, shield));
    CHECK_FALSE(overlaps(shield, BasicRect<T>{{0, 0}, {30, 20}}));
}

TEST_CASE("a game's own structs are read as the solids that their members describe", "[solids]") {
    struct Blob {
        Xyz position;
        float radius;
    };
    struct Limb {
        glm::vec3 from, to;
        float radius;
    };
    struct Prop {
        Shape shape;
    };
    struct Coin {
        int x, y, radius;
    };
    struct Wall {
        Xy center;
        float hx, hy, angle;
    };
    struct Arrow {
        Xy from, to;
        int damage;
    };

    const Blob blob{{0, 0, 0}, 5};
    const Limb limb{{-10, 3, 0}, {10, 3, 0}, 0};
    static_assert(std::same_as<decltype(cast(limb, blob)), std::optional<BasicHit<double>>>);
    CHECK(cast(limb, blob).value().t == about(0.3));
    CHECK(separation(limb, blob).value().distance == about(-2));
    CHECK(overlaps(limb, Box{{0, 0, 0}, {1, 3, 1}}));
    CHECK(overlaps(Prop{Capsule{{0, 9, 0}, {0, 6, 0}, 1}}, blob));
    CHECK(cast(Swept{Blob{{-20, 0, 0}, 1}, Blob{{0, 0, 0}, 1}}, Prop{Sphere{{0, 0, 0}, 1}}).value().t == about(0.9));
    CHECK(close_to(closest_point(blob, Xyz{0, 10, 0}), {0, 5, 0}));

    const Wall wall{{0, 0}, 1, 9, 0};
    const Arrow arrow{{-5, 0}, {3, 8}, 7};
    CHECK(overlaps(Coin{3, 0, 2}, wall));
    const auto bounced = ricochet(arrow, cast(arrow, wall).value());
    REQUIRE(bounced);
    CHECK(bounced->damage == 7);
    CHECK(close_to(as<glm::vec2>(bounced->from), {-1, 4}));
    CHECK(close_to(as<glm::vec2>(bounced->to), {-5, 8}));
}

TEST_CASE("ricochet takes any kind of hit", "[solids]") {
    const Segment shot{{0, 4, 0}, {8, -4, 0}};
    const Hit hit{0.5F, {4, 0, 0}, {0, 1, 0}};
    CHECK(close_to(ricochet(shot, hit).value().to, {8, 4, 0}));
    CHECK(ricochet(shot, IndexedHit{hit}) == ricochet(shot, hit));
    CHECK(ricochet(shot, BulletHit{.t = 0.5F, .normal = {0, 2, 0}}) == ricochet(shot, hit));
    CHECK_FALSE(ricochet(shot, Hit{0, shot.from, {0, -1, 0}, true}));
    CHECK_FALSE(ricochet(shot, Hit{}));
    CHECK_FALSE(ricochet(shot, IndexedHit{{0, shot.from, {0, -1, 0}, true}}));
    CHECK_FALSE(ricochet(shot, BulletHit{.t = 0, .normal = {0, -1, 0}}));
    CHECK_FALSE(ricochet(shot, Hit{test::nan<float>, {}, {0, 1, 0}}));

    struct Report {
        std::size_t target;
        double t;
        Xyz normal;
        bool started_inside;
    };
    CHECK(ricochet(shot, Report{7, 0.5, {0, 1, 0}, false}) == ricochet(shot, hit));
    CHECK_FALSE(ricochet(shot, Report{7, 0, {0, -1, 0}, true}));
}

TEMPLATE_TEST_CASE("an invalid solid touches nothing, and says why", "[solids]", float, double) {
    using T = TestType;
    const BasicRoundedBox<T> blunt{{0, 0, 0}, {1, 2, 3}, {}, 2};
    const BasicCapsule<T> lost{{0, 0, 0}, {test::nan<T>, 0, 0}, 1}, rod{{0, 0, 0}, {1, 0, 0}, 1};
    const BasicRect<T> spun{{0, 0}, {1, 1}, test::infinity<T>};
    CHECK(why_invalid(blunt) == "rounding is above the least half extent");
    CHECK(why_invalid(BasicShape<T>(blunt)) == why_invalid(blunt));
    CHECK(why_invalid(lost) == "to is NaN, infinite or beyond 3.4e38");
    CHECK(why_invalid(Swept{rod, lost}) == why_invalid(lost));
    CHECK(why_invalid(spun) == "angle is NaN, infinite or beyond 3.4e38");
    CHECK(why_invalid(BasicShape2D<T>(spun)) == why_invalid(spun));
    CHECK(why_invalid(BasicSweptCircle<T>{.radius = -1}) == "radius is negative");
    CHECK_FALSE(why_invalid(Swept{rod, rod}));

    CHECK_FALSE(overlaps(blunt, rod));
    CHECK_FALSE(separation(rod, lost));
    CHECK_FALSE(cast(Swept{rod, lost}, rod));
    CHECK_FALSE(cast(BasicSegment<T>{}, blunt));
    CHECK_FALSE(cast(BasicSweptCircle<T>{.radius = -1}, BasicSector<T>{{0, 0}, 0, 1, 0, 7}));
    CHECK_FALSE(overlaps(spun, BasicSector<T>{{0, 0}, 0, 1, 0, 7}));
    CHECK(std::isnan(closest_point(lost, Vec3<T>(0)).x));
}

} // namespace
} // namespace solids_test
