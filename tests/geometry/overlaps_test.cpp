#include "support/test.hpp"

#include "geometry/awkward_boxes.hpp"
#include "thwack/geometry/cast.hpp"
#include "thwack/geometry/overlaps.hpp"
#include "thwack/geometry/sweep_sample.hpp"

#include <array>
#include <utility>

TEMPLATE_TEST_CASE("shapes that only touch overlap, whatever their size", "[overlaps]", float, double) {
    using Solid = thwack::BasicBox<TestType>;
    const Solid box{{0, 0, 0}, {2, 3, 4}}, plate{{0, 0, 0}, {2, 0, 4}}, dot{{2, 3, 4}, {0, 0, 0}};
    CHECK(thwack::overlaps({{5, 7, 0}, 5}, box));
    CHECK_FALSE(thwack::overlaps({{5, 7, 0}, 4.875}, box));
    CHECK(thwack::overlaps({{2, 0, 4}, 0}, plate));
    CHECK(thwack::overlaps(box, dot));
    CHECK(thwack::overlaps(dot, dot));
    CHECK_FALSE(thwack::overlaps(plate, dot));
    CHECK(thwack::overlaps(plate, Solid{{4, 0, 8}, {2, 0, 4}}));
    CHECK_FALSE(thwack::overlaps(plate, Solid{{4.125, 0, 0}, {2, 0, 4}}));
}

TEMPLATE_TEST_CASE("overlaps keep a small box's size far from the origin", "[overlaps]", float, double) {
    constexpr TestType x = 0x1p24;
    const thwack::BasicBox<TestType> box{{x, 0, 0}, {0.25, 1, 1}, thwack::detail::make_quat<TestType>(0, 0, 0, 0)};
    for (const auto& [size, meets] : {std::pair<TestType, bool>{1.75, true}, {1.625, false}}) {
        CHECK(thwack::overlaps({{x + 2, 0, 0}, size}, box) == meets);
        CHECK(thwack::in_grown_box({{x + 2, 0, 0}, size}, box) == meets);
        CHECK(thwack::overlaps(box, {{x + 2, 0, 0}, {size, 1, 1}}) == meets);
    }
}

TEMPLATE_TEST_CASE("the closest point is on the surface, or the point itself inside", "[overlaps]", float, double) {
    const thwack::BasicBox<TestType> box{{10, 0, 0}, {4, 1, 1}, thwack::detail::make_quat<TestType>(0, 0, 1, 1)};
    CHECK(close_to(thwack::closest_point(box, {14, 8, 0.5}), {11, 4, 0.5}));
    CHECK(close_to(thwack::closest_point(box, {10.5, 3, 0}), {10.5, 3, 0}, 0));
    CHECK(close_to(thwack::detail::to_local(box, {10.5, 3, 0}), {3, -0.5, 0}));

    const auto outside = thwack::detail::nearest_surface(thwack::detail::solid_from(box), {14, 8, 0.5});
    CHECK(outside.distance == about(5));
    CHECK(close_to(outside.normal, {0.6, 0.8, 0}));
    const auto inside = thwack::detail::nearest_surface(thwack::detail::solid_from(box), {9.5, 3, 0});
    CHECK(inside.distance == 0);
    CHECK(close_to(inside.normal, {-1, 0, 0}));
}

TEMPLATE_TEST_CASE("no pair query reports a hit for an invalid shape", "[overlaps][cast]", float, double) {
    using Swept = thwack::Swept<thwack::BasicBox<TestType>>;
    const thwack::BasicBox<TestType> sound{{0, 0, 0}, {9, 9, 9}};
    auto box = sound;
    thwack::BasicSweptSphere<TestType> path{{0, 0, 0}, {1, 1, 1}, 1};

    // Every query that reads the box, and then every one that reads the path.
    const auto box_hits = [&] {
        return std::array{thwack::cast(path, box).has_value(),
                          thwack::cast({path.from, path.to}, box).has_value(),
                          thwack::cast(path, Swept{box, sound}).has_value(),
                          thwack::cast(path, Swept{sound, box}).has_value(),
                          thwack::sweep_sample({path.from, path.to}, box).has_value(),
                          thwack::overlaps({path.from, 1}, box),
                          thwack::in_grown_box({path.from, 1}, box),
                          thwack::overlaps(box, sound),
                          thwack::overlaps(sound, box),
                          !std::isnan(thwack::closest_point(box, path.from).x)};
    };
    const auto path_hits = [&] {
        return std::array{thwack::cast(path, box).has_value(), thwack::cast(path, Swept{box, box}).has_value(),
                          thwack::overlaps({path.from + path.to, path.radius}, box),
                          thwack::in_grown_box({path.from + path.to, path.radius}, box)};
    };
    const auto spoil = [](TestType& field, TestType bad, const auto& queries) {
        for (const bool hit : queries()) CHECK(hit);
        const TestType good = std::exchange(field, bad);
        for (const bool hit : queries()) CHECK_FALSE(hit);
        field = good;
    };

    for (const TestType bad : {test::nan<TestType>, test::infinity<TestType>, -test::infinity<TestType>}) {
        for (glm::length_t i = 0; i < 4; ++i) spoil(box.orientation[i], bad, box_hits);
        for (glm::length_t i = 0; i < 3; ++i) {
            spoil(box.center[i], bad, box_hits);
            spoil(box.half_extents[i], bad, box_hits);
            spoil(box.half_extents[i], -0.5, box_hits);
            spoil(path.from[i], bad, path_hits);
            spoil(path.to[i], bad, path_hits);
        }
        spoil(path.radius, bad, path_hits);
        CHECK_FALSE(thwack::sweep_sample({{0, 0, 0}, {bad, 0, 0}}, box));
        CHECK(std::isnan(thwack::closest_point(box, {0, bad, 0}).x));
    }
    spoil(path.radius, -0.5, path_hits);
}

