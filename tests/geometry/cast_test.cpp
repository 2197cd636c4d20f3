#include "support/test.hpp"

#include "thwack/geometry/cast.hpp"
#include "thwack/geometry/overlaps.hpp"
#include "thwack/geometry/sweep_sample.hpp"

#include <array>
#include <numbers>
#include <optional>
#include <type_traits>

namespace {

using thwack::detail::make_quat;

template <class T>
using MovingBox = thwack::Swept<thwack::BasicBox<T>>;

template <class T>
thwack::BasicBox<T> box_of_size(thwack::Vec3<T> half_extents) {
    return {{0, 0, 0}, half_extents};
}

/// A shot's answer from every cast that can take it, so that each case guards them all.
template <class T>
auto every_cast(const thwack::BasicSegment<T>& shot, const thwack::BasicBox<T>& box) {
    const thwack::BasicSweptSphere<T> point{shot.from, shot.to, 0};
    const thwack::BasicSweptSphere<T> speck{shot.from, shot.to, static_cast<T>(1e-20)};
    auto swollen = box;
    swollen.half_extents.z = std::nextafter(box.half_extents.z, test::infinity<T>); // Takes the turning box's way.
    return std::array{thwack::cast(shot, box),
                      thwack::cast(point, box),
                      thwack::cast(speck, box),
                      thwack::cast(shot, MovingBox<T>{box, box}),
                      thwack::cast(shot, MovingBox<T>{box, swollen}),
                      thwack::sweep_sample(shot, box, 960)};
}

template <class T>
void expect_hit(const std::optional<thwack::BasicHit<T>>& hit, double t, const glm::dvec3& point,
                const glm::dvec3& normal) {
    REQUIRE(hit);
    CHECK(hit->t == about(t, 1e-6));
    CHECK(close_to(hit->point, point));
    CHECK(close_to(hit->normal, normal));
    CHECK_FALSE(hit->started_inside);
}

template <class T>
void expect_every_hit(const thwack::BasicSegment<T>& shot, const thwack::BasicBox<T>& box, double t,
                      const glm::dvec3& point, const glm::dvec3& normal) {
    int way = 0;
    for (const auto& hit : every_cast(shot, box)) {
        CAPTURE(way++);
        expect_hit(hit, t, point, normal);
    }
}

} // namespace

TEMPLATE_TEST_CASE("a shot in the plane of a face hits", "[cast]", float, double) {
    expect_every_hit({{-6, 3, 0}, {2, 3, 0}}, box_of_size<TestType>({2, 3, 4}), 0.5, {-2, 3, 0}, {-1, 0, 0});
    expect_every_hit({{6, -3, 4}, {-2, -3, 4}}, box_of_size<TestType>({2, 3, 4}), 0.5, {2, -3, 4}, {1, 0, 0});
}

TEMPLATE_TEST_CASE("quarter turns are exact, so a shot along a turned face hits too", "[cast]", float, double) {
    for (int i = 1; i <= 40; ++i) {
        const auto part = static_cast<TestType>(i * std::numbers::sqrt2 / 20);
        const thwack::BasicBox<TestType> box{{0, 0, 0}, {3, 2, 4}, make_quat<TestType>(0, 0, part, part)};
        expect_hit(thwack::cast({{-6, 3, 4}, {2, 3, 4}}, box), 0.5, {-2, 3, 4}, {-1, 0, 0});
    }
}

TEMPLATE_TEST_CASE("a cast that starts inside or touching gives t = 0 and its start", "[cast]", float, double) {
    using Line = thwack::BasicSegment<TestType>;
    for (const Line& shot : {Line{{1, 0, 0}, {9, 0, 0}}, Line{{2, 0, 0}, {9, 0, 0}}, Line{{1, 1, 1}, {1, 1, 1}}}) {
        for (const auto& hit : every_cast(shot, box_of_size<TestType>({2, 3, 4}))) {
            CHECK(hit == thwack::BasicHit<TestType>{0, shot.from, {1, 0, 0}, true});
        }
    }
    const auto resting = thwack::cast({{5, 7, 0}, {9, 9, 0}, 5}, box_of_size<TestType>({2, 3, 4}));
    REQUIRE(resting);
    CHECK(resting->started_inside);
    CHECK(close_to(resting->point, {5, 7, 0}));
    CHECK(close_to(resting->normal, {0.6, 0.8, 0}));
}

