#include "thwack/core/lanes_shorts.hpp"

#include "support/test.hpp"

#include <algorithm>

TEST_CASE("16-bit lanes wrap, saturate and round as plain integers do", "[core][property]") {
    using thwack::detail::Shorts;
    for (std::uint64_t seed = 0; seed < test::trials(200, 100'000); ++seed) {
        CAPTURE(seed);
        test::Dice dice(seed);
        thwack::detail::EightBytes bytes{};
        for (auto& byte : bytes) byte = static_cast<std::uint8_t>(dice.bits());
        const auto wide = static_cast<std::int64_t>(dice.bits());
        const int b = static_cast<std::int16_t>(wide);
        const Shorts lanes = Shorts::high_bytes(bytes);
        const Shorts other = Shorts::all(wide);

        for (std::size_t lane = 0; lane < bytes.size(); ++lane) {
            const int a = static_cast<std::int16_t>(bytes[lane] * 256);
            const auto is = [lane](Shorts actual, int expected) {
                return ((actual.below(Shorts::all(expected)) | Shorts::all(expected).below(actual)) >> lane) % 2 == 0;
            };
            REQUIRE(((lanes.below(other) >> lane) % 2 == 1) == (a < b));
            REQUIRE((is(lanes + other, a + b) && is(lanes - other, a - b)));
            REQUIRE(is(lanes.plus_saturated(other), std::clamp(a + b, -32768, 32767)));
            REQUIRE(is(lanes.times_high(other), static_cast<int>(std::floor(a * b / 65536.0))));
            REQUIRE(is(lanes.within(Shorts::all(-9000), Shorts::all(700)), std::clamp(a, -9000, 700)));
        }
    }
}