namespace box_oracle {
namespace {

TEMPLATE_TEST_CASE("sphere tests and the closest point agree with long double", "[overlaps][property]", float, double) {
    for (std::size_t seed = 0; seed < test::trials(2'000, 500'000); ++seed) {
        CAPTURE(seed);
        test::Dice dice(seed);
        const double size = seed % 4 == 3 ? dice.scale(1e-12, 1e18) : dice.scale(1e-3, 1e6); // Past the filter's range.
        const auto box = any_box<TestType>(dice, size);
        const Solid exact = solid(box);
        const Touch touch = any_touch(dice, exact.half);
        const auto radius = any_radius<TestType>(dice, size);
        const auto center =
            rounded<TestType>(exact.world(touch.point + touch.normal * (wide(radius) + any_offset(dice, size))));

        const Real distance = exact.distance(wide(center));
        const Real tolerance = 1e-14L * (length(wide(center) - exact.center) + length(exact.half) + wide(radius));
        const auto agrees = [&](bool answer, Real gap) { return answer ? gap <= tolerance : gap >= -tolerance; };
        const Point grown = exact.half + Point{1, 1, 1} * wide(radius);
        REQUIRE(agrees(thwack::overlaps({center, radius}, box), distance - wide(radius)));
        REQUIRE(agrees(thwack::in_grown_box({center, radius}, box), signed_distance(grown, exact.local(wide(center)))));
        REQUIRE(thwack::overlaps({center, radius}, box) == thwack::cast({center, center, radius}, box).has_value());

        const Point closest = wide(thwack::closest_point(box, center));
        const Real rounding = tolerance + wide(std::numeric_limits<TestType>::epsilon()) * length(closest);
        REQUIRE(exact.distance(closest) <= rounding);
        REQUIRE(length(closest - wide(center)) <= std::max(distance, 0.0L) + rounding);
    }
}

TEMPLATE_TEST_CASE("two boxes overlap when an edge of one meets the other", "[overlaps][property]", float, double) {
    std::size_t apart = 0;
    const std::size_t count = test::trials(600, 50'000);
    for (std::size_t seed = 0; seed < count; ++seed) {
        CAPTURE(seed);
        test::Dice dice(seed);
        const double size = dice.scale(1e-3, 1e6);
        const auto first = any_box<TestType>(dice, size);
        auto second = any_box<TestType>(dice, size);
        if (dice.one_in(3)) { // Edges that are parallel, or nearly.
            second.orientation = first.orientation;
            second.orientation.x *= 1 + static_cast<TestType>(any_offset(dice, 1e-3));
        }
        const Touch on_first = any_touch(dice, wide(first.half_extents));
        const Point meeting = solid(first).world(on_first.point + on_first.normal * (4 * any_offset(dice, size)));
        second.center =
            rounded<TestType>(meeting - solid(second).rotation.apply(any_touch(dice, wide(second.half_extents)).point));

        Solid a = solid(first), b = solid(second);
        b.center = b.center - std::exchange(a.center, {0, 0, 0});
        const Real gap = clearance(a, b);
        const Real tolerance = 1e-14L * (length(b.center) + length(a.half) + length(b.half));
        for (const bool answer : {thwack::overlaps(first, second), thwack::overlaps(second, first)}) {
            REQUIRE((answer ? gap <= tolerance : gap >= -tolerance));
        }
        if (gap > tolerance) ++apart;
    }
    CHECK(apart > count / 10);
    CHECK(apart < count - count / 10);
}

} // namespace
} // namespace box_oracle