TEMPLATE_TEST_CASE("a shot that is still, falls short or flies away misses", "[cast]", float, double) {
    using Line = thwack::BasicSegment<TestType>;
    for (const Line& shot : {Line{{5, 0, 0}, {5, 0, 0}}, Line{{9, 0, 0}, {3, 0, 0}}, Line{{3, 0, 0}, {9, 0, 0}},
                             Line{{6, 0, 0}, {0, 6, 0}}}) {
        for (const auto& hit : every_cast(shot, box_of_size<TestType>({2, 3, 4}))) CHECK_FALSE(hit);
    }
}

TEMPLATE_TEST_CASE("a shot that ends on the surface hits at t = 1", "[cast]", float, double) {
    const auto box = box_of_size<TestType>({2, 3, 4});
    expect_every_hit({{9, 1, 0}, {2, 0, 0}}, box, 1, {2, 0, 0}, {1, 0, 0});
    expect_hit(thwack::cast({{12, 9, 1}, {5, 7, 0}, 5}, box), 1, {2, 3, 0}, {0.6, 0.8, 0});
}

TEMPLATE_TEST_CASE("a flat box and a point box stop shots", "[cast]", float, double) {
    const auto plate = box_of_size<TestType>({2, 0, 4});
    expect_every_hit({{0, 5, 0}, {0, -5, 0}}, plate, 0.5, {0, 0, 0}, {0, 1, 0});
    expect_every_hit({{0, -5, 0}, {0, 5, 0}}, plate, 0.5, {0, 0, 0}, {0, -1, 0});
    expect_every_hit({{0, 5, 0}, {0, -5, 0}}, box_of_size<TestType>({0, 0, 0}), 0.5, {0, 0, 0}, {0, 1, 0});
}

TEMPLATE_TEST_CASE("a quaternion of any length turns a box, and zero does not", "[cast]", float, double) {
    using Limits = std::numeric_limits<TestType>;
    for (const TestType part : {TestType{1}, TestType{-7}, Limits::denorm_min(), static_cast<TestType>(3e38)}) {
        const thwack::BasicBox<TestType> box{{0, 0, 0}, {4, 1, 1}, make_quat<TestType>(0, 0, part, part)};
        expect_every_hit({{-10, 0, 0}, {10, 0, 0}}, box, 0.45, {-1, 0, 0}, {-1, 0, 0});
    }
    const thwack::BasicBox<TestType> unturned{{0, 0, 0}, {4, 1, 1}, make_quat<TestType>(0, 0, 0, 0)};
    expect_every_hit({{-10, 0, 0}, {10, 0, 0}}, unturned, 0.3, {-4, 0, 0}, {-1, 0, 0});
}

TEMPLATE_TEST_CASE("the normal is that of the face entered, not the largest coordinate", "[cast]", float, double) {
    expect_every_hit({{0, 39, 70}, {0, 31, 70}}, box_of_size<TestType>({59, 36, 80}), 0.375, {0, 36, 70}, {0, 1, 0});
}

TEMPLATE_TEST_CASE("a box is hit beyond its mean radius", "[cast]", float, double) {
    expect_hit(thwack::cast({{55, -100, 75}, {55, 100, 75}}, box_of_size<TestType>({59, 36, 80})), 0.32, {55, -36, 75},
               {0, -1, 0});
}

TEMPLATE_TEST_CASE("a small box far from the origin keeps its size", "[cast]", float, double) {
    constexpr TestType x = 0x1p24;
    const thwack::BasicBox<TestType> box{{x, 0, 0}, {0.25, 1, 1}};
    for (const auto& hit : every_cast<TestType>({{x - 8, 0, 0}, {x + 8, 0, 0}}, box)) {
        REQUIRE(hit);
        CHECK(hit->t == about(0.484375, 1e-8));
    }
}

