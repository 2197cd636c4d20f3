// Worked values for a cast at a target that moves, and for a capsule in the plane.
#include "thwack/geometry.hpp"

#include "support/test.hpp"

#include <array>
#include <numbers>

namespace moving_test {

using namespace thwack;

TEMPLATE_TEST_CASE("a hit on a moving target has the contact's time and normal, and a point where the target ends",
                   "[cast]", float, double) {
    using T = TestType;
    using Ball = BasicSphere<T>;
    const Swept ship{Ball{{0, 0, -5}, 6}, Ball{{0, 0, 10}, 6}}, other{Ball{{0, 0, 10}, 6}, Ball{{0, 0, -5}, 6}};
    const auto hit = cast(ship, other).value();
    CHECK(hit.t == about(0.1));
    CHECK(close_to(hit.normal, {0, 0, -1}));
    CHECK(close_to(hit.point, {0, 0, -11}));
    CHECK(close_to(cast(other, ship).value().point, {0, 0, 16}));

    // Side by side at one speed, they never meet.
    CHECK_FALSE(cast(ship, Swept{Ball{{0, 0, -18}, 6}, Ball{{0, 0, -3}, 6}}));
}

TEMPLATE_TEST_CASE("a swept capsule turns about its first end, as the mover or as the target", "[cast]", float,
                   double) {
    using T = TestType;
    const T aside = 8 / std::numbers::sqrt2_v<T>;
    const BasicSphere<T> head{{aside, aside, 0}, 1};
    const Swept sword{BasicCapsule<T>{{0, 0, 0}, {10, 0, 0}}, BasicCapsule<T>{{0, 0, 0}, {0, 10, 0}}};
    const auto parried = cast(Swept{head, head}, sword).value();
    const double angle = std::numbers::pi / 4 - std::asin(1.0 / 8);
    CHECK(parried.t == about(0.420214));
    CHECK(close_to(parried.normal, {-std::sin(angle), std::cos(angle), 0}));
    CHECK(close_to(parried.point, {0, std::sqrt(63.0), 0}));

    const Swept flat{BasicCapsule2D<T>{{0, 0}, {10, 0}}, BasicCapsule2D<T>{{0, 0}, {0, 10}}};
    const BasicCircle<T> disc{{aside, aside}, 1};
    CHECK(cast(flat, disc).value().t == about(0.420214));
    CHECK(close_to(cast({disc.center, disc.center, 1}, flat).value().point, {0, std::sqrt(63.0)}));
}

TEST_CASE("a hilt that hovers over a spinning ball meets it only when it sinks, as the sword swings", "[cast]") {
    using Ball = BasicRoundedBox<double>;
    const Swept ball{Ball{{0, 0, 0}, {100, 100, 100}, detail::make_quat(0.0, 0.0, 0.0, 1.0), 100},
                     Ball{{0, 0, 0}, {100, 100, 100}, detail::make_quat(0.0, 0.0, 20.0, 1.0), 100}};
    constexpr double hair = 0x1p-16;
    const BasicCapsule<double> first{{0, 100 + hair, 0}, {10, 110, 0}};
    const Swept hovering{first, BasicCapsule<double>{first.from, {-10, 110, 0}}};
    CHECK_FALSE(cast(hovering, ball));
    CHECK_FALSE(cast(ball, hovering));

    const Swept sinking{first, BasicCapsule<double>{{0, 100 - hair, 0}, {-10, 110, 0}}};
    CHECK(std::abs(cast(sinking, ball).value().t - 0.5) < 1e-3);
    CHECK(std::abs(cast(ball, sinking).value().t - 0.5) < 1e-3);

    // The same ball as a path, which has a search of its own, and a point at rest beside a spinning drum.
    const BasicSweptSphere<double> resting{{0, 0, 0}, {0, 0, 0}, 100};
    CHECK_FALSE(cast(resting, hovering));
    CHECK(std::abs(cast(resting, sinking).value().t - 0.5) < 1e-3);
    const Swept drum{Ball{{0, 0, 0}, {100, 100, 300}, ball.from.orientation, 100},
                     Ball{{0, 0, 0}, {100, 100, 300}, ball.to.orientation, 100}};
    CHECK_FALSE(cast(BasicSweptSphere<double>{first.from, first.from}, drum));
}

TEMPLATE_TEST_CASE("a target takes a start inside along with it", "[cast]", float, double) {
    using T = TestType;
    const Swept crate{BasicRect<T>{{0, 0}, {4, 2}}, BasicRect<T>{{10, 0}, {4, 2}, std::numbers::pi_v<T> / 2}};
    for (const auto& hit :
         {cast({{3, 0}, {3, 9}}, crate).value(),
          cast(Swept{BasicRect<T>{{3, 0}, {0.5, 0.5}}, BasicRect<T>{{3, 9}, {1, 1}}}, crate).value()}) {
        CHECK((hit.started_inside && hit.t == 0));
        CHECK(close_to(hit.point, {10, 3}));
        CHECK(close_to(hit.normal, {1, 0}));
    }
}

TEMPLATE_TEST_CASE("a hit's point stretches with a target that grows", "[cast]", float, double) {
    using T = TestType;
    const Swept blast{BasicSphere<T>{{0, 0, 0}, 0}, BasicSphere<T>{{0, 0, 0}, 20}};
    const auto reached = cast({{3, 4, 0}, {3, 4, 0}}, blast).value();
    CHECK(reached.t == about(0.25));
    CHECK(close_to(reached.point, {12, 16, 0}));

    // Half way, the top is at y = 2 and 2 wide to each side. A ray and a tumbling cube's corner both land at x = 1.
    const Swept slab{BasicBox<T>{{0, 0, 0}, {1, 1, 1}}, BasicBox<T>{{0, 0, 0}, {3, 3, 3}}};
    CHECK(close_to(cast({{1, 4, 0}, {1, 0, 0}}, slab).value().point, {1.5, 3, 0}));
    const Swept dart{BasicCapsule<T>{{1, 4, 0}, {1, 6, 0}}, BasicCapsule<T>{{1, 0, 0}, {2, 2, 1}}};
    CHECK(close_to(cast(dart, slab).value().point, {1.5, 3, 0}));
}

TEST_CASE("a capsule of no length starts inside what it overlaps, whatever it grows into", "[cast]") {
    test::Dice dice(1);
    for (int i = 0; i < 200; ++i) {
        const BasicBox<double> crate{{0, 0, 0}, {1, 1, 1}, dice.orientation()};
        const glm::dvec3 hilt = crate.orientation * glm::dvec3(-2, 0.5, 0);
        const BasicCapsule<double> stub{hilt, hilt, 1}, blade{hilt, hilt + dice.direction(), 1};
        const auto hit = cast(Swept{stub, blade}, crate);
        REQUIRE((hit && hit->started_inside) == overlaps(stub, crate));
    }
}

TEMPLATE_TEST_CASE("stacked crates touch, whichever comes first", "[overlaps]", float, double) {
    using T = TestType;
    for (int below = 0; below < 360; below += 15) {
        for (int above = 0; above < 360; above += 15) {
            CAPTURE(below, above);
            const auto crate = [](T y, int degrees) {
                const T half_angle = static_cast<T>(degrees) * std::numbers::pi_v<T> / 360;
                return BasicBox<T>{
                    {0, y, 0}, {1, 1, 1}, detail::make_quat<T>(0, std::sin(half_angle), 0, std::cos(half_angle))};
            };
            const BasicBox<T> a = crate(0, below), b = crate(2, above);
            REQUIRE((overlaps(a, b) && overlaps(b, a)));
            REQUIRE((separation(a, b).value().distance <= 0 && separation(b, a).value().distance <= 0));
        }
    }
}

TEMPLATE_TEST_CASE("a capsule in the plane goes wherever a solid does", "[solids]", float, double) {
    using T = TestType;
    const BasicCapsule2D<T> wall{{0, -5}, {0, 5}, 1};
    const BasicCircle<T> coin{{4, 0}, 2};
    CHECK(cast({{-10, 0}, {10, 0}}, wall).value().t == about(0.45));
    CHECK(cast({{0, 16}, {0, -4}, 2}, BasicShape2D<T>(wall)).value().t == about(0.4));
    CHECK(cast(Swept{wall, BasicCapsule2D<T>{{4, -5}, {4, 5}, 1}}, coin).value().t == about(0.25));
    CHECK(overlaps({{3, 0}, 2}, wall));
    CHECK_FALSE(overlaps(wall, coin));
    CHECK(overlaps(wall, BasicRect<T>{{2, 0}, {1, 1}}));
    CHECK(overlaps(BasicSector<T>{{9, 0}, 0, 9, 3, 1}, wall));
    CHECK_FALSE(overlaps(wall, BasicSector<T>{{9, 0}, 0, 9, -1, 2}));
    CHECK(separation(coin, wall).value().distance == about(1));
    CHECK(close_to(closest_point(wall, {3, 9}), {0.6, 5.8}));
    CHECK(why_invalid(BasicCapsule2D<T>{.radius = -1}) == "radius is negative");

    // Walls that cross part within the plane, and not by the shorter way out of it.
    const auto crossed = separation(BasicCapsule2D<T>{{-2, 0}, {9, 0}, 1}, wall).value();
    CHECK(crossed.distance == about(-4));
    CHECK(close_to(crossed.normal, {1, 0}));

    BasicShapeIndex2D<T> index;
    CHECK(index.update(std::array{wall}) == 0);
    CHECK(index.shape(0) == BasicShape2D<T>(wall));
    CHECK(index.first_hit({{-10, 0}, {10, 0}}).value().t == about(0.45));
    CHECK(index.nearest({3, 9}).value().distance == about(4));
    CHECK(index.for_each_overlap(BasicCapsule2D<T>{{2, 0}, {9, 0}, 1}, [](std::size_t) {}) == 1);
}

} // namespace moving_test
