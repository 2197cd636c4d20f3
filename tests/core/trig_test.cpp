#include "thwack/core/trig.hpp"

#include "support/test.hpp"

using namespace thwack::detail;

TEST_CASE("the portable sine and cosine agree with libm", "[core][property]") {
    for (std::uint64_t seed = 0; seed < test::trials(2000, 200'000); ++seed) {
        CAPTURE(seed);
        test::Dice dice(seed);
        const double angle = dice.between(-1, 1) * dice.scale(1e-3, 1e6);
        REQUIRE(close_to(direction_at(angle), {std::cos(angle), std::sin(angle)}, 1e-15));
    }
}

TEST_CASE("a huge angle still gives a unit direction", "[core]") {
    CHECK(close_to(direction_at(1e9), {std::cos(1e9), std::sin(1e9)}, 1e-7));
    CHECK(length(direction_at(-3e38)) == about(1, 1e-15));
}

TEST_CASE("the portable arctangent and arcsine agree with libm", "[core][property]") {
    for (std::uint64_t seed = 0; seed < test::trials(2000, 200'000); ++seed) {
        CAPTURE(seed);
        test::Dice dice(seed);
        const auto point = dice.in_square(1);
        REQUIRE(angle_of(point.x, point.y) == about(std::atan2(point.y, point.x), 1e-15));
        REQUIRE(arcsine(point.x) == about(std::asin(point.x), 1e-15));
    }
}

TEST_CASE("angles on the axes are exact", "[core]") {
    CHECK(angle_of(0, 0) == 0);
    CHECK(angle_of(2, 0) == 0);
    CHECK(angle_of(0, 2) == half_pi);
    CHECK(angle_of(-2, 0) == pi);
    CHECK(arcsine(-1) == -half_pi);
    CHECK(direction_at(0) == thwack::Vec2<double>(1, 0));
}