TEMPLATE_TEST_CASE("a very long shot tells a tiny box from the space beside it", "[cast]", float, double) {
    const auto box = box_of_size(thwack::Vec3<TestType>(0x1p-10));
    constexpr TestType end = 0x1p20, radius = 0x1p-10;
    CHECK(thwack::cast({{-end, -end, 0x1.fp-11}, {end, end, 0x1.fp-11}}, box));
    CHECK_FALSE(thwack::cast({{-end, -end, 0x1.1p-10}, {end, end, 0x1.1p-10}}, box));
    CHECK(thwack::cast({{-end, 0x1.bp-10, 0x1.bp-10}, {end, 0x1.bp-10, 0x1.bp-10}, radius}, box));
    CHECK_FALSE(thwack::cast({{-end, 0x1.cp-10, 0x1.cp-10}, {end, 0x1.cp-10, 0x1.cp-10}, radius}, box));
}

TEMPLATE_TEST_CASE("a ray may end as far off as a float reaches", "[cast]", float, double) {
    const auto box = box_of_size<TestType>({2, 3, 4});
    const thwack::Vec3<TestType> horizon{0x1p127, 0x1p126, 0};
    expect_hit(thwack::cast({{-6, 0, 0}, horizon}, box), 0, {-2, 2, 0}, {-1, 0, 0});
    expect_hit(thwack::cast({{-7, 0, 0}, horizon, 1}, box), 0, {-2, 2, 0}, {-1, 0, 0});
    CHECK_FALSE(thwack::cast({{-9, 0, 0}, horizon}, box));
}

TEMPLATE_TEST_CASE("a sphere meets a face, an edge and a corner", "[cast]", float, double) {
    const auto box = box_of_size<TestType>({10, 10, 10});
    expect_hit(thwack::cast({{20, 3, 0}, {0, 3, 0}, 5}, box), 0.25, {10, 3, 0}, {1, 0, 0});
    expect_hit(thwack::cast({{20, 13, 0}, {0, 13, 0}, 5}, box), 0.3, {10, 10, 0}, {0.8, 0.6, 0});
    expect_hit(thwack::cast({{20, 12, -12}, {0, 12, -12}, 3}, box), 0.45, {10, 10, -10}, glm::dvec3(1, 2, -2) / 3.0);
    expect_hit(thwack::cast({{20, 15, 0}, {-20, 15, 0}, 5}, box), 0.25, {10, 10, 0}, {0, 1, 0});
    CHECK_FALSE(thwack::cast({{20, 14, 14}, {-20, 14, 14}, 5}, box));
}

TEMPLATE_TEST_CASE("a box that slides over a still bullet hits it", "[cast]", float, double) {
    const thwack::Swept<thwack::BasicBox<TestType>> box{{{-10, 0, 0}, {1, 1, 1}}, {{10, 0, 0}, {1, 1, 1}}};
    expect_hit(thwack::cast({{0, 0, 0}, {0, 0, 0}}, box), 0.45, {11, 0, 0}, {1, 0, 0});
    expect_hit(thwack::cast({{0, 0, 0}, {0, 0, 0}, 2}, box), 0.35, {11, 0, 0}, {1, 0, 0});
    CHECK_FALSE(thwack::cast({{-8, 0, 0}, {12, 0, 0}}, box));
}

TEMPLATE_TEST_CASE("a turning plate strikes what lies the short way round", "[cast]", float, double) {
    const auto plate = box_of_size<TestType>({10, 0, 1});
    const double root_half = std::sqrt(0.5);
    for (const TestType part : {TestType{1}, TestType{-3}}) {
        const thwack::Swept<thwack::BasicBox<TestType>> paddle{
            plate, {{0, 0, 0}, {10, 0, 1}, make_quat<TestType>(0, 0, part, part)}};
        expect_hit(thwack::cast({{5, 5, 0}, {5, 5, 0}}, paddle), 0.5, {0, std::sqrt(50.0), 0},
                   {-root_half, root_half, 0});
        CHECK_FALSE(thwack::cast({{5, -5, 0}, {5, -5, 0}}, paddle));

        // It touches a sphere of radius 4, 8 up, after 60 degrees.
        expect_hit(thwack::cast({{0, 8, 0}, {0, 8, 0}, 4}, paddle), 2.0 / 3, {0, std::sqrt(48.0), 0},
                   {-std::sqrt(0.75), 0.5, 0});
    }
}

