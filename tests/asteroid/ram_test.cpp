#include "asteroid/range.hpp"
#include "support/test.hpp"

using namespace thwack;
using test::cube_at;
using test::FiringRange;

TEMPLATE_TEST_CASE("a fast ship stops at the first rock on its way", "[asteroid]", float, double) {
    using T = TestType;
    const std::vector rocks{cube_at<T>({800, 0, 0}), cube_at<T>({400, 0, 0})};
    const BasicShip<T> ship{{1000, 13, 0}, 5, {1000, 0, 0}};
    CHECK(FiringRange<T>(rocks, {.follow_motion = false}).ram({ship}).empty());

    const auto grown = FiringRange<T>(rocks, {.exact_ships = false}).ram({ship}).at(0);
    CHECK(grown.rock == 1);
    CHECK(grown.t == about(0.385));
    const auto exact = FiringRange<T>(rocks).ram({ship}).at(0);
    CHECK(exact.t == about(0.386));
    CHECK(close_to(exact.point, {390, 10, 0}));
    CHECK(close_to(exact.normal, {-0.8, 0.6, 0}));
}

TEMPLATE_TEST_CASE("a fast rock cannot pass through a parked ship", "[asteroid]", float, double) {
    using T = TestType;
    BasicRock<T> comet = cube_at<T>({5000, 0, 0});
    comet.velocity = {10'000, 0, 0};
    FiringRange<T> range({comet});
    CHECK(range.ram({{{0, 0, 0}, 10}}).at(0).t == about(0.498));
    CHECK(range.ram({{{0, 0, 0}, 10, {test::nan<T>, 0, 0}}}).empty());
    CHECK(ram(range.index, std::vector<BasicShip<T>>(1), 1, [](const auto&) { return Reaction::ignore; }) == 0);

    range.rocks[0].spin.x = test::infinity<T>;
    CHECK(range.index.update(range.rocks) == 1);
}
