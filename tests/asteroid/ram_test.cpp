#include "asteroid/range.hpp"
#include "support/test.hpp"

using namespace thwack;
using test::cube_at;
using test::FiringRange;

TEMPLATE_TEST_CASE("a ship meets the grown box unless the rules ask for exact ships", "[asteroid][spec]", float,
                   double) {
    using T = TestType;
    const std::vector rocks{cube_at<T>({0, 0, 0})};
    for (const bool moving : {false, true}) {
        const FiringRange<T> grown(rocks, {.follow_motion = moving});
        const FiringRange<T> exact(rocks, {.exact_ships = true, .follow_motion = moving});
        CHECK(grown.ram({{{14, 14, 14}, 5}}).size() == 1);
        CHECK(grown.ram({{{1010, 1010, 1010}, 1000}}).size() == 1);
        CHECK(grown.ram({{{15.25, 0, 0}, 5}}).empty());
        CHECK(exact.ram({{{14, 14, 14}, 5}}).empty());
        CHECK(exact.ram({{{13, 14, 0}, 5}}).size() == 1);
    }
}

TEMPLATE_TEST_CASE("a ship is reported once, against the lowest rock, which is unchanged", "[asteroid][spec]", float,
                   double) {
    using T = TestType;
    std::vector rocks{cube_at<T>({500, 0, 0}), cube_at<T>({100, 0, 0}), cube_at<T>({112, 0, 0})};
    rocks[1].id = 41;
    const FiringRange<T> range(rocks);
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

TEMPLATE_TEST_CASE("a fast ship stops at the first rock on its way when motion is followed", "[asteroid]", float,
                   double) {
    using T = TestType;
    const std::vector rocks{cube_at<T>({800, 0, 0}), cube_at<T>({400, 0, 0})};
    const BasicShip<T> ship{{1000, 13, 0}, 5, {1000, 0, 0}};
    CHECK(FiringRange<T>(rocks).ram({ship}).empty());

    const auto grown = FiringRange<T>(rocks, {.follow_motion = true}).ram({ship}).at(0);
    CHECK(grown.rock == 1);
    CHECK(grown.t == about(0.385));
    const auto exact = FiringRange<T>(rocks, {.exact_ships = true, .follow_motion = true}).ram({ship}).at(0);
    CHECK(exact.t == about(0.386));
    CHECK(close_to(exact.point, {390, 10, 0}));
    CHECK(close_to(exact.normal, {-0.8, 0.6, 0}));
}

TEMPLATE_TEST_CASE("a fast rock cannot pass through a parked ship when motion is followed", "[asteroid]", float,
                   double) {
    using T = TestType;
    BasicRock<T> comet = cube_at<T>({5000, 0, 0});
    comet.velocity = {10'000, 0, 0};
    FiringRange<T> range({comet}, {.exact_ships = true, .follow_motion = true});
    CHECK(range.ram({{{0, 0, 0}, 10}}).at(0).t == about(0.498));
    CHECK(range.ram({{{0, 0, 0}, 10, {test::nan<T>, 0, 0}}}).empty());
    CHECK(ram(range.index, std::vector<BasicShip<T>>(1), 1, [](const auto&) { return false; }) == 0);

    range.rocks[0].spin.x = test::infinity<T>;
    CHECK(range.index.update(range.rocks) == 1);
}
