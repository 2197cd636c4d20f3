#include "support/test.hpp"

#include "thwack/asteroid/stretch.hpp"

TEMPLATE_TEST_CASE("stretch is three draws from 0.6 to 1.4, divided by their mean", "[asteroid][spec][property]", float,
                   double) {
    for (std::uint64_t seed = 0; seed < 1000; ++seed) {
        CAPTURE(seed);
        test::Dice dice(seed);
        const glm::dvec3 drawn{dice.between(0.6, 1.4), dice.between(0.6, 1.4), dice.between(0.6, 1.4)};
        const auto stretch = thwack::asteroid_stretch<TestType>(seed);
        REQUIRE(close_to(stretch, drawn * 3.0 / (drawn.x + drawn.y + drawn.z), 1e-7));
        REQUIRE(glm::dvec3(stretch) == glm::dvec3(thwack::asteroid_stretch(seed)));
    }
}

TEST_CASE("a seed's stretch never changes", "[asteroid]") {
    const glm::vec3 stretch = thwack::asteroid_stretch(1337);
    CHECK(stretch.x == 1.10801077F);
    CHECK(stretch.y == 1.16963637F);
    CHECK(stretch.z == 0.722352922F);
}
