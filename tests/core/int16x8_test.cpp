#include "thwack/simd/simd.hpp"

#include "support/test.hpp"

#include <algorithm>
#include <array>

TEST_CASE("16-bit lanes wrap, saturate and round as plain integers do", "[core][property]") {
    using thwack::detail::Int16x8;
    for (std::uint64_t seed = 0; seed < test::trials(200, 100'000); ++seed) {
        CAPTURE(seed);
        test::Dice dice(seed);
        std::array<std::uint8_t, 8> bytes{};
        for (auto& byte : bytes) byte = static_cast<std::uint8_t>(dice.bits());
        const int b = static_cast<std::int16_t>(dice.bits());
        const auto all = [](int value) { return Int16x8(static_cast<std::int16_t>(value)); };
        const Int16x8 lanes = thwack::detail::load_high_bytes(bytes.data());
        const Int16x8 other = all(b);

        for (std::size_t lane = 0; lane < bytes.size(); ++lane) {
            const int a = static_cast<std::int16_t>(bytes[lane] * 256);
            const auto is = [&](Int16x8 actual, int expected) {
                return (((actual < all(expected)).bits() | (all(expected) < actual).bits()) >> lane) % 2 == 0;
            };
            REQUIRE((((lanes < other).bits() >> lane) % 2 == 1) == (a < b));
            REQUIRE(((lanes == all(a)).bits() >> lane) % 2 == 1);
            REQUIRE(((lanes == all(a + 1)).bits() >> lane) % 2 == 0);
            REQUIRE((is(lanes + other, a + b) && is(lanes - other, a - b)));
            REQUIRE(is(add_saturated(lanes, other), std::clamp(a + b, -32768, 32767)));
            REQUIRE(is(multiply_high(lanes, other), static_cast<int>(std::floor(a * b / 65536.0))));
            REQUIRE(is(smaller(larger(lanes, all(-9000)), all(700)), std::clamp(a, -9000, 700)));
        }
    }
}
