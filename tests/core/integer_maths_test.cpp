#include "support/test.hpp"

#include "thwack/core/integer_maths.hpp"

TEST_CASE("the generator is SplitMix64", "[core][random]") {
    thwack::detail::Random random{1234567};
    CHECK(thwack::detail::draw_bits(random) == 6457827717110365317U);
    CHECK(thwack::detail::draw_bits(random) == 3203168211198807973U);
    CHECK(thwack::detail::draw_fraction(random) == static_cast<std::int64_t>(9817491932198370423U >> 34U));
}

TEST_CASE("an integer square root is exact on both sides of a square", "[core][property]") {
    for (std::uint64_t seed = 0; seed < 2000; ++seed) {
        CAPTURE(seed);
        const auto root = static_cast<std::int64_t>(test::Dice(seed).bits() >> (33 + seed % 30)) + 1;
        REQUIRE(thwack::detail::isqrt(root * root) == root);
        REQUIRE(thwack::detail::isqrt(root * root - 1) == root - 1);
    }
}

TEST_CASE("fixed-point sines are within 1e-8, and exact at quarter turns", "[core]") {
    using namespace thwack::detail;
    double worst = 0;
    for (Fixed turns = 0; turns <= fixed_one; turns += 99'991) {
        const double angle = two_pi * static_cast<double>(turns) * 0x1p-30;
        worst = larger(worst, std::abs(static_cast<double>(fixed_sin(turns)) * 0x1p-30 - std::sin(angle)));
        worst = larger(worst, std::abs(static_cast<double>(fixed_cos(turns)) * 0x1p-30 - std::cos(angle)));
    }
    CHECK(worst < 1e-8);
    CHECK(fixed_sin(0) == 0);
    CHECK(fixed_sin(fixed_one / 4) == fixed_one);
    CHECK(fixed_sin(fixed_one / 2) == 0);
    CHECK(fixed_cos(fixed_one / 2) == -fixed_one);
}

TEST_CASE("soft floats round as IEEE 754 does", "[core][property]") {
    using namespace thwack::detail;
    for (std::uint64_t seed = 0; seed < test::trials(5000, 1'000'000); ++seed) {
        CAPTURE(seed);
        test::Dice dice(seed);
        const auto a = dice.scale<float>(1e-15, 1e15);
        const auto b = seed % 2 == 0 ? dice.scale<float>(1e-15, 1e15) : a * dice.between<float>(0.1, 2);
        const double wide = -dice.scale(1e-30, 1e30);
        REQUIRE(to_float(soft(a) * soft(b)) == a * b);
        REQUIRE(to_float(soft(a) + soft(b)) == a + b);
        REQUIRE((soft(a) < soft(b)) == (a < b));
        REQUIRE(nearest_float(wide) == static_cast<float>(wide));
        REQUIRE(ceil_steps(soft(a), -4) == static_cast<std::int64_t>(std::ceil(static_cast<double>(a) * 16)));
    }
}

TEST_CASE("soft floats send ties to even, subnormals to zero and overflow to infinity", "[core]") {
    using namespace thwack::detail;
    CHECK(nearest_float(16777217.0) == 16777216.0F);
    CHECK(nearest_float(16777219.0) == 16777220.0F);
    CHECK(nearest_float(1 - 0x1p-40) == 1.0F);
    CHECK(nearest_float(0.0) == 0.0F);
    CHECK(nearest_float(1e-40) == 0.0F);
    CHECK(nearest_float(1e-40F) == 0.0F);
    CHECK(nearest_float(1e300) == test::infinity<float>);
    CHECK(to_float(soft(0) + soft(3)) == 3.0F);
    CHECK(to_float(soft(0) * soft(3)) == 0.0F);
    CHECK(ceil_steps(soft(1e30F), 0) == std::int64_t{1} << 62);
}
