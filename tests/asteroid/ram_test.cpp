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

TEMPLATE_TEST_CASE("a ship that meets two rocks at one instant rams the first listed", "[asteroid]", float, double) {
    using T = TestType;
    const std::vector rocks{cube_at<T>({0, 10, 0}), cube_at<T>({0, -10, 0})};
    for (const bool exact_ships : {false, true}) {
        const auto hits = FiringRange<T>(rocks, {.exact_ships = exact_ships}).ram({{{-10, 0, 0}, 1, {20, 0, 0}}});
        REQUIRE(hits.size() == 1);
        CHECK(hits[0].rock == 0);
        CHECK(hits[0].t == about(0.95)); // From x = -30, it touches the faces at x = -10 after 19 of its 20 units.
    }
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

TEMPLATE_TEST_CASE("a ship that crosses a rock within one tick rams it", "[asteroid]", float, double) {
    const FiringRange<TestType> range({cube_at<TestType>({0, 0, 0})});
    const auto hit = range.ram({{{0, 0, 25}, 2, {0, 0, 3000}}}, 1.0 / 60).at(0);
    CHECK(hit.t == about(0.26));
    CHECK(close_to(hit.point, {0, 0, -10}));
}

TEMPLATE_TEST_CASE("a ship does not die in the empty space beside a rock's corner", "[asteroid]", float, double) {
    const FiringRange<TestType> range({cube_at<TestType>({0, 0, 0})});
    CHECK(range.ram({{{14, 14, 14}, 5}}, 1.0 / 60).empty());
    CHECK(range.ram({{{14, 14, 100}, 5, {0, 0, 200}}}).empty());
    CHECK(range.ram({{{12, 12, 12}, 5}}, 1.0 / 60).size() == 1);
}

TEMPLATE_TEST_CASE("a ram's point and ripple are on the rock where it ends the tick", "[asteroid]", float, double) {
    using T = TestType;
    const FiringRange<T> range({{.position = {100, 0, 0}, .velocity = {200, 0, 0}}});
    const auto hit = range.ram({{{0, 3, 0}, 10}}).at(0);
    CHECK(hit.t == about(0.4));
    CHECK(close_to(hit.point, {110, 3, 0}));
    CHECK(close_to(hit.ripple.point, {10, 3, 0}));
    CHECK(close_to(hit.normal, {1, 0, 0}));
}

TEMPLATE_TEST_CASE("a ship is any solid, and its previous position outranks its velocity", "[asteroid]", float,
                   double) {
    using T = TestType;
    struct Freighter {
        Vec3<T> position, previous_position, velocity, half_extents;
        Quat<T> orientation{};
    };
    const FiringRange<T> range({cube_at<T>({0, 0, 0})});
    const std::vector<Freighter> ships{{{50, 14, 14}, {-50, 14, 14}, {0, 900, 0}, {20, 5, 5}},
                                       {{50, 0, 0}, {40, 0, 0}, {900, 0, 0}, {20, 5, 5}}};
    CHECK(ram(range.index, ships, 1, [](const BasicRamHit<T>& hit) {
              CHECK(hit.ship == 0);
              CHECK(hit.t == about(0.2));
          }) == 1);
}

TEMPLATE_TEST_CASE("without follow_motion, a box of a ship rams only where it ends the tick", "[asteroid]", float,
                   double) {
    using T = TestType;
    struct Freighter {
        Vec3<T> position, velocity, spin{0, 0, 0.5}, half_extents{5, 5, 5};
        Quat<T> orientation{};
    };
    const FiringRange<T> range({cube_at<T>({0, 0, 0})}, {.follow_motion = false});
    const auto rams = [&](double x, double speed) {
        const std::vector<Freighter> ships{{{x, 0, 0}, {speed, 0, 0}}};
        return ram(range.index, ships, 1, [](const BasicRamHit<T>& hit) { CHECK(hit.t == 1); }) == 1;
    };
    for (const double speed : {-20, 20}) {
        CHECK(rams(14.75, speed));
        CHECK_FALSE(rams(15.25, speed));
    }
}

TEMPLATE_TEST_CASE("a ship that pierces or ignores a rock meets the next one, if its mask allows", "[asteroid]", float,
                   double) {
    using T = TestType;
    struct Boulder : BasicRock<T> {
        unsigned layers;
    };
    struct Fighter : BasicShip<T> {
        unsigned mask;
    };
    std::vector<Boulder> rocks;
    for (const int x : {500, 400, 300, 200, 100}) rocks.push_back({cube_at<T>({x, 0, 0}), x == 300 ? 2U : 1U});
    for (const bool exact_ships : {false, true}) {
        BasicRockIndex<T> index{{.exact_ships = exact_ships}};
        index.update(rocks);
        std::vector<std::size_t> met;
        CHECK(ram(index, std::vector<Fighter>{{{{600, 0, 0}, 1, {600, 0, 0}}, 1}}, 1, [&](const BasicRamHit<T>& hit) {
                  met.push_back(hit.rock);
                  return std::array{Reaction::ignore, Reaction::pierce, Reaction::stop}.at(met.size() - 1);
              }) == 2);
        CHECK(met == std::vector<std::size_t>{4, 3, 1});
    }
}