TEMPLATE_TEST_CASE("a long pass a hair above a turning face is a miss", "[cast]", float, double) {
    const thwack::BasicBox<TestType> table{{0, -1, 0}, {9, 1, 9}};
    const MovingBox<TestType> turntable{table, {table.center, table.half_extents, make_quat<TestType>(0, 20, 0, 1)}};
    constexpr TestType hair = 0x1p-26;
    CHECK_FALSE(thwack::cast({{-7, hair, 3}, {8, hair, -2}}, turntable));

    // It lands at (1, 0, 1), and the table then turns the second half of its way.
    const double rest = std::atan(20.0), c = std::cos(rest), s = std::sin(rest);
    expect_hit(thwack::cast({{-7, hair, 3}, {9, -hair, -1}}, turntable), 0.5, {c + s, 0, c - s}, {0, 1, 0});
}

TEST_CASE("a shot within rounding of a face's plane hits where it is over the box", "[cast]") {
    // It sinks by three units in the last place, and reaches the plane only as it leaves the far side.
    for (int i = 0; i < 200; ++i) {
        const double top = 3 + i / 200.0, ulp = 0x1p-51;
        const auto hit =
            thwack::cast({{-21, top + 2 * ulp, 0}, {13.4, top - ulp, 0}}, box_of_size<double>({1.9, top, 4}));
        CHECK((!hit || std::abs(-21 + 34.4 * hit->t) <= 1.9 + 1e-12));
    }
}

TEST_CASE("a gap too small to square is still a gap", "[cast]") {
    const auto dot = box_of_size<double>({0, 0, 0});
    CHECK_FALSE(thwack::overlaps({{1e-200, 0, 0}, 0}, dot));
    CHECK_FALSE(thwack::cast({{1e-200, 0, 0}, {1, 0, 0}}, dot));
}

TEMPLATE_TEST_CASE("a swept box changes size at an even rate", "[cast]", float, double) {
    expect_hit(thwack::cast({{4, 0, 0}, {4, 0, 0}},
                            MovingBox<TestType>{box_of_size<TestType>({1, 1, 1}), box_of_size<TestType>({5, 1, 1})}),
               0.75, {5, 0, 0}, {1, 0, 0});
}

TEST_CASE("the last sample is the segment's end, to the bit", "[cast]") {
    const auto hit = thwack::sweep_sample({{-1e6, 0, 0}, {0.1, 0, 0}}, box_of_size<double>({1, 1, 1}));
    REQUIRE(hit);
    CHECK(hit->point.x == 0.1);
}

TEMPLATE_TEST_CASE("braces stand for any shape", "[cast]", float, double) {
    const thwack::Vec3<TestType> a{-9, 0, 0}, b{1, 0, 0}, center{0, 0, 0}, half{1, 1, 1};
    const auto q = make_quat<TestType>(0, 0, 0, 1);
    const thwack::BasicBox<TestType> box{center, half, q};
    const thwack::Swept<thwack::BasicBox<TestType>> swept{box, box};
    const thwack::BasicSegment<TestType> segment{a, b};
    const thwack::BasicSweptSphere<TestType> sphere{a, b, 2};

    for (const auto& hit :
         {thwack::cast({a, b}, box), thwack::cast({.from = a, .to = b}, box), thwack::cast({a, b}, swept),
          thwack::cast(segment, {center, half, q}), thwack::cast(segment, {center, half}), thwack::cast(segment, swept),
          thwack::cast<TestType>({a, b}, {center, half, q})}) {
        expect_hit(hit, 0.8, {-1, 0, 0}, {-1, 0, 0});
    }
    for (const auto& hit : {thwack::cast({a, b, 2}, box), thwack::cast({a, b, 2}, swept),
                            thwack::cast(sphere, {center, half, q}), thwack::cast(sphere, swept)}) {
        expect_hit(hit, 0.6, {-1, 0, 0}, {-1, 0, 0});
    }
    CHECK(thwack::overlaps({a, 8}, box));
    CHECK(thwack::overlaps({b, half, q}, box));
    CHECK(thwack::overlaps(box, {b, half}));
    CHECK(thwack::in_grown_box({a, 8}, box));
    if constexpr (std::is_same_v<TestType, float>) {
        CHECK(thwack::cast({a, b}, {center, half, q}));
        CHECK(thwack::overlaps({a, 8}, {center, half, q}));
    }
}
